import { bisectLeft, group } from "d3-array";
import { sampledInterval } from "../account/cadence";
import { likeSeries } from "../account/like-series";
import type { History, Series } from "../history/history";

const ABSENT = -1;

/** One node's visits: the jobs in which it was measured, in time order. */
export interface NodeVisits {
  readonly name: string;
  readonly series: readonly Series[];
  readonly time: Float64Array;
  readonly job: Uint32Array;
  readonly run: Uint32Array;
  /** For each series, its row of the history at each visit, or `ABSENT`. */
  readonly rows: readonly Int32Array[];
}

/** Who was measured when, in one cluster. A run is the jobs that started at about the same time. */
export interface Timetable {
  readonly nodes: readonly NodeVisits[];
  readonly runStarts: Float64Array;
  /** The sets of like series, each by its node and its place among that node's series. */
  readonly kinds: readonly (readonly { readonly node: number; readonly cpu: number }[])[];
}

export function timetableOf(history: History, series: readonly Series[]): Timetable {
  const runStarts = runStartsOf(history, series);
  const byNode = group(series, ({ node }) => node);
  const nodes = [...byNode].map(([name, cpus]) => visitsOf(history, name, cpus, runStarts));
  const places = new Map(
    nodes.flatMap((visits, node) => visits.series.map((one, cpu) => [one, { node, cpu }] as const)),
  );
  const kinds = likeSeries(series).map((like) => like.flatMap((one) => places.get(one) ?? []));
  return { nodes, runStarts, kinds };
}

function runStartsOf(history: History, series: readonly Series[]): Float64Array {
  const longest = sampledInterval(history, series) / 2;
  const times = new Set<number>();
  for (const { start, end } of series)
    for (let row = start; row < end; row++) times.add(history.time[row]);
  const starts: number[] = [];
  for (const time of Float64Array.from(times).sort()) {
    if (starts.length === 0 || time - starts[starts.length - 1] > longest) starts.push(time);
  }
  return Float64Array.from(starts);
}

function visitsOf(
  { time, job }: History,
  name: string,
  series: readonly Series[],
  runStarts: Float64Array,
): NodeVisits {
  const next = series.map(({ start }) => start);
  const rows = series.map((): number[] => []);
  const firstRows: number[] = [];
  for (;;) {
    let first = ABSENT;
    next.forEach((row, cpu) => {
      if (row < series[cpu].end && (first === ABSENT || time[row] < time[first])) first = row;
    });
    if (first === ABSENT) break;
    firstRows.push(first);
    next.forEach((row, cpu) => {
      const isSameJob = row < series[cpu].end && job[row] === job[first];
      rows[cpu].push(isSameJob ? next[cpu]++ : ABSENT);
    });
  }
  const times = new Float64Array(firstRows.map((row) => time[row]));
  return {
    name,
    series,
    time: times,
    job: new Uint32Array(firstRows.map((row) => job[row])),
    run: new Uint32Array(
      times.map((moment) => {
        const run = bisectLeft(runStarts, moment);
        return runStarts[run] === moment ? run : run - 1;
      }),
    ),
    rows: rows.map((list) => new Int32Array(list)),
  };
}

/** A metric of one of a node's CPUs at each visit; NaN where there is none. */
export function valuesAt(rows: Int32Array, column: Float64Array): Float64Array {
  const values = new Float64Array(rows.length);
  for (let visit = 0; visit < rows.length; visit++) {
    values[visit] = rows[visit] === ABSENT ? NaN : column[rows[visit]];
  }
  return values;
}
