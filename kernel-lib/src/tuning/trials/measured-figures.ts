import { countOf } from "../../core/format";
import { momentsOf } from "../../core/stats/moments";
import type { Counter, Frame } from "../../network/counters/frame";
import { countersByName } from "./mean-frame";
import type { TrialFigure } from "./measured-trial";
import { judgeShift } from "./verdict";

/** The false alarms allowed for one figure, and for all those of a trial together. */
const [FIGURE_LEVEL, TRIAL_LEVEL] = [0.01, 0.05];

/** One counter's values in each frame of one side. */
type Rows = readonly Float64Array[];

/** The busiest link and the total of each counter, before and after. */
export function measureFigures(before: readonly Frame[], after: readonly Frame[]): TrialFigure[] {
  const sides = [before, after].map(countersByName);
  const names = [...new Set(sides.flatMap((side) => [...side.keys()]))];
  const level = Math.min(FIGURE_LEVEL, TRIAL_LEVEL / (2 * names.length));
  return names.flatMap((name) =>
    figuresOf(
      sides.map((side) => side.get(name) ?? []),
      level,
    ),
  );
}

function figuresOf(sides: readonly Counter[][], level: number): TrialFigure[] {
  const all = sides.flat();
  const noun = all.some((counter) => counter.links) ? "link" : "node";
  const rows = sides.map((side) =>
    withoutOutages(side.flatMap((counter) => counter[`${noun}s`]?.values ?? [])),
  );
  // An exporter that goes down must not pass for traffic that has gone down.
  const { always, sometimes } = coverageOf(rows.flat());
  const note = sometimes > 0 ? ` It leaves out ${countOf(sometimes, noun)} with gaps.` : "";

  const figure = (name: TrialFigure["figure"], seriesOf: typeof totals): TrialFigure => {
    const series = rows.map((side) => (always.length > 0 ? seriesOf(side, always) : []));
    const [before, after] = series.map((side) => (side.length > 0 ? momentsOf(side).mean : NaN));
    const change = (after - before) / Math.abs(before);
    const { verdict, explanation } = judgeShift(series[0], series[1], level);
    return {
      counter: all[0].name,
      unit: all[0].unit,
      figure: name,
      ...(Number.isFinite(before) && { before }),
      ...(Number.isFinite(after) && { after }),
      ...(Number.isFinite(change) && { change }),
      verdict,
      explanation: explanation + note,
    };
  };
  return [figure(`busiest ${noun}`, busiest), figure("total", totals)];
}

/** Drops frames that lack most values, as after counters restart, rather than most of the links. */
function withoutOutages(rows: Rows): Rows {
  const counts = rows.map((row) =>
    row.reduce((count, value) => count + Number(Number.isFinite(value)), 0),
  );
  const most = counts.reduce((a, b) => Math.max(a, b), 0);
  return rows.filter((_, index) => counts[index] > most / 2);
}

function coverageOf(rows: Rows): { always: number[]; sometimes: number } {
  const counts = new Uint32Array(rows.at(0)?.length ?? 0);
  for (const row of rows) {
    for (let index = 0; index < row.length; index++)
      if (Number.isFinite(row[index])) counts[index]++;
  }
  const always = [...counts.keys()].filter((index) => counts[index] === rows.length);
  return { always, sometimes: counts.filter((count) => count > 0).length - always.length };
}

/** Of the link with the highest mean. Each frame's own highest value would measure bursts. */
function busiest(rows: Rows, indices: readonly number[]): number[] {
  const sums = new Float64Array(rows.at(0)?.length ?? 0);
  for (const row of rows) for (const index of indices) sums[index] += row[index];
  const top = indices.reduce((best, index) => (sums[index] > sums[best] ? index : best));
  return rows.map((row) => row[top]);
}

function totals(rows: Rows, indices: readonly number[]): number[] {
  return rows.map((row) => indices.reduce((sum, index) => sum + row[index], 0));
}
