import { toCsv } from "../../core/table/write-csv";
import type { Channel, ChartPayload } from "./kind";
import { chartPoints } from "./spec";

export function chartCsv(payload: ChartPayload): string {
  const { x, y, group, mark, synthetic } = payload;
  const hasY = mark !== "histogram";
  const cell = ({ type }: Channel, value: number | string): number | string =>
    type === "time" ? new Date(value).toISOString() : value;
  return toCsv(
    [x.title, hasY && y.title, group?.title, synthetic && "synthetic"].filter(
      (title) => typeof title === "string",
    ),
    chartPoints(payload).map((point) => [
      cell(x, point[0]),
      ...(hasY ? [cell(y, point[1])] : []),
      ...(group ? [point[2]] : []),
      ...(synthetic ? [true] : []),
    ]),
  );
}
