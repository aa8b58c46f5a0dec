import { greatest, range, sum } from "d3-array";
import { DAY } from "../../core/time/zones";
import { overdueAt } from "../account/cadence";
import type { Coverage } from "../alerts/alert";
import { inScope, type Change, type History, type Series } from "../history/history";

export interface NodeReading {
  first: number;
  last: number;
  /** Those of which it has a value. */
  readonly metrics: Set<string>;
}

/** What a run read of one cluster, which decides what it may say of an alert that it did not find. */
export interface Reading {
  readonly coverage: Coverage;
  readonly nodes: ReadonlyMap<string, NodeReading>;
  /** By metric, how many values each day has. */
  readonly counts: ReadonlyMap<string, ReadonlyMap<number, number>>;
  readonly changes: readonly Change[];
  /** Whether even the series that ran last should have run again by now. */
  readonly overdue: boolean;
}

export function readingOf(history: History, coverage: Coverage, now: Date): Reading {
  const { time } = history;
  const series = history.series.filter(({ cluster }) => cluster === coverage.cluster);
  const metrics = history.metrics.filter(({ name }) => coverage.metrics.includes(name));
  const tallies = metrics.map((metric) => ({ ...metric, days: new Map<number, number>() }));
  const counts = new Map(tallies.map(({ name, days }) => [name, days]));
  const nodes = new Map<string, NodeReading>();
  for (const { node, start, end } of series) {
    const read = nodes.get(node) ?? { first: Infinity, last: -Infinity, metrics: new Set() };
    nodes.set(node, read);
    read.first = Math.min(read.first, time[start]);
    read.last = Math.max(read.last, time[end - 1]);
    for (const { name, values, days } of tallies) {
      let hasValue = false;
      for (let row = start; row < end; row++) {
        if (Number.isNaN(values[row])) continue;
        const day = Math.floor(time[row] / DAY);
        days.set(day, (days.get(day) ?? 0) + 1);
        hasValue = true;
      }
      if (hasValue) read.metrics.add(name);
    }
  }
  const changes = history.changes.filter(({ clusters }) => inScope(clusters, coverage.cluster));
  return { coverage, nodes, counts, changes, overdue: isOverdue(history, series, now) };
}

function isOverdue(history: History, all: readonly Series[], now: Date): boolean {
  const series = greatest(all, ({ end }) => history.time[end - 1]);
  if (!series) return false;
  return overdueAt(history, [{ series, rows: range(series.start, series.end) }], +now).length > 0;
}

/** How many values the whole days before a time have. No metrics stand for all of them. */
export function countValues({ counts }: Reading, metrics: readonly string[], before: Date): number {
  const chosen = metrics.length > 0 ? metrics : [...counts.keys()];
  return sum(chosen, (name) =>
    sum(counts.get(name) ?? [], ([day, count]) => ((day + 1) * DAY <= +before ? count : 0)),
  );
}
