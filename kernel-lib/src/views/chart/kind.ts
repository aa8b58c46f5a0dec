import * as v from "valibot";
import type { ViewKind } from "../shared/kind";
import { finite, packedSchema } from "../shared/validate";
import type { Packed } from "../shared/view";
import type { Guide, Mark } from "./chart";
import { drawChart } from "./spec";

export interface ChartPayload {
  readonly kind: "chart";
  readonly mark: Mark;
  readonly title: string;
  readonly subtitle: string;
  readonly synthetic: boolean;
  readonly x: Channel;
  readonly y: Channel;
  readonly group?: Channel;
  /** `ChartPoint`s. */
  readonly points: Packed;
  readonly guides: readonly Guide[];
}

export interface Channel {
  readonly title: string;
  readonly type: "number" | "time" | "text";
}

export type ChartPoint = readonly [x: number | string, y: number | string, group: string];

const channel = v.object({ title: v.string(), type: v.picklist(["number", "time", "text"]) });

const guide = v.object({
  axis: v.picklist(["x", "y"]),
  at: finite,
  to: v.optional(finite),
  label: v.string(),
});

export const chartKind: ViewKind<ChartPayload> = {
  names: ["chart"],
  schema: v.object({
    kind: v.literal("chart"),
    mark: v.picklist(["bar", "line", "point", "area", "histogram"]),
    title: v.string(),
    subtitle: v.string(),
    synthetic: v.boolean(),
    x: channel,
    y: channel,
    group: v.optional(channel),
    points: packedSchema,
    guides: v.array(guide),
  }),
  still: (payload, surface) => drawChart(payload, surface),
};
