import * as v from "valibot";
import type { Settings } from "../../fleet/detect/settings";
import { lookSchema, settingsSchema, type Look } from "../shared/fleet/payload";
import type { ViewKind } from "../shared/kind";
import { addressSchema, packedSchema } from "../shared/validate";
import type { EndpointAddress, Packed } from "../shared/view";
import { drawSummary } from "./figure";
import { openSummary } from "./grid-codec";

/** An overview too large to carry its measurements. See grid.ts. */
export interface SummaryPayload {
  readonly kind: "overview-summary";
  readonly grid: Packed;
  readonly settings: Settings;
  readonly look: Look;
  readonly endpoint?: EndpointAddress;
}

export const summaryKind: ViewKind<SummaryPayload> = {
  names: ["overview-summary"],
  schema: v.object({
    kind: v.literal("overview-summary"),
    grid: packedSchema,
    settings: settingsSchema,
    look: lookSchema,
    endpoint: v.optional(addressSchema),
  }),
  still: (payload, surface) => drawSummary(openSummary(payload), surface),
};
