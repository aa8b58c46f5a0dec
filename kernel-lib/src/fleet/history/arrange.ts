import { combine, recode, type Coded } from "./combine";
import type { Series } from "./history";
import type { RowKeys } from "./row-keys";

export interface Arrangement {
  readonly series: readonly Series[];
  readonly time: Float64Array;
  readonly job: Uint32Array;
  readonly jobids: readonly string[];
  /** Where each row that was read goes. Those of one series, time and job go to the same row. */
  readonly targets: Uint32Array;
}

/**
 * Groups rows by series and orders each by time. Equal times keep the order they were read in.
 * Rows that differ in a column of `apart` are never one run.
 */
export function arrange(keys: RowKeys, apart: readonly Coded[] = []): Arrangement {
  const starts = startsOfSeries(keys);
  const { time, job, targets } = inOrderOfSeries(keys, starts);
  const runs =
    apart.length > 0 ? combine([{ codes: keys.job, texts: keys.jobids }, ...apart]) : undefined;
  const run = runs ? scattered(runs.codes, targets) : job;
  const settler = new Settler(time, job, run, runs?.count ?? keys.jobids.length);
  const series = keys.seriesNames.map((name, index): Series => {
    const start = settler.length;
    settler.settle(starts[index], starts[index + 1]);
    return { ...name, start, end: settler.length };
  });
  const { length, moves } = settler;
  if (moves) recode(targets, moves);
  const kept =
    length === time.length
      ? { time, job }
      : { time: time.slice(0, length), job: job.slice(0, length) };
  return { series, ...kept, jobids: renumberJobs(kept.job, keys.jobids), targets };
}

/** Where each series begins, and where the last one ends. */
function startsOfSeries({ series, seriesNames }: RowKeys): Uint32Array {
  const starts = new Uint32Array(seriesNames.length + 1);
  for (let row = 0; row < series.length; row++) starts[series[row] + 1]++;
  for (let index = 1; index < starts.length; index++) starts[index] += starts[index - 1];
  return starts;
}

/** A counting sort, which keeps the order within each series. */
function inOrderOfSeries(
  keys: RowKeys,
  starts: Uint32Array,
): Pick<Arrangement, "time" | "job" | "targets"> {
  const { length } = keys.series;
  const [time, job, targets] = [
    new Float64Array(length),
    new Uint32Array(length),
    new Uint32Array(length),
  ];
  const next = starts.slice();
  for (let row = 0; row < length; row++) {
    const target = (targets[row] = next[keys.series[row]]++);
    time[target] = keys.time[row];
    job[target] = keys.job[row];
  }
  return { time, job, targets };
}

function scattered(codes: Uint32Array, targets: Uint32Array): Uint32Array {
  const moved = new Uint32Array(codes.length);
  for (let row = 0; row < codes.length; row++) moved[targets[row]] = codes[row];
  return moved;
}

/** Puts each series in order of time and joins the rows of one run, in the columns themselves. */
class Settler {
  /** The number of rows that are settled. */
  length = 0;
  /** Where each row went. Undefined for as long as every row has stayed. */
  moves?: Uint32Array;
  private readonly latestRowOfRun: Int32Array;

  constructor(
    private readonly time: Float64Array,
    private readonly job: Uint32Array,
    private readonly run: Uint32Array,
    runs: number,
  ) {
    this.latestRowOfRun = new Int32Array(runs).fill(-1);
  }

  settle(start: number, end: number): void {
    if (this.length === start && isRising(this.time, start, end)) this.length = end;
    else this.move(start, end);
  }

  private move(start: number, end: number): void {
    const moves = (this.moves ??= new Uint32Array(this.time.length).map((_, row) => row));
    const { latestRowOfRun } = this;
    const time = this.time.slice(start, end);
    const [job, run] = [this.job.slice(start, end), this.run.slice(start, end)];
    const order = new Uint32Array(end - start).map((_, at) => at);
    if (order.some((at) => time[at] > time[at + 1]))
      order.sort((a, b) => time[a] - time[b] || a - b);
    const first = this.length;
    for (const at of order) {
      const latest = latestRowOfRun[run[at]];
      if (latest < first || this.time[latest] !== time[at]) {
        this.time[this.length] = time[at];
        this.job[this.length] = job[at];
        latestRowOfRun[run[at]] = this.length++;
      }
      moves[start + at] = latestRowOfRun[run[at]];
    }
  }
}

function isRising(time: Float64Array, start: number, end: number): boolean {
  for (let row = start + 1; row < end; row++) if (time[row - 1] >= time[row]) return false;
  return true;
}

/** In the order in which they come, so that the result does not depend on the order of the rows. */
function renumberJobs(job: Uint32Array, names: readonly string[]): string[] {
  const jobids: string[] = [];
  const codes = new Int32Array(names.length).fill(-1);
  for (let row = 0; row < job.length; row++) {
    if (codes[job[row]] < 0) codes[job[row]] = jobids.push(names[job[row]]) - 1;
    job[row] = codes[job[row]];
  }
  return jobids;
}
