import { group, groups, max, min, sort } from "d3-array";
import { countOf, formatDay, formatMinute } from "../../core/format";
import { compareNaturally } from "../../core/names";
import { DAY } from "../../core/time/zones";
import { watchedMetrics, type WatchOptions } from "../../fleet/account/watched";
import { afterNode, describeNodes, describeNodesOf } from "../../fleet/account/wording";
import type { Alert, Alerts, AlertSeries } from "../../fleet/alerts/alert";
import { describeSymptom } from "../../fleet/alerts/describe";
import { mergeAlerts } from "../../fleet/alerts/find";
import { notesOf } from "../../fleet/alerts/notes";
import { judgedNodes, outcomeOf } from "../../fleet/alerts/outcome";
import { Replay } from "../../fleet/alerts/replay";
import { metricsOf } from "../../fleet/alerts/sizes";
import { chosenSeries, timeExtent, type History, type Series } from "../../fleet/history/history";
import { findMeasured, keyOf } from "../match-nodes";
import type { NodeSuspect, ScheduledJob } from "./diagnosis";
import { notChecked, ranDuring, type Inquiry } from "./inquiry";

/** An alert, as far as it is of one of the job's nodes around the time when the job ran. */
interface Charge {
  readonly host: string;
  /** With the sizes of this node's changes, unless it is of the whole cluster. */
  readonly alert: Alert;
  readonly series: readonly AlertSeries[];
  /** It first showed in the runs that followed the job. */
  readonly isAfter: boolean;
}

export interface NodeInquiry extends Inquiry<NodeSuspect> {
  /** The suspects whose own fault is not resolved. */
  readonly avoidable: readonly string[];
}

/** A node whose last run is this many of its usual intervals before the job is no longer vouched for. */
const INTERVALS_TRUSTED = 2;

/** The job's nodes that had a fault when it ran, or just after. */
export function suspectNodes(
  job: ScheduledJob,
  history: History,
  options: WatchOptions,
): NodeInquiry {
  const all = chosenSeries(history, options);
  const nodes = job.nodes.map((name) => ({ id: name, name, kind: "host" as const }));
  const matches = findMeasured({ nodes }, all);
  const hostOf = (cluster: string, node: string): string | undefined =>
    job.nodes[matches.get(keyOf({ cluster, node }))?.at(0) ?? -1];
  const measured = group(all, ({ cluster, node }) => hostOf(cluster, node));
  measured.delete(undefined);
  if (measured.size === 0) {
    const note = `The history has none of the job's nodes, so they were not checked. It has ${describeNodesOf(all)}.`;
    return { ...notChecked(note), avoidable: [] };
  }
  const clusters = [...new Set([...measured.values()].map(([{ cluster }]) => cluster))];
  const watched = watchedMetrics(history, options);
  const replays = clusters.map((cluster) => new Replay(history, cluster, watched).run());
  const outcomes = replays.map(outcomeOf);
  const charges = replays
    .flatMap((replay, index) => chargesOf(job, replay, outcomes[index], hostOf))
    .sort(
      (a, b) =>
        Number(a.isAfter) - Number(b.isAfter) ||
        Number(a.alert.wholeCluster) - Number(b.alert.wholeCluster) ||
        sizeOf(b.alert) - sizeOf(a.alert) ||
        compareNaturally(a.host, b.host),
    );
  const judged = replays.flatMap((replay) =>
    Array.from(judgedNodes(replay), (node) => hostOf(replay.cluster, node)),
  );
  const { vouched, notes } = coverageOf(
    job,
    history,
    measured,
    new Set(judged),
    mergeAlerts(outcomes),
  );
  const isOwn = ({ cluster, node }: Series): boolean => hostOf(cluster, node) !== undefined;
  return {
    suspects: groups(charges, ({ host }) => host).map(([, own]) => suspectOf(job, own)),
    avoidable: charges.filter(isAvoidable).map(({ host }) => host),
    checked: vouched > 0 ? [`the alerts of ${countOf(vouched, "node")}`] : [],
    notes: [...notes, ...replays.flatMap((replay) => notesOf(replay, isOwn))],
  };
}

