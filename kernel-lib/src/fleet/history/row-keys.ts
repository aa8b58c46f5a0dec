import { sum } from "d3-array";
import { compareNaturally } from "../../core/names";
import type { Table, TextColumn, ValueColumn } from "../../core/table/table";
import { Dictionary } from "../../core/table/text-column";
import type { RoleColumns } from "./measurement-layout";

/** One table of measurements. Its rows are numbered from `offset` among those of all tables. */
export interface Part {
  readonly table: Table;
  readonly roles: RoleColumns;
  /** The columns that tell series apart, beside those with a role. */
  readonly keyColumns: readonly number[];
  readonly offset: number;
}

export interface SeriesName {
  readonly cluster: string;
  readonly node: string;
  readonly cpu: string;
}

/** The series, time and job of every row of every table. */
export interface RowKeys {
  /** In natural order. */
  readonly seriesNames: readonly SeriesName[];
  readonly series: Uint32Array;
  readonly time: Float64Array;
  readonly job: Uint32Array;
  readonly jobids: readonly string[];
}

const DEFAULT_CPU = "0";

export function rowKeys(parts: readonly Part[], defaultCluster: string): RowKeys {
  const length = sum(parts, ({ table }) => table.length);
  const series = new Uint32Array(length);
  const time = new Float64Array(length);
  const job = new Uint32Array(length);
  const names = new Dictionary();
  const jobs = new Dictionary();
  for (const part of parts) {
    const { table, roles, offset } = part;
    const times = (table.columns[roles.time] as ValueColumn).values;
    time.set(times, offset);
    numberSeries(part, defaultCluster, names, series.subarray(offset));
    numberJobs(textColumn(table, roles.jobid, ""), times, jobs, job.subarray(offset));
  }

  const sorted = names.texts
    .map((text, code) => ({ code, name: JSON.parse(text) as SeriesName }))
    .sort((a, b) => compareSeries(a.name, b.name));
  const ranks = new Uint32Array(sorted.length);
  sorted.forEach(({ code }, rank) => (ranks[code] = rank));
  for (let row = 0; row < length; row++) series[row] = ranks[series[row]];
  return { seriesNames: sorted.map(({ name }) => name), series, time, job, jobids: jobs.texts };
}

/** A role's column, or one that has `fallback` in every row. */
export function textColumn(table: Table, column: number | undefined, fallback: string): TextColumn {
  if (column !== undefined) return table.columns[column] as TextColumn;
  return { kind: "text", codes: new Uint32Array(table.length), texts: [fallback] };
}

function numberSeries(
  part: Part,
  defaultCluster: string,
  names: Dictionary,
  into: Uint32Array,
): void {
  const { table, roles } = part;
  const clusters = textColumn(table, roles.cluster, defaultCluster);
  const nodes = textColumn(table, roles.node, "");
  const cpus = textColumn(table, roles.cpu, DEFAULT_CPU);
  const known = nodes.texts.map(() => new Map<number, number>());
  for (let row = 0; row < table.length; row++) {
    const ofNode = known[nodes.codes[row]];
    const key = clusters.codes[row] * cpus.texts.length + cpus.codes[row];
    let code = ofNode.get(key);
    if (code === undefined) {
      const [cluster, node, cpu] = [clusters, nodes, cpus].map(({ texts, codes }) =>
        texts[codes[row]].normalize(),
      );
      code = names.codeOf(JSON.stringify({ cluster, node, cpu }));
      ofNode.set(key, code);
    }
    into[row] = code;
  }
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

function compareSeries(a: SeriesName, b: SeriesName): number {
  const compare = (x: string, y: string): number => (x === y ? 0 : compareNaturally(x, y));
  return compare(a.cluster, b.cluster) || compare(a.node, b.node) || compare(a.cpu, b.cpu);
}
