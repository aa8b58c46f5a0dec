import { sum } from "d3-array";
import { countOf, formatCount } from "../core/format";
import { countNodes, type ClusterStatus } from "./status";

export type Tone = "bad" | "unsure" | "good";

/** "Is anything wrong?", in a sentence. What was not judged must not pass for good news. */
export function answerFor(clusters: readonly ClusterStatus[]): { text: string; tone: Tone } {
  const abnormal = countNodes(clusters.flatMap(({ alarms }) => alarms.map(({ row }) => row)));
  const silentNodes = clusters.flatMap(({ silent }) => silent).length;
  const silentClusters = clusters.filter(({ isSilent }) => isSilent).length;
  const metrics = clusters.flatMap(({ metrics }) => metrics);
  const unscored = sum(metrics, (one) => one.unscored);
  const reporting = sum(metrics, (one) => one.reporting);

  const sentences = [
    unscored === reporting && "The latest run cannot be judged yet.",
    unscored < reporting && `${subject(abnormal, "node", "is", "are")} abnormal in the latest run.`,
    silentNodes > 0 && `${subject(silentNodes, "node", "has", "have")} gone silent.`,
    silentClusters > 0 && `${subject(silentClusters, "cluster", "has", "have")} gone silent.`,
    unscored > 0 &&
      unscored < reporting &&
      `No verdict yet on ${formatCount(unscored)} of ${formatCount(reporting)} measurements.`,
  ];
  const doubt = silentNodes + silentClusters + unscored > 0 ? "unsure" : "good";
  return { text: sentences.filter(Boolean).join(" "), tone: abnormal > 0 ? "bad" : doubt };
}

function subject(count: number, noun: string, singular: string, plural: string): string {
  if (count === 0) return `No ${noun} ${singular}`;
  return `${countOf(count, noun)} ${count === 1 ? singular : plural}`;
}
