import * as v from "valibot";
import type { ViewKind } from "../shared/kind";
import { addressSchema, packedSchema } from "../shared/validate";
import type { EndpointAddress, Packed } from "../shared/view";
import { drawTuningStill } from "./still";

/** What-if trials, with the job that the page needs to make more. See study-codec.ts. */
export interface TuningPayload {
  readonly kind: "tuning";
  readonly topology: Packed;
  readonly job: Packed;
  readonly trials: readonly Packed[];
  readonly title?: string;
  readonly endpoint?: EndpointAddress;
}

export const tuningKind: ViewKind<TuningPayload> = {
  names: ["tuning"],
  schema: v.object({
    kind: v.literal("tuning"),
    topology: packedSchema,
    job: packedSchema,
    trials: v.pipe(v.array(packedSchema), v.nonEmpty()),
    title: v.optional(v.string()),
    endpoint: v.optional(addressSchema),
  }),
  still: (payload, surface) => drawTuningStill(payload, surface),
};
