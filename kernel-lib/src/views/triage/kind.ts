import * as v from "valibot";
import { lookSchema, settingsSchema, type FleetPayload } from "../shared/fleet/payload";
import type { ViewKind } from "../shared/kind";
import { addressSchema, packedSchema } from "../shared/validate";
import type { EndpointAddress, Packed } from "../shared/view";
import { drawTriageStill } from "./still";

/** Measurements, in which the page finds the incidents. */
export interface TriagePayload extends Omit<FleetPayload, "kind"> {
  readonly kind: "triage";
  /** The logs, kept apart as they change while the measurements do not. See protocol.ts. */
  readonly decisions: Packed;
  readonly endpoint?: EndpointAddress;
}

export const triageKind: ViewKind<TriagePayload> = {
  names: ["triage"],
  schema: v.object({
    kind: v.literal("triage"),
    history: packedSchema,
    settings: settingsSchema,
    look: lookSchema,
    decisions: packedSchema,
    endpoint: v.optional(addressSchema),
  }),
  still: (payload, surface) => drawTriageStill(payload, surface),
};
