import { compareNaturally } from "../../core/names";
import { median } from "../../core/stats/quantile";
import type { History } from "../history/history";
import { explanationOf } from "./explained";
import type { Fit, NodeFit } from "./fit";
import { norm } from "./groups";
import type { Incident, IncidentKind, MetricChange } from "./incident";
import { take } from "./robust";
import { LONGEST_TRANSIENT, SIDE } from "./thresholds";
import { valuesAt } from "./timetable";

/** One node's part in an event, by its visits. */
export interface Part {
  readonly node: NodeFit;
  /** The visits that give the level before: from `from` up to `at`, not including it. */
  readonly from: number;
  /** The visits that show the event: from `at` up to `to`, not including it. */
  readonly at: number;
  readonly to: number;
  /** By channel, in units of its noise. */
  readonly sizes: readonly number[];
}

/** An incident, before it is put in the user's terms. */
export interface Event {
  readonly kind: IncidentKind;
  readonly parts: readonly Part[];
  readonly evidence: number;
  readonly wholeCluster: boolean;
}

/** How many nodes were measured both before and after the start of a run. */
export function nodesAcross(nodes: readonly NodeFit[], run: number): NodeFit[] {
  return nodes.filter(
    ({ visits }) => visits.run[0] < run && visits.run[visits.run.length - 1] >= run,
  );
}

/** A CPU or a metric is named when it moved by this share of the one that moved most. */
const SHARE_NAMED = { cpu: 0.4, metric: 0.5 };
/** Or, for a metric, by this many times the noise. */
const ALWAYS_NAMED = 2;

/** Puts an event in the user's terms: dates, names and units. */
export function incidentOf(history: History, fit: Fit, event: Event): Incident {
  const { kind, evidence, wholeCluster } = event;
  const parts = [...event.parts].sort((a, b) =>
    compareNaturally(a.node.visits.name, b.node.visits.name),
  );
  const cpus = parts.flatMap((part) =>
    cpusOf(part, fit, wholeCluster).map((cpu) => ({ part, cpu })),
  );
  const metrics = metricChanges(fit, cpus);
  const { time, lastNormal } = datesOf(parts);
  const { cluster } = parts[0].node.visits.series[0];
  const nodes = [...new Set(parts.map(({ node }) => node.visits.name))];
  const shown = median(parts.map(({ at, to }) => to - at));
  const lasts = parts.some(({ node, to }) => to === node.visits.time.length);
  const isTransient = kind === "transient";
  const end = parts.reduce(
    (last, { node, to }) => Math.max(last, node.visits.time[to - 1]),
    -Infinity,
  );
  const incident: Incident = {
    id: [kind, cluster, new Date(time).toISOString(), nodes[0], nodes.length].join(" "),
    kind,
    cluster,
    time: new Date(time),
    lastNormal: lastNormal === -Infinity ? null : new Date(lastNormal),
    end: isTransient ? new Date(end) : null,
    nodes,
    cpus: cpus.map(({ part, cpu }) => ({
      node: part.node.visits.name,
      cpu: part.node.visits.series[cpu].cpu,
    })),
    wholeCluster,
    jobs: (isTransient ? parts : []).flatMap(({ node: { visits }, at, to }) =>
      Array.from(visits.job.subarray(at, to), (job) => ({
        node: visits.name,
        jobid: history.jobids[job],
      })),
    ),
    metrics,
    evidence,
    // The logarithm, or a metric with next to no noise would outrank everything.
    impact: Math.log1p(norm(metrics.map(({ sigmas }) => sigmas))) * Math.sqrt(cpus.length * shown),
    provisional: lasts && shown <= LONGEST_TRANSIENT,
    explainedBy: null,
  };
  return { ...incident, explainedBy: explanationOf(history, incident, fit.timetable.runStarts) };
}

function cpusOf(
  { node, sizes }: Part,
  { metrics: { length } }: Fit,
  wholeCluster: boolean,
): number[] {
  const moves = node.visits.series.map((_, cpu) =>
    norm(sizes.slice(cpu * length, (cpu + 1) * length)),
  );
  const least = wholeCluster ? 0 : SHARE_NAMED.cpu * Math.max(...moves);
  return [...moves.keys()].filter((cpu) => moves[cpu] >= least);
}

/** The first measurement of the usual first run, since a node's own step may be dated a little off. */
function datesOf(parts: readonly Part[]): { time: number; lastNormal: number } {
  const runs = parts.map(({ node, at }) => node.visits.run[at]).sort((a, b) => a - b);
  const run = runs[(runs.length - 1) >> 1];
  let time = Infinity;
  for (const { node, at } of parts)
    if (node.visits.run[at] === run) time = Math.min(time, node.visits.time[at]);
  const lastNormal = parts.reduce((last, { node, at }) => {
    const previous = at > 0 ? node.visits.time[at - 1] : -Infinity;
    return previous < time ? Math.max(last, previous) : last;
  }, -Infinity);
  return { time, lastNormal };
}

function metricChanges(fit: Fit, cpus: readonly { part: Part; cpu: number }[]): MetricChange[] {
  const all = fit.metrics.flatMap(({ name, unit, values: column }, metric): MetricChange[] => {
    const levels = cpus.map(({ part: { node, from, at, to }, cpu }) => {
      const values = valuesAt(node.visits.rows[cpu], column);
      // A transient in the very first job is compared with what follows it.
      const usual =
        at > 0 ? take(values, at - 1, from - 1, SIDE) : take(values, to, values.length, SIDE);
      return [median(usual), median(take(values, at, to, SIDE))];
    });
    const before = median(levels.map(([level]) => level));
    const change = median(levels.map(([level, after]) => after - level));
    if (Number.isNaN(change)) return [];
    const percent = before === 0 ? null : (100 * change) / Math.abs(before);
    return [
      {
        name,
        unit,
        before,
        after: before + change,
        change,
        percent,
        sigmas: change / fit.noise[metric],
      },
    ];
  });
  all.sort((a, b) => Math.abs(b.sigmas) - Math.abs(a.sigmas));
  return all.filter(
    ({ sigmas }) =>
      Math.abs(sigmas) >= Math.min(SHARE_NAMED.metric * Math.abs(all[0].sigmas), ALWAYS_NAMED),
  );
}
