import { group, max } from "d3-array";
import { formatCount, formatDay } from "../../core/format";
import { overdueAt, type AnyTrack } from "../account/cadence";
import { isFailedRun } from "../account/failed-runs";
import { findMetric, partFields, type History, type Metric } from "../history/history";
import { referenceInspector, scalesOf, type MetricScale } from "./clean-reference";
import type { Scores } from "./scores";
import type { Settings } from "./settings";

/** A series whose latest verdict is no all-clear. */
export interface Doubt {
  readonly cluster: string;
  readonly node: string;
  readonly cpu: string;
  /** As in its series. */
  readonly part?: string;
  /**
   * - `failed`: its latest runs failed, or have no value.
   * - `swallowed`: it is still off, but its anomalies have joined its reference.
   * - `blinded`: failed runs or past anomalies have made its region too wide to be of use.
   */
  readonly kind: "failed" | "swallowed" | "blinded";
  /** In a sentence. */
  readonly reason: string;
  /** Set if it is only blinded, and its latest run is normal against a clean reference too. */
  readonly recovered?: true;
}

export type Flaw = Pick<Doubt, "kind" | "reason" | "recovered">;

/** A series with a value in fewer of its rows shares them with other benchmarks. */
const FILLED = { share: 0.8, values: 3 };

/** The series that still run, but for which the test cannot vouch. It changes no verdict. */
export function doubtsOn(
  history: History,
  settings: Settings,
  scores: Scores,
  tracks: readonly AnyTrack[],
): Doubt[] {
  const metrics = settings.metrics.map((name) => findMetric(history, name));
  const inspect = referenceInspector(history, settings, scores);
  return [...group(tracks, ({ series }) => series.cluster).values()].flatMap((peers) => {
    const scales = scalesOf(metrics, peers);
    const now = max(peers, ({ series }) => history.time[series.end - 1]) ?? -Infinity;
    const lacking = new Set(overdueAt(history, peers, now));
    const attempts = peers.map((track) =>
      withLastAttempts(history, metrics, track, lacking.has(track)),
    );
    const isUnchanged = attempts.every((attempt, index) => attempt === peers[index]);
    const gone = isUnchanged ? lacking : new Set(overdueAt(history, attempts, now));
    return attempts.flatMap((attempt, index) => {
      if (gone.has(attempt)) return [];
      const flaw = latestFailures(history, attempt, scales) ?? inspect(peers[index], scales);
      const { cluster, node } = attempt.series;
      return flaw ? { cluster, node, ...partFields(attempt.series), ...flaw } : [];
    });
  });
}

/** Adds the rows after a track's last value that should have had one. */
function withLastAttempts(
  history: History,
  metrics: readonly Metric[],
  track: AnyTrack,
  isOverdue: boolean,
): AnyTrack {
  const { series, rows } = track;
  const last = rows.at(-1) ?? series.start - 1;
  const isFilled =
    rows.length >= FILLED.values && rows.length >= FILLED.share * (last - rows[0] + 1);
  const isDue = rows.length > 0 && (isFilled || isOverdue);
  // One that has only other metrics is of another test, and so are its failures.
  const isOfTest = rows.length > 0 || hasNoValue(history, track);
  const added: number[] = [];
  for (let row = last + 1; row < series.end; row++) {
    const hasFailed = metrics.some(
      ({ failures }) => failures?.has(row) ?? (isOfTest && history.failed?.[row]),
    );
    if (isDue || hasFailed) added.push(row);
  }
  return added.length > 0 ? { series, rows: [...rows, ...added] } : track;
}

/** Whether a series has no value of any metric that was read. */
export function hasNoValue({ metrics }: History, { series: { start, end } }: AnyTrack): boolean {
  return metrics.every(({ values }) => values.subarray(start, end).every(Number.isNaN));
}

function latestFailures(
  history: History,
  { rows }: AnyTrack,
  scales: readonly MetricScale[],
): Flaw | undefined {
  const hasFailed = (row: number): boolean =>
    scales.some(({ metric, isPositive }) => isFailedRun(history, metric, row, isPositive)) ||
    (history.failed?.[row] === 1 && !scales[0].metric.failures);
  const lackedBy = (row: number): MetricScale[] =>
    scales.filter(({ metric }) => Number.isNaN(metric.values[row]));
  const lastGood = rows.findLastIndex((row) => !hasFailed(row) && !lackedBy(row).length);
  const bad = [...rows.slice(lastGood + 1)];
  if (bad.length === 0) return undefined;

  const isOne = bad.length === 1;
  const names = [...new Set(bad.flatMap(lackedBy))].map(({ metric }) => metric.name).join(" or ");
  const outcomes = [
    bad.some(hasFailed) && "failed",
    !bad.every(hasFailed) && `${isOne ? "has" : "have"} no value of ${names}`,
  ];
  const runs = isOne ? "run, on" : `${formatCount(bad.length)} runs, from`;
  const day = formatDay(history.time[bad[0]]);
  const why = scales.flatMap(({ metric }) => metric.failures?.get(bad[bad.length - 1]) ?? []).at(0);
  return {
    kind: "failed",
    reason: `Its latest ${runs} ${day}, ${outcomes.filter(Boolean).join(" or ")}${why ? ` (${why})` : ""}.`,
  };
}
