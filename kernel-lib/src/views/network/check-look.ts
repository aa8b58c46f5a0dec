import * as v from "valibot";
import { FleetlensError } from "../../core/error";
import { finite, natural } from "../shared/validate";
import type { NetworkLook } from "./look";

const ends = v.optional(
  v.pipe(
    v.strictTuple([finite, finite]),
    v.check(([low, high]) => low <= high),
  ),
);

export const lookSchema: v.GenericSchema<unknown, NetworkLook> = v.object({
  counter: v.optional(v.string()),
  scale: v.optional(v.picklist(["linear", "log", "percentile"])),
  range: v.optional(
    v.union([v.picklist(["frame", "fixed"]), v.strictObject({ nodes: ends, links: ends })]),
  ),
  flat: v.optional(v.boolean()),
  frame: v.optional(natural),
});

const EXPECTED: Readonly<Record<string, string>> = {
  counter: "a counter's name",
  scale: '"linear", "log" or "percentile"',
  range: '"frame", "fixed", or ends as in { nodes: [0, 100], links: [0, 20] }, the lower first',
  flat: "true or false",
  frame: "a whole number, 0 or more",
};

export const LOOK_OPTIONS: readonly string[] = Object.keys(EXPECTED);

/** Refuses a user's options now, rather than when the output is opened. */
export function checkLook(look: NetworkLook): void {
  const { issues } = v.safeParse(lookSchema, look);
  if (!issues) return;
  const option = String(issues[0].path?.[0].key);
  throw new FleetlensError(`The option ${option} must be ${EXPECTED[option]}.`);
}
