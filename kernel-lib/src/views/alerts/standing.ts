import { sum } from "d3-array";
import { countOf, formatCount, formatDay, formatMinute } from "../../core/format";
import { barsAllClear, NOT_ALL_READ } from "../../core/table/bad-rows";
import { describeNodes } from "../../fleet/account/wording";
import type { Alert, Alerts, Coverage } from "../../fleet/alerts/alert";
import { describeSymptom } from "../../fleet/alerts/describe";
import { DEFAULT_CLUSTER } from "../../fleet/history/from-tables";
import type { Acknowledgements, Remembered } from "../../fleet/told/acknowledgements";
import type { Tone } from "./stored";

const METRICS_NAMED = 6;

export const openFaults = ({ open }: Pick<Alerts, "open">): Alert[] =>
  open.filter(({ severity }) => severity === "fault");

/** "Is anything wrong?", in a sentence. What was not judged must not pass for good news. */
export function standingOf(
  found: Alerts,
  known: Acknowledgements,
): { headline: string; tone: Tone } {
  const faults = openFaults(found);
  const notices = found.open.length - faults.length;
  const nodes = sum(found.clusters, (cluster) => cluster.nodes);
  const judged = sum(found.clusters, (cluster) => cluster.judged);
  const quiet = faults.filter(({ alert }) => known.acknowledged.has(alert)).length;
  const bad = new Set(
    faults.flatMap(({ cluster, nodes }) => nodes.map((node) => JSON.stringify([cluster, node]))),
  );

  const sentences = [
    faults.length > 0
      ? `${countOf(faults.length, "open fault")} on ${countOf(bad.size, "node")}` +
        (quiet > 0 ? `, ${formatCount(quiet)} acknowledged.` : ".")
      : judged > 0
        ? `No open fault on the ${countOf(judged, "node")} judged.`
        : "No node could be judged yet.",
    judged > 0 && judged < nodes && `${countOf(nodes - judged, "node")} could not be judged.`,
    found.notes.some(barsAllClear) && NOT_ALL_READ,
    describeRemembered(found, known),
    notices > 0 && `${countOf(notices, "notice")} of an improvement.`,
  ];
  const isWhole = judged > 0 && judged === nodes && notesOn(found, known).length === 0;
  return {
    headline: sentences.filter(Boolean).join(" "),
    tone: faults.length > quiet ? "bad" : isWhole && faults.length === 0 ? "good" : "unsure",
  };
}

function rememberedFaults({ clusters }: Alerts, { remembered }: Acknowledgements): Remembered[] {
  return remembered.filter(
    ({ severity, cluster }) =>
      severity === "fault" && clusters.some((one) => one.cluster === cluster),
  );
}

/** Empty if the state has no such fault. */
export function describeRemembered(found: Alerts, known: Acknowledgements): string {
  const { length } = rememberedFaults(found, known);
  return length > 0
    ? `The state has ${countOf(length, "open fault")} that these measurements do not show.`
    : "";
}

/** All that "no open fault" says nothing of, in sentences. */
export function notesOn(found: Alerts, known: Acknowledgements): string[] {
  const remembered = rememberedFaults(found, known).map(
    (one) =>
      `Only the state has fault ${one.alert} open on ${one.cluster}, ${describeNodes(one)}: ${describeSymptom(one)}.`,
  );
  return [...remembered, ...found.notes];
}

/** `dahu: 32 of 32 nodes judged on gflops, from 2019-11-21 to 2021-03-04 02:10 UTC.` */
export function describeCoverage({
  cluster,
  nodes,
  judged,
  metrics,
  first,
  latest,
}: Coverage): string {
  const rest = metrics.length - METRICS_NAMED;
  const names = metrics.slice(0, METRICS_NAMED).join(", ");
  return (
    (cluster === DEFAULT_CLUSTER ? "" : `${cluster}: `) +
    `${formatCount(judged)} of ${countOf(nodes, "node")} judged on ${names}` +
    `${rest > 0 ? ` and ${formatCount(rest)} more` : ""}, ` +
    `from ${formatDay(first.getTime())} to ${formatMinute(latest.getTime())}.`
  );
}
