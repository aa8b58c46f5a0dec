import { bisectLeft, group, least, max } from "d3-array";
import { chosenSeries, inScope, type Change, type History } from "../history/history";
import { describeChanges } from "./describe";
import type { Incident } from "./incident";
import { DATE_SLACK, SIDE } from "./thresholds";
import { timetableOf } from "./timetable";

/** An incident that was set aside. It is stored as a change is, with the incident's sort as its type. */
export type Dismissal = Change;

/** By how many runs later measurements may move the start of each sort of incident. */
const SLACK = { transient: 1, shift: DATE_SLACK, drift: SIDE, noise: SIDE };

/** With no description, it says what moved. */
export function dismissalOf(incident: Incident, description = ""): Dismissal {
  return {
    time: incident.time.getTime(),
    clusters: [incident.cluster],
    nodes: incident.wholeCluster ? "all" : incident.nodes,
    type: sortOf(incident),
    description: description || describeChanges(incident),
  };
}

/**
 * The dismissals of each incident that has any, by its id. A growing history moves an incident's date
 * and nodes, and so its id. A dismissal therefore goes to the one incident that is most like it.
 */
export function matchDismissals(
  history: History,
  incidents: readonly Incident[],
  dismissals: readonly Dismissal[],
): Map<string, Dismissal[]> {
  const matched = new Map<string, Dismissal[]>();
  for (const [cluster, candidates] of group(incidents, (one) => one.cluster)) {
    const own = dismissals.filter(({ clusters }) => inScope(clusters, cluster));
    if (own.length === 0) continue;
    const series = chosenSeries(history, { cluster });
    const nodeCount = new Set(series.map(({ node }) => node)).size;
    const { runStarts } = timetableOf(history, series);
    const latest = max(series, ({ end }) => history.time[end - 1]) ?? Infinity;
    for (const dismissal of own) {
      // One from outside the measurements is of an incident that they do not hold.
      if (dismissal.time < runStarts[0] || dismissal.time > latest) continue;
      const run = bisectLeft(runStarts, dismissal.time);
      const alike = candidates.filter(
        (one) =>
          Math.abs(bisectLeft(runStarts, one.time.getTime()) - run) <= SLACK[sortOf(one)] &&
          fitsSort(dismissal, one) &&
          sharedNodes(dismissal, one, nodeCount) > 1 / 2,
      );
      const best = least(alike, (a, b) => {
        const gap = ({ time }: Incident): number => Math.abs(time.getTime() - dismissal.time);
        const isOther = (one: Incident): number => Number(sortOf(one) !== dismissal.type);
        const shared = (one: Incident): number => sharedNodes(dismissal, one, nodeCount);
        return gap(a) - gap(b) || isOther(a) - isOther(b) || shared(b) - shared(a);
      });
      if (best) matched.set(best.id, [...(matched.get(best.id) ?? []), dismissal]);
    }
  }
  return matched;
}

function sortOf({ kind, pattern }: Incident): keyof typeof SLACK {
  return pattern === "drift" || pattern === "noise" ? pattern : kind;
}

/** A shift may turn out to have passed. A transient that turns out to last is news again. */
function fitsSort({ type }: Dismissal, incident: Incident): boolean {
  const given = type.toLowerCase();
  const sort = sortOf(incident);
  return given === "" || given === sort || (given === "shift" && sort === "transient");
}

/** The share of an incident's nodes that are named. "all" says nothing of an incident on a few. */
function sharedNodes({ nodes }: Dismissal, incident: Incident, nodeCount: number): number {
  if (nodes === "all") return incident.wholeCluster ? 1 : incident.nodes.length / nodeCount;
  const named = new Set(nodes);
  return incident.nodes.filter((node) => named.has(node)).length / incident.nodes.length;
}
