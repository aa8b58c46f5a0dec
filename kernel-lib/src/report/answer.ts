import { groups, sum } from "d3-array";
import { countOf, formatCount } from "../core/format";
import { compareNaturally } from "../core/names";
import { barsAllClear, NOT_ALL_READ } from "../core/table/bad-rows";
import { describeNodes } from "../fleet/account/wording";
import type { Alert, Alerts } from "../fleet/alerts/alert";
import { describeRemembered, openFaults, standingOf } from "../views/alerts/standing";
import type { Tone } from "../views/alerts/stored";
import type { Address } from "../views/shared/report-page";
import { addressOf } from "./alert-table";
import type { Report } from "./pages";
import { countNodes, type ClusterStatus } from "./status";

/** Words, which may lead to a place in the report. */
export type Phrase = string | { readonly text: string; readonly to: Address & { cluster: string } };

export interface Answer {
  /** The sentence on open faults. Empty if there is none. */
  readonly faults: readonly Phrase[];
  /** What the test says of the latest run, and what was not judged. */
  readonly rest: string;
  /** The nodes that `rest` counts and no fault names, by what is the matter. */
  readonly named: readonly (readonly Phrase[])[];
  /** What was not read, or else the note of the alerts that alone makes the banner amber. May be empty. */
  readonly caveat: string;
  readonly tone: Tone;
}

const MOST_NAMED = 6;

export function plainText({ faults, rest }: Answer): string {
  const words = faults.map((phrase) => (typeof phrase === "string" ? phrase : phrase.text));
  return [words.join(""), rest].filter(Boolean).join(" ");
}

/** "Is anything wrong?", in a few sentences. What was not judged must not pass for good news. */
export function answerFor(
  clusters: readonly ClusterStatus[],
  found: Alerts,
  known: Report["acknowledgements"],
): Answer {
  const faults = openFaults(found);
  const faulty = new Set(
    faults.flatMap(({ cluster, nodes }) => nodes.map((node) => keyOf({ cluster, node }))),
  );
  const isUnnamed = (one: { cluster: string; node: string }): boolean => !faulty.has(keyOf(one));
  const alarms = clusters
    .flatMap(({ alarms }) => alarms)
    .map(({ row: { cluster, node }, metric }) => ({ cluster, metric: metric.name, node }));
  const metrics = clusters.flatMap(({ metrics }) => metrics);
  const doubts = metrics
    .flatMap(({ doubts, metric }) =>
      doubts.map(({ cluster, node }) => ({ cluster, metric: metric.name, node })),
    )
    .filter(isUnnamed);
  const silent = clusters
    .flatMap(({ silent }) => silent)
    .map(({ cluster, node }) => ({ cluster, node }));
  const abnormal = countNodes(alarms);
  const silentClusters = clusters.filter(({ isSilent }) => isSilent).length;
  const unscored = sum(metrics, (one) => one.unscored);
  const reporting = sum(metrics, (one) => one.reporting);
  const unjudged = sum(found.clusters, ({ nodes, judged }) => nodes - judged);
  const unread = found.notes.find(barsAllClear);

  const sentences = [
    describeRemembered(found, known),
    unscored === reporting &&
      (faults.length > 0
        ? "No node can be tested against its own past yet."
        : "The latest run cannot be judged yet."),
    // The test forgets a node that stays bad, so its "no node" is not said beside a fault or a doubt.
    unscored < reporting &&
      (abnormal > 0 || (faults.length + doubts.length === 0 && !unread)) &&
      `${subject(abnormal, "node", "is", "are")} abnormal in the latest run.`,
    doubts.length > 0 && `The test cannot vouch for ${countOf(countNodes(doubts), "node")}.`,
    silent.length > 0 && `${subject(silent.length, "node", "has", "have")} gone silent.`,
    silentClusters > 0 && `${subject(silentClusters, "cluster", "has", "have")} gone silent.`,
    unscored > 0 &&
      unscored < reporting &&
      `No verdict yet on ${formatCount(unscored)} of ${formatCount(reporting)} measurements.`,
    unscored === 0 && unjudged > 0 && `Alerts could not judge ${countOf(unjudged, "node")}.`,
    unread && NOT_ALL_READ,
  ];
  const namesCluster = clusters.length > 1;
  const lists = { Abnormal: alarms, "In doubt": doubts, Silent: silent };
  const { tone } = standingOf(found, known);
  const isDoubtful = doubts.length + silent.length + silentClusters + unscored > 0;
  const note = unread ?? (faults.length + abnormal === 0 && !isDoubtful && found.notes.at(0));
  return {
    faults: faultSentence(
      faults,
      faults.filter(({ alert }) => known.acknowledged.has(alert)).length,
      namesCluster,
    ),
    rest: sentences.filter(Boolean).join(" "),
    named: Object.entries(lists).flatMap(([matter, places]) => {
      const nodes = groups(places.filter(isUnnamed), keyOf)
        .sort(([a], [b]) => compareNaturally(a, b))
        .map(([, [to]]) => ({
          text: namesCluster ? `${to.cluster} ${to.node}` : `node ${to.node}`,
          to,
        }));
      const heading = places.every(isUnnamed) ? matter : `${matter}, with no open fault`;
      return nodes.length > 0 ? [[`${heading}: `, ...listed(nodes, ", ")]] : [];
    }),
    caveat: note ? note + (found.notes.length > 1 ? " More notes are under Open alerts." : "") : "",
    tone: alarms.some(isUnnamed) ? "bad" : tone === "good" && isDoubtful ? "unsure" : tone,
  };
}

/** `2 open faults: node 3; nodes 13–16.` */
function faultSentence(faults: readonly Alert[], quiet: number, namesCluster: boolean): Phrase[] {
  if (faults.length === 0) return [];
  const names = faults.map((alert) => ({
    text: (namesCluster ? `${alert.cluster}, ` : "") + describeNodes(alert),
    to: addressOf(alert),
  }));
  const aside = quiet > 0 ? ` (${formatCount(quiet)} acknowledged)` : "";
  return [`${countOf(faults.length, "open fault")}${aside}: `, ...listed(names, "; ")];
}

function listed(phrases: readonly Phrase[], separator: string): Phrase[] {
  const rest = phrases.length - MOST_NAMED;
  return [
    ...phrases
      .slice(0, MOST_NAMED)
      .flatMap((phrase, index) => (index > 0 ? [separator, phrase] : [phrase])),
    rest > 0 ? `${separator}and ${formatCount(rest)} more.` : ".",
  ];
}

const keyOf = ({ cluster, node }: { cluster: string; node: string }): string =>
  JSON.stringify([cluster, node]);

function subject(count: number, noun: string, singular: string, plural: string): string {
  if (count === 0) return `No ${noun} ${singular}`;
  return `${countOf(count, noun)} ${count === 1 ? singular : plural}`;
}
