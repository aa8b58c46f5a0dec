import { sum } from "d3-array";
import * as v from "valibot";
import { compactTag } from "../../../fleet/history/gather-tags";
import type { Change, History, Metric, Outlier, Series } from "../../../fleet/history/history";
import { pack, unpack } from "../pack";
import { damagedOutput, natural, validate } from "../validate";
import type { Packed } from "../view";

export const LAST_DATE = 8.64e15;
export const instant: v.GenericSchema<number> = v.pipe(
  v.number(),
  v.minValue(-LAST_DATE),
  v.maxValue(LAST_DATE),
);
const scope = v.union([v.literal("all"), v.array(v.string())]);
const entry = { clusters: scope, nodes: scope, description: v.string() };
export const changeSchema: v.GenericSchema<unknown, Change> = v.object({
  ...entry,
  time: instant,
  type: v.string(),
});
export const outlierSchema: v.GenericSchema<unknown, Outlier> = v.object({
  ...entry,
  jobid: v.string(),
  time: v.optional(instant),
});

export const metricEntries: {
  name: v.GenericSchema<string>;
  unit: v.GenericSchema<string>;
  better: v.OptionalSchema<v.GenericSchema<"higher" | "lower">, undefined>;
} = {
  name: v.string(),
  unit: v.string(),
  better: v.optional(v.picklist(["higher", "lower"])),
};

/** There may be a million, for which a schema of each takes ten times as long. */
const valuesSchema = v.custom<(number | null)[]>(
  (values) =>
    Array.isArray(values) && values.every((value) => value === null || Number.isFinite(value)),
);

const storedHistory = v.object({
  synthetic: v.boolean(),
  series: v.pipe(
    v.array(
      v.object({
        cluster: v.string(),
        node: v.string(),
        cpu: v.string(),
        part: v.optional(v.string()),
        rows: natural,
      }),
    ),
    v.nonEmpty(),
  ),
  time: v.array(instant),
  job: v.array(natural),
  jobids: v.array(v.string()),
  metrics: v.pipe(
    v.array(
      v.object({
        ...metricEntries,
        values: valuesSchema,
        failures: v.optional(v.array(v.tuple([natural, v.string()]))),
      }),
    ),
    v.nonEmpty(),
  ),
  tags: v.optional(
    v.array(v.object({ name: v.string(), codes: v.array(natural), texts: v.array(v.string()) })),
  ),
  /** The rows whose run failed, if there are any. */
  failed: v.optional(v.array(natural)),
  changes: v.array(changeSchema),
  outliers: v.array(outlierSchema),
});

/** Stores some series and metrics of a history, with every digit, and the log entries for them. */
export function packHistory(
  history: History,
  series: readonly Series[],
  metrics: readonly Metric[],
): Packed {
  const rows = series.flatMap(({ start, end }) =>
    Array.from({ length: end - start }, (_, index) => start + index),
  );
  const jobs = [...new Set(rows.map((row) => history.job[row]))];
  const jobIndex = new Map(jobs.map((job, index) => [job, index]));
  const clusters = new Set(series.map(({ cluster }) => cluster));
  const isRelevant = ({ clusters: scope }: History["changes" | "outliers"][number]): boolean =>
    scope === "all" || scope.some((cluster) => clusters.has(cluster));
  const failed =
    history.failed && rows.flatMap((row, index) => (history.failed?.[row] ? index : []));
  return pack({
    synthetic: history.synthetic,
    series: series.map(({ cluster, node, cpu, part, start, end }) => ({
      cluster,
      node,
      cpu,
      part,
      rows: end - start,
    })),
    time: rows.map((row) => history.time[row]),
    job: rows.map((row) => jobIndex.get(history.job[row])),
    jobids: jobs.map((job) => history.jobids[job]),
    // JSON writes NaN as null.
    metrics: metrics.map(({ name, unit, better, values, failures }) => ({
      name,
      unit,
      better,
      values: rows.map((row) => values[row]),
      failures:
        failures &&
        failed?.flatMap((index) => {
          const reason = failures.get(rows[index]);
          return reason === undefined ? [] : [[index, reason]];
        }),
    })),
    tags: history.tags?.map((tag) => {
      const own = compactTag({ ...tag, codes: Uint32Array.from(rows, (row) => tag.codes[row]) });
      return { ...own, codes: Array.from(own.codes) };
    }),
    failed: failed?.length ? failed : undefined,
    changes: history.changes.filter(isRelevant),
    outliers: history.outliers.filter(isRelevant),
  });
}

const SAMPLE_ROWS = 20_000;
const SAMPLED_SERIES = 40;

/** About the sizes that `packHistory` would give, from packing a few series spread over the rest. */
export function estimatePacked(
  history: History,
  series: readonly Series[],
  metrics: readonly Metric[],
): { bytes: number; deflated: number } {
  const stride = Math.ceil(series.length / SAMPLED_SERIES);
  const spread = series.filter((_, index) => index % stride === 0);
  const most = Math.ceil(SAMPLE_ROWS / spread.length);
  const sample = spread.map((one) => ({ ...one, end: Math.min(one.end, one.start + most) }));
  const { bytes, deflated } = packHistory(
    { ...history, changes: [], outliers: [] },
    sample,
    metrics,
  );
  const scale = countRows(series) / countRows(sample);
  return { bytes: bytes * scale, deflated: deflated.length * scale };
}

export function countRows(series: readonly Series[]): number {
  return sum(series, ({ start, end }) => end - start);
}

export function unpackHistory(packed: Packed): History {
  const { failed, tags, ...stored } = validate(storedHistory, unpack(packed));
  let length = 0;
  const series = stored.series.map(({ rows, ...key }) => ({
    ...key,
    start: length,
    end: (length += rows),
  }));
  const columns = [
    stored.time,
    stored.job,
    ...stored.metrics.map(({ values }) => values),
    ...(tags ?? []).map(({ codes }) => codes),
  ];
  if (columns.some((column) => column.length !== length)) {
    throw damagedOutput("its columns differ in length");
  }
  if (series.some(({ start, end }) => start === end)) throw damagedOutput("a series is empty");
  if (stored.job.some((job) => job >= stored.jobids.length)) {
    throw damagedOutput("a job has no name");
  }
  if (tags?.some(({ codes, texts }) => codes.some((code) => code >= texts.length))) {
    throw damagedOutput("a tag has no text");
  }
  if (failed?.some((row) => row >= length)) throw damagedOutput("a failed run has no row");
  const flags = failed && new Uint8Array(length);
  if (flags) for (const row of failed) flags[row] = 1;
  return {
    ...stored,
    ...(flags && { failed: flags }),
    length,
    clusters: [...new Set(series.map(({ cluster }) => cluster))],
    series,
    time: Float64Array.from(stored.time),
    job: Uint32Array.from(stored.job),
    metrics: stored.metrics.map(({ failures, ...metric }) => ({
      ...metric,
      ...(failures && { failures: new Map(failures) }),
      values: new Float64Array(metric.values.map((value) => value ?? NaN)),
    })),
    ...(tags && { tags: tags.map((tag) => ({ ...tag, codes: Uint32Array.from(tag.codes) })) }),
    warnings: [],
  };
}
