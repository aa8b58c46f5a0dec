import * as v from "valibot";
import type { Change, Outlier } from "../../fleet/history/history";
import { changeSchema, outlierSchema } from "../shared/fleet/history-codec";

export const ACT_METHOD = "triage";
/** Tells the other views of an output to ask again. */
export const ACTED_NOTICE = "triaged";

/** What has been decided: the two logs, and the ids of the incidents that were dismissed. */
export interface Decisions {
  readonly changes: readonly Change[];
  readonly outliers: readonly Outlier[];
  readonly dismissed: readonly string[];
}

export type Decision =
  | { readonly type: "changelog"; readonly entries: readonly Change[] }
  | { readonly type: "outliers"; readonly entries: readonly Outlier[] }
  | { readonly type: "dismiss" | "reopen"; readonly id: string; readonly description?: string };

/** All that a page can ask for. None names a file. */
export type Action = Decision | { readonly type: "undo" } | { readonly type: "read" };

export interface Answer {
  readonly decisions: Decisions;
  readonly canUndo: boolean;
  /** What was done, and what was noticed on the way. */
  readonly notes: readonly string[];
  /** What the files hold that has no effect. */
  readonly warnings: readonly string[];
}

export const decisionsSchema: v.GenericSchema<unknown, Decisions> = v.object({
  changes: v.array(changeSchema),
  outliers: v.array(outlierSchema),
  dismissed: v.array(v.string()),
});

export const actionSchema: v.GenericSchema<unknown, Action> = v.variant("type", [
  v.object({ type: v.literal("changelog"), entries: v.pipe(v.array(changeSchema), v.nonEmpty()) }),
  v.object({ type: v.literal("outliers"), entries: v.pipe(v.array(outlierSchema), v.nonEmpty()) }),
  v.object({
    type: v.picklist(["dismiss", "reopen"]),
    id: v.string(),
    description: v.optional(v.string()),
  }),
  v.object({ type: v.literal("undo") }),
  v.object({ type: v.literal("read") }),
]);

export const replySchema: v.GenericSchema<unknown, Answer> = v.object({
  decisions: decisionsSchema,
  canUndo: v.boolean(),
  notes: v.array(v.string()),
  warnings: v.optional(v.array(v.string()), []),
});
