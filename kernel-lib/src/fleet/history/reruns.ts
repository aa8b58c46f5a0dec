import { group, sort } from "d3-array";
import { theOption } from "../../core/options";
import type { Table, ValueColumn } from "../../core/table/table";
import { DAY, zoneNamed } from "../../core/time/zones";
import type { Arrangement } from "./arrange";
import type { MetricSource } from "./metric-sources";
import type { HistoryOptions } from "./options";
import { textColumn, type Part } from "./part";
import type { Coded } from "./combine";

export const DATED_RERUNS: string =
  "Rows of one series and date, with no time of day and no job, are taken for reruns, in the " +
  `order of the file. If a column tells them apart, name it with ${theOption("series")}.`;

/** A workbook stores a date as its midnight. Elsewhere, a time of day was written or it was not. */
function mayHoldDates({ origin }: Table, { format = "" }: ValueColumn): boolean {
  return origin?.format.startsWith("xlsx") === true || !/\d[:Th]\d|epoch|TIMESTAMP/.test(format);
}

/** Whether a row has a date alone and no job, and so may be one of several runs of that day. */
function isDatedIn({ table, roles }: Part, { timeZone }: HistoryOptions): (row: number) => boolean {
  const times = roles.time === undefined ? undefined : (table.columns[roles.time] as ValueColumn);
  if (!times || !mayHoldDates(table, times)) return () => false;
  const zone = zoneNamed(timeZone);
  const jobs = textColumn(table, roles.jobid, "");
  const isMidnight = (time: number): boolean =>
    [Math.floor, Math.ceil].some((round) => zone(round(time / DAY) * DAY) === time);
  return (row) => jobs.texts[jobs.codes[row]] === "" && isMidnight(times.values[row]);
}

/**
 * Numbers the runs of each series and date from 0, in the order they were read. A row that repeats
 * an earlier one gets its number. Undefined if there is no rerun.
 */
export function rerunNumbers(
  sources: readonly MetricSource[],
  { targets, time }: Arrangement,
  options: HistoryOptions,
): Coded | undefined {
  const rowsOfRun = new Uint32Array(time.length);
  for (const target of targets) rowsOfRun[target]++;
  const codes = new Uint32Array(targets.length);
  const runsByKey = new Map<string, Map<string, number>>();
  let length = 1;
  // In wide form a row is all of its table's metrics, and in long form just one.
  for (const own of group(sources, (source) => (source.rows ? source : source.part)).values()) {
    const metrics = sort(own, ({ name }) => name);
    const [{ part, rows }] = metrics;
    const isDated = isDatedIn(part, options);
    const names = JSON.stringify(metrics.map(({ name }) => name));
    for (const row of rows ?? metrics[0].values.keys()) {
      const target = targets[part.offset + row];
      if (rowsOfRun[target] === 1 || !isDated(row)) continue;
      const key = `${target} ${names}`;
      const runs = runsByKey.get(key) ?? new Map<string, number>();
      const values = metrics.map((metric) => metric.values[row]).join();
      const number = runs.get(values) ?? runs.size;
      runsByKey.set(key, runs.set(values, number));
      codes[part.offset + row] = number;
      length = Math.max(length, number + 1);
    }
  }
  return length > 1 ? { codes, texts: { length } } : undefined;
}
