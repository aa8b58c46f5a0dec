import type { Frame } from "../../network/counters/frame";
import { slotsOf } from "../../tuning/mapping/check";
import { tablesOf } from "../../tuning/traffic/job";
import { loadsFrame } from "../../tuning/traffic/loads-frame";
import { trafficName, type Setup, type Study } from "../../tuning/trials/study";
import type { TrialRow } from "../shared/trial-rows";

export const SETTING_TITLES: readonly string[] = [
  "Traffic",
  "Mapping",
  "Routing",
  "Ranks per node",
];
export const FIGURE_TITLES: readonly string[] = ["Busiest link", "Mean hops", "Hop-bytes"];

// The table is listed anew at every change, and a mapping may have millions of ranks.
const densities = new WeakMap<Uint32Array, number>();

/** `4`, or `1 (4 allowed)` for a mapping that fills no node to the limit. */
function densityText({ mapping: { nodeOf }, ranksPerNode }: Setup): string {
  const most = densities.get(nodeOf) ?? slotsOf(nodeOf).reduce((a, b) => Math.max(a, b), 0) + 1;
  densities.set(nodeOf, most);
  return most < ranksPerNode ? `${most} (${ranksPerNode} allowed)` : String(ranksPerNode);
}

export function studyRows(study: Study): TrialRow[] {
  return study.trials.map((trial, index) => ({
    settings: [
      trafficName(study.trafficOf(trial)),
      trial.mapping.name,
      trial.routing,
      densityText(trial),
    ],
    figures: [trial.maxLinkLoad, trial.meanHops, trial.hopBytes],
    baseline: study.baselineOf(index),
  }));
}

/** `Trial 2: halo 8×8, hilbert`, with any other setting that is not the first trial's. */
export function trialLabel(study: Study, index: number): string {
  const trial = study.trials[index];
  const [first] = study.trials;
  const settings = [
    trafficName(study.trafficOf(trial)),
    trial.mapping.name,
    (trial.routing !== first.routing || study.plan.routes) && `routing ${trial.routing}`,
    trial.ranksPerNode !== first.ranksPerNode && `${densityText(trial)} per node`,
  ];
  return `Trial ${index + 1}: ${settings.filter(Boolean).join(", ")}`;
}

export function trialFrame(study: Study, index: number): Frame {
  const job = study.jobOf(study.trials[index]);
  const notes = [job.traffic, tablesOf(job)].flatMap((input) => input?.warnings ?? []);
  return { ...loadsFrame(job.topology, study.loadsAt(index)), notes };
}
