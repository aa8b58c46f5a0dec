import type { History } from "../../kernel-lib/src";
import type { Incident } from "../../kernel-lib/src/fleet/incidents/incident";
import type { PlantedShift } from "./generated-fleet";

const DAY = 86_400_000;
const MOST_RUN_DAYS = 5;

/**
 * Matches raised shifts to known ones, one to one and nearest first: within 5 days with data, and
 * with a Jaccard index of 0.5 or more. "all" is the nodes with data on both sides.
 */
export function matchShifts(
  history: History,
  incidents: readonly Incident[],
  known: readonly PlantedShift[],
) {
  const days = [...new Set(history.time.map((time) => Math.floor(time / DAY)))];
  const runDay = (time: number) => days.filter((day) => day < Math.floor(time / DAY)).length;
  const raised = incidents.filter(({ kind }) => kind === "shift");
  const pairs = known.flatMap((truth) => {
    const across = history.series
      .filter(
        ({ start, end }) => history.time[start] < truth.time && history.time[end - 1] >= truth.time,
      )
      .map(({ node }) => node);
    const nodes = new Set(truth.nodes === "all" ? across : truth.nodes);
    return raised.flatMap((incident) => {
      const distance = Math.abs(runDay(incident.time.getTime()) - runDay(truth.time));
      const common = incident.nodes.filter((node) => nodes.has(node)).length;
      const jaccard = common / (nodes.size + incident.nodes.length - common);
      return distance <= MOST_RUN_DAYS && jaccard >= 0.5 ? [{ truth, incident, distance }] : [];
    });
  });
  const matches = new Map<PlantedShift, Incident>();
  for (const { truth, incident } of pairs.sort((a, b) => a.distance - b.distance)) {
    if (!matches.has(truth) && ![...matches.values()].includes(incident))
      matches.set(truth, incident);
  }
  return {
    matches,
    raised: raised.length,
    f1: (2 * matches.size) / (raised.length + known.length),
  };
}

/** The changelog's entries for a history of one cluster that fall within its data. */
export function loggedShifts({ changes, clusters: [cluster], time }: History): PlantedShift[] {
  const [first, last] = [
    time.reduce((a, b) => Math.min(a, b)),
    time.reduce((a, b) => Math.max(a, b)),
  ];
  return changes
    .filter(
      ({ clusters, time }) =>
        (clusters === "all" || clusters.includes(cluster)) && time > first && time <= last,
    )
    .map(({ time, nodes }) => ({ time, nodes: nodes === "all" ? nodes : [...nodes] }));
}

/** The (node, job) pairs flagged as transient, those in the outlier log, and how many are in both. */
export function matchTransients(
  { outliers, clusters: [cluster] }: History,
  incidents: readonly Incident[],
) {
  const flagged = new Set(
    incidents.flatMap(({ jobs }) => jobs.map(({ node, jobid }) => `${node} ${jobid}`)),
  );
  const logged = outliers
    .filter(({ clusters }) => clusters.includes(cluster))
    .flatMap(({ nodes, jobid }) => [...nodes].map((node) => `${node} ${jobid}`));
  return {
    flagged: flagged.size,
    logged: logged.length,
    found: logged.filter((pair) => flagged.has(pair)).length,
  };
}
