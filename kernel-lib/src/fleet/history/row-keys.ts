import { sum } from "d3-array";
import type { TextColumn, ValueColumn } from "../../core/table/table";
import { Dictionary } from "../../core/table/text-column";
import { textColumn, type Part } from "./part";
import { nameSeries, type SeriesName } from "./series-names";

/** The series, time and job of every row of every table. */
export interface RowKeys {
  /** In natural order. */
  readonly seriesNames: readonly SeriesName[];
  readonly series: Uint32Array;
  readonly time: Float64Array;
  readonly job: Uint32Array;
  readonly jobids: readonly string[];
}

/** Rows with no time are all of one run or, `asReruns`, a millisecond apart. */
export function rowKeys(parts: readonly Part[], defaultCluster: string, asReruns = false): RowKeys {
  const length = sum(parts, ({ table }) => table.length);
  const series = new Uint32Array(length);
  const seriesNames = nameSeries(parts, defaultCluster, series);
  const timesOf = ({ table, roles, offset }: Part): Float64Array =>
    roles.time === undefined
      ? Float64Array.from({ length: table.length }, (_, row) => (asReruns ? offset + row : 0))
      : (table.columns[roles.time] as ValueColumn).values;
  const jobsOf = ({ table, roles }: Part): TextColumn => textColumn(table, roles.jobid, "");

  // The columns of one large table serve as they are.
  const only = parts.length === 1 ? jobsOf(parts[0]) : undefined;
  if (only && !only.texts.includes("")) {
    return { seriesNames, series, time: timesOf(parts[0]), job: only.codes, jobids: only.texts };
  }
  const time = new Float64Array(length);
  const job = new Uint32Array(length);
  const jobs = new Dictionary();
  for (const part of parts) {
    const times = timesOf(part);
    time.set(times, part.offset);
    numberJobs(jobsOf(part), times, jobs, job.subarray(part.offset));
  }
  return { seriesNames, series, time, job, jobids: jobs.texts };
}

/** A row with no job has its time as its job. */
function numberJobs(
  column: TextColumn,
  times: Float64Array,
  jobs: Dictionary,
  into: Uint32Array,
): void {
  const codes = column.texts.map((text) => (text === "" ? -1 : jobs.codeOf(text)));
  const byTime = new Map<number, number>();
  for (let row = 0; row < times.length; row++) {
    let code: number | undefined = codes[column.codes[row]];
    if (code < 0) code = byTime.get(times[row]);
    if (code === undefined) {
      code = jobs.codeOf(jobAt(times[row]));
      byTime.set(times[row], code);
    }
    into[row] = code;
  }
}

export function jobAt(time: number): string {
  return new Date(time).toISOString().replace(".000Z", "Z");
}
