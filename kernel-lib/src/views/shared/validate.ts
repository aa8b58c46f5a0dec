import * as v from "valibot";
import { objectWith } from "../../core/arguments";
import { FleetlensError } from "../../core/error";
import type { Rule } from "../../core/options";
import type { EndpointAddress, Packed } from "./view";

/** A notebook may come from anyone, so nothing in an output is believed until it is checked. */
export function validate<T>(schema: v.GenericSchema<unknown, T>, input: unknown): T {
  const result = v.safeParse(schema, input, { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  throw damagedOutput(`${v.getDotPath(issue) ?? "it"} is not ${issue.expected ?? "valid"}`);
}

export function damagedOutput(cause: string): FleetlensError {
  return new FleetlensError(
    `This output is damaged, or from a newer fleetlens (${cause}). Run its cell again, or upgrade.`,
  );
}

export const finite: v.GenericSchema<number> = v.pipe(v.number(), v.finite());
export const natural: v.GenericSchema<number> = v.pipe(v.number(), v.safeInteger(), v.minValue(0));

export const packedSchema: v.GenericSchema<unknown, Packed> = v.object({
  bytes: natural,
  deflated: v.string(),
});

export const addressSchema: v.GenericSchema<unknown, EndpointAddress> = v.object({
  id: v.string(),
  revision: v.optional(natural),
});

export const aView: Rule = objectWith("a view, such as overview(result) gives", "payload");