function chargesOf(
  job: ScheduledJob,
  { cluster, ledger }: Replay,
  { open, resolved, clusters: [{ interval }] }: Alerts,
  hostOf: (cluster: string, node: string) => string | undefined,
): Charge[] {
  const episodes = group(
    ledger.entries.flatMap(({ id, batches }) =>
      batches.flatMap((batch) => batch.episodes.map((episode) => ({ id, episode }))),
    ),
    ({ id, episode }) => `${id} ${episode.series.node}`,
  );
  // A node that runs a long job is not measured meanwhile. So its silence tells nothing of its speed,
  // and a fault that began during the job first shows in the next run.
  const slow = [...open, ...resolved].filter(
    ({ severity, kind }) => severity === "fault" && kind !== "silent",
  );
  return slow.flatMap((alert) => {
    const current = alert.series.filter((one) => showedDuring(job, one, interval ?? 0));
    return groups(current, ({ node }) => node).flatMap(([node, series]) => {
      const host = hostOf(cluster, node);
      if (host === undefined) return [];
      const own = (episodes.get(`${alert.alert} ${node}`) ?? [])
        .map(({ episode }) => episode)
        .filter(({ since }) => series.some((one) => +one.since === since));
      const metrics = alert.wholeCluster ? alert.metrics : metricsOf(own);
      const isAfter = !series.some((one) => showedDuring(job, one));
      return { host, alert: { ...alert, metrics }, series, isAfter };
    });
  });
}

function showedDuring(job: ScheduledJob, { since, resolved }: AlertSeries, delay = 0): boolean {
  // With no start, the question is about the job's end, or about now.
  if (!job.start && resolved && resolved <= (job.end ?? resolved)) return false;
  return ranDuring(job, new Date(+since - delay), resolved ?? undefined);
}

const isAvoidable = ({ alert, series }: Charge): boolean =>
  !alert.wholeCluster && series.some(({ resolved }) => !resolved);

/** In percent. Runs that fail are worse than any that are slow. */
function sizeOf({ metrics }: Alert): number {
  return max(metrics, ({ percent }) => Math.abs(percent ?? Number.MAX_VALUE)) ?? 0;
}

/** `charges` are those of one node, the worst first. */
function suspectOf(job: ScheduledJob, charges: readonly Charge[]): NodeSuspect {
  const [{ host, alert, isAfter }] = charges;
  return {
    kind: "node",
    node: host,
    wholeCluster: alert.wholeCluster,
    severity: isAfter ? "notice" : "fault",
    evidence: charges.map((charge) => evidenceOf(job, charge)),
    remedy: charges.some(isAvoidable)
      ? "Leave the node out of the next run, and ask for it to be drained and looked at."
      : alert.wholeCluster
        ? "Other nodes would be no better. Ask what changed on the cluster that day."
        : "Run the job again. The node's alert is resolved, so it need not be left out.",
    modelled: false,
  };
}

function evidenceOf({ end }: ScheduledJob, { alert, series, isAfter }: Charge): string {
  const parts = new Set(series.map(afterNode));
  const where = alert.wholeCluster
    ? " on the whole cluster"
    : parts.size === 1
      ? [...parts][0]
      : "";
  const since = formatDay(min(series, (one) => +one.since) ?? NaN);
  const recovered = series.every(({ resolved }) => resolved)
    ? ` It was resolved on ${formatDay(max(series, ({ resolved }) => Number(resolved)) ?? NaN)}.`
    : "";
  const late = isAfter
    ? " It first showed just after the job, so it may have begun while the job ran."
    : end && alert.opened > end
      ? " The alert itself opened only after the job."
      : "";
  return `Alert ${alert.alert}${where}: ${describeSymptom(alert)}, since ${since}.${late}${recovered}`;
}

/** How many of the job's nodes the history speaks for, and what it cannot say of the others. */
function coverageOf(
  job: ScheduledJob,
  history: History,
  measured: ReadonlyMap<string | undefined, readonly Series[]>,
  judged: ReadonlySet<string | undefined>,
  { clusters }: Alerts,
): { vouched: number; notes: string[] } {
  const [absent, late, stale]: string[][] = [[], [], []];
  const start = +(job.start ?? job.end ?? new Date());
  let [vouched, latest] = [0, -Infinity];
  for (const host of sort(job.nodes, compareNaturally)) {
    const series = measured.get(host);
    const coverage = clusters.find(({ cluster }) => cluster === series?.[0].cluster);
    const [first, last] = timeExtent(history, series ?? []);
    if (!coverage) absent.push(host);
    else if (job.end && first >= +job.end) late.push(host);
    else if (last < start - INTERVALS_TRUSTED * Math.max(coverage.interval ?? 0, DAY)) {
      stale.push(host);
      latest = Math.max(latest, last);
    } else if (judged.has(host)) vouched++;
  }
  const about = (nodes: readonly string[], say: (who: string) => string): string[] =>
    nodes.length > 0 ? [say(describeNodes({ nodes }))] : [];
  const notes = [
    ...about(absent, (who) => `Not checked, since the history lacks them: ${who}.`),
    ...about(late, (who) => `Not checked, since they were first measured after the job: ${who}.`),
    ...about(
      stale,
      (who) =>
        `A fault that began after ${formatMinute(latest)} would not show on ${who}, for want of later runs.`,
    ),
  ];
  return { vouched, notes };
}
