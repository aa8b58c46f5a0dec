import * as v from "valibot";
import { instant } from "../shared/fleet/history-codec";
import type { FleetState, Period } from "../shared/fleet/state";
import { natural, packedSchema } from "../shared/validate";
import type { Packed } from "../shared/view";

export const VIEW_METHOD = "view";

/** A stretch of the rows as they are filtered and ordered, from `from` up to, not including, `to`. */
export interface RowRange {
  readonly from: number;
  readonly to: number;
  /** The time that "worst first" ranked when the rows were chosen, so that a zoom keeps them. */
  readonly rankedOver?: Period;
}

export interface SummaryState extends FleetState {
  readonly rows?: RowRange;
  /** The node whose cell was clicked. It is shown alone. */
  readonly opened?: string;
}

/** What a summary asks its kernel to show. */
export type Query = Omit<SummaryState, "given" | "hasHeatmap" | "bands" | "selected">;

/** The measurements asked for or, if they are too many, their grid. */
export type Answer = { readonly history: Packed } | { readonly grid: Packed };

export const periodSchema: v.GenericSchema<unknown, Period> = v.pipe(
  v.tuple([instant, instant]),
  v.check(([from, to]) => from < to, "A period must end after it starts."),
);

const LONGEST_FILTER = 10_000;

export const querySchema: v.GenericSchema<unknown, Query> = v.object({
  cluster: v.string(),
  metrics: v.array(v.string()),
  mode: v.picklist(["brutal", "long-term", "raw"]),
  confidence: v.number(),
  nodes: v.pipe(
    v.string(),
    v.maxLength(LONGEST_FILTER, `A filter has at most ${LONGEST_FILTER} characters. Use ranges.`),
  ),
  worstFirst: v.boolean(),
  zoom: v.optional(periodSchema),
  rows: v.optional(v.object({ from: natural, to: natural, rankedOver: v.optional(periodSchema) })),
  opened: v.optional(v.string()),
});

export const answerSchema: v.GenericSchema<unknown, Answer> = v.union([
  v.object({ history: packedSchema }),
  v.object({ grid: packedSchema }),
]);
