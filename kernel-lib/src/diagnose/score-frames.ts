import { checkArgument } from "../core/arguments";
import { FleetlensError, quote } from "../core/error";
import { countOf, formatDay } from "../core/format";
import { aResult, type Result } from "../fleet/detect/detect";
import { chosenSeries, findMetric } from "../fleet/history/history";
import type { Counter, Frame } from "../network/counters/frame";
import { aTopology, type Topology } from "../network/topology/topology";
import { findMeasured, keyOf, type MeasuredNode } from "./match-nodes";

const NODES_NAMED = 6;

interface Day {
  time: number;
  readonly scores: Float64Array;
  /** By metric. */
  readonly measured: readonly Float64Array[];
}

/**
 * A frame for each day with a job. A node's `score` is the most extreme of its CPUs' that day, and
 * the other counters are the measurement that gave it.
 *
 * @example
 * await show(network(topology, scoreFrames(topology, detect(history, { metric: "temperature" }))));
 */
export function scoreFrames(topology: Topology, result: Result): Frame[] {
  checkArgument("scoreFrames", topology, aTopology);
  checkArgument("scoreFrames", result, aResult);
  const { history, settings } = result;
  const metrics = settings.metrics.map((name) => findMetric(history, name));
  const { nodesOf, notes } = matchNodes(topology, chosenSeries(history, settings));
  const blank = (): Float64Array => new Float64Array(topology.nodes.length).fill(NaN);

  const days = new Map<string, Day>();
  for (const row of result) {
    const nodes = nodesOf.get(keyOf(row)) ?? [];
    if (nodes.length === 0) continue;
    const time = row.time.getTime();
    const day = days.get(formatDay(time)) ?? {
      time,
      scores: blank(),
      measured: metrics.map(blank),
    };
    days.set(formatDay(time), day);
    day.time = Math.min(day.time, time);
    for (const node of nodes) {
      if (Math.abs(row.score ?? 0) <= Math.abs(day.scores[node])) continue;
      day.scores[node] = row.score ?? NaN;
      metrics.forEach(({ name }, index) => (day.measured[index][node] = row.measured[name]));
    }
  }

  const limit = -Math.log1p(-settings.confidence);
  return [...days.values()]
    .sort((a, b) => a.time - b.time)
    .map(({ time, scores, measured }) => ({
      time,
      counters: [
        { name: "score", unit: "", limit, nodes: { values: scores } },
        ...metrics.map(({ name, unit }, index): Counter => ({
          name: name === "score" ? "measured score" : name,
          unit,
          nodes: { values: measured[index] },
        })),
      ],
      ...(history.synthetic && { synthetic: true }),
      ...(notes.length > 0 && { notes }),
    }));
}

/** Finds the measured nodes in a topology, with a note on those that it lacks. */
export function matchNodes(
  topology: Topology,
  series: readonly MeasuredNode[],
): { nodesOf: Map<string, readonly number[]>; notes: string[] } {
  const nodesOf = findMeasured(topology, series);
  const measured = [...new Map(series.map((one) => [keyOf(one), one])).values()];
  const unmatched = measured.filter((one) => nodesOf.get(keyOf(one))?.length === 0);
  if (unmatched.length === 0) return { nodesOf, notes: [] };
  const names = unmatched
    .slice(0, NODES_NAMED)
    .map(({ cluster, node }) => quote(`${cluster} ${node}`));
  const listed = `${names.join(", ")}${unmatched.length > NODES_NAMED ? ", …" : ""}`;
  if (unmatched.length < measured.length) {
    return {
      nodesOf,
      notes: [`The topology lacks ${countOf(unmatched.length, "measured node")}: ${listed}.`],
    };
  }
  const example = topology.nodes.find(({ kind }) => kind === "host");
  throw new FleetlensError(
    `No measured node (${listed}) is in the topology ${quote(topology.name)}` +
      `${example ? `, whose hosts have names like ${quote(example.host ?? example.name)}` : ""}. ` +
      "Give detect one cluster, and use that cluster's topology.",
  );
}
