import * as v from "valibot";
import type { ViewKind } from "../shared/kind";
import { packedSchema } from "../shared/validate";
import type { Packed } from "../shared/view";
import { tableKind, type TablePayload } from "../table/kind";
import { drawRankingStill } from "./still";

/** Series in order of a value, as `peers` and `compare` give them. */
export interface RankingPayload {
  readonly kind: "ranking";
  readonly headline: string;
  /** What was found, and what was left out, in sentences. */
  readonly findings: readonly string[];
  readonly notes: readonly string[];
  /** The `Panel`s, the gravest first. See stored.ts. */
  readonly panels: Packed;
  readonly table: TablePayload;
  readonly synthetic: boolean;
}

export const rankingKind: ViewKind<RankingPayload> = {
  names: ["ranking"],
  schema: v.object({
    kind: v.literal("ranking"),
    headline: v.string(),
    findings: v.array(v.string()),
    notes: v.array(v.string()),
    panels: packedSchema,
    table: tableKind.schema,
    synthetic: v.boolean(),
  }),
  still: (payload, surface) => drawRankingStill(payload, surface),
};
