import * as v from "valibot";
import type { Settings } from "../../fleet/detect/settings";
import { settingsSchema } from "../shared/fleet/payload";
import type { ViewKind } from "../shared/kind";
import { packedSchema } from "../shared/validate";
import type { Packed } from "../shared/view";
import { openExplanation } from "./explain";
import { drawExplanation } from "./picture";

/** One series, up to the measurement that is explained. */
export interface ExplanationPayload {
  readonly kind: "explanation";
  readonly history: Packed;
  readonly settings: Settings;
}

export const explanationKind: ViewKind<ExplanationPayload> = {
  names: ["explanation"],
  schema: v.object({
    kind: v.literal("explanation"),
    history: packedSchema,
    settings: settingsSchema,
  }),
  still: (payload, surface) => drawExplanation(openExplanation(payload), surface),
};
