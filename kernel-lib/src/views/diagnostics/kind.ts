import * as v from "valibot";
import type { Settings } from "../../fleet/detect/settings";
import { settingsSchema } from "../shared/fleet/payload";
import type { ViewKind } from "../shared/kind";
import { packedSchema } from "../shared/validate";
import type { Packed } from "../shared/view";
import { drawDiagnostics } from "./figure";

export interface DiagnosticsPayload {
  readonly kind: "diagnostics";
  readonly title: string;
  readonly synthetic: boolean;
  readonly settings: Settings;
  /** A `Diagnosis`: having no controls, the view needs no measurements. */
  readonly diagnosis: Packed;
}

export const diagnosticsKind: ViewKind<DiagnosticsPayload> = {
  names: ["diagnostics"],
  schema: v.object({
    kind: v.literal("diagnostics"),
    title: v.string(),
    synthetic: v.boolean(),
    settings: settingsSchema,
    diagnosis: packedSchema,
  }),
  still: (payload, surface) => drawDiagnostics(payload, surface),
};
