import type { ResultRow } from "../../../fleet/detect/rows";
import type { Layer, Point } from "../plot";
import { dayOf } from "../simulated-history";

const ALARM_SIZE = 50;

/** One CPU's measurements by day, coloured by verdict, over each day's prediction region. */
export function seriesLayers(rows: readonly ResultRow[], metric: string): Layer[] {
  const edge = (side: "lower" | "upper"): Point[] =>
    rows.flatMap((row): Point[] => (row[side] === null ? [] : [[dayOf(row), row[side]]]));
  const dots = (verdict: string): Point[] =>
    rows.filter((row) => row.verdict === verdict).map((row) => [dayOf(row), row.measured[metric]]);
  const regions = stretches(edge("upper")).map((points, index): Layer => {
    const floor = stretches(edge("lower"))[index];
    return { shape: "area", points, floor, ink: "region", label: "prediction region" };
  });
  return [
    ...regions,
    { shape: "dots", points: dots("unscored"), ink: "hatch", label: "unscored" },
    { shape: "dots", points: dots("normal"), ink: "point", label: "normal" },
    { shape: "dots", points: dots("high"), ink: "high", size: ALARM_SIZE, label: "high" },
    { shape: "dots", points: dots("low"), ink: "low", size: ALARM_SIZE, label: "low" },
  ];
}

/** Cuts a curve where days are missing, so that no region is drawn over unscored days. */
function stretches(points: readonly Point[]): Point[][] {
  const starts = [...points.keys()].filter(
    (at) => at === 0 || points[at][0] > points[at - 1][0] + 1,
  );
  return starts.map((start, index) => points.slice(start, starts.at(index + 1)));
}
