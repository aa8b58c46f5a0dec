import { sum } from "d3-array";
import { countOf, formatCount, formatDay, formatMinute } from "../../core/format";
import type { Alert, Alerts, Coverage } from "../../fleet/alerts/alert";
import { DEFAULT_CLUSTER } from "../../fleet/history/from-tables";
import type { Tone } from "./stored";

const METRICS_NAMED = 6;

export const openFaults = ({ open }: Pick<Alerts, "open">): Alert[] =>
  open.filter(({ severity }) => severity === "fault");

/** "Is anything wrong?", in a sentence. What was not judged must not pass for good news. */
export function standingOf(
  found: Alerts,
  acknowledged: ReadonlyMap<string, unknown>,
): { headline: string; tone: Tone } {
  const faults = openFaults(found);
  const notices = found.open.length - faults.length;
  const nodes = sum(found.clusters, (cluster) => cluster.nodes);
  const judged = sum(found.clusters, (cluster) => cluster.judged);
  const quiet = faults.filter(({ alert }) => acknowledged.has(alert)).length;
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
    notices > 0 && `${countOf(notices, "notice")} of an improvement.`,
  ];
  const isWhole = judged > 0 && judged === nodes && found.notes.length === 0;
  return {
    headline: sentences.filter(Boolean).join(" "),
    tone: faults.length > quiet ? "bad" : isWhole && faults.length === 0 ? "good" : "unsure",
  };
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
