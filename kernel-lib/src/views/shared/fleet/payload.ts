import * as v from "valibot";
import type { Settings } from "../../../fleet/detect/settings";
import { finite, natural } from "../validate";
import type { Packed } from "../view";

/** Measurements, not scores: the page runs the test again whenever a control changes. */
export interface FleetPayload {
  readonly kind: "overview" | "evolution";
  readonly history: Packed;
  readonly settings: Settings;
  readonly look: Look;
}

/** How an overview is first shown. */
export interface Look {
  readonly raw: boolean;
  readonly bands: boolean;
  readonly worstFirst: boolean;
  readonly nodes: string;
  readonly selected?: string;
  /** Whether the caption names the nodes in doubt. An output saved without it keeps its words. */
  readonly doubts?: boolean;
}

export const settingsSchema: v.GenericSchema<unknown, Settings> = v.object({
  metrics: v.array(v.string()),
  cluster: v.optional(v.string()),
  window: natural,
  confidence: finite,
  minHistory: finite,
  keep: finite,
  distribution: v.picklist(["f", "normal"]),
  sdFloor: finite,
});

export const lookSchema: v.GenericSchema<unknown, Look> = v.object({
  raw: v.boolean(),
  bands: v.boolean(),
  worstFirst: v.boolean(),
  nodes: v.string(),
  selected: v.optional(v.string()),
  doubts: v.optional(v.boolean()),
});
