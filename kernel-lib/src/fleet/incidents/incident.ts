import { objectWith } from "../../core/arguments";
import { isRecord, rule, type Rule } from "../../core/options";

/** A "shift" lasted. A "transient" went back to the old level. */
export type IncidentKind = "shift" | "transient";

export interface MetricChange {
  readonly name: string;
  readonly unit: string;
  /** The typical level of the incident's CPUs before it, and after or during it. */
  readonly before: number;
  readonly after: number;
  /** In the metric's unit. */
  readonly change: number;
  /** Of the level before; null when that is zero. */
  readonly percent: number | null;
  /** The change, in standard deviations of one measurement's noise. */
  readonly sigmas: number;
}

/** Something that happened at one time to some nodes of one cluster. */
export interface Incident {
  /** The same from run to run, for as long as its kind, time and nodes are. */
  readonly id: string;
  readonly kind: IncidentKind;
  readonly cluster: string;
  /** The first measurement that shows it. */
  readonly time: Date;
  /** The last measurement that does not: it happened between the two. */
  readonly lastNormal: Date | null;
  /** For a transient, the last measurement that shows it. */
  readonly end: Date | null;
  /** In natural order. */
  readonly nodes: readonly string[];
  readonly cpus: readonly { readonly node: string; readonly cpu: string }[];
  /** Whether it took in every node that was measured around that time. */
  readonly wholeCluster: boolean;
  /** For a transient, each node's jobs that show it. */
  readonly jobs: readonly { readonly node: string; readonly jobid: string }[];
  /** The metrics that moved, the clearest first. */
  readonly metrics: readonly MetricChange[];
  /** The strength of the evidence, in standard errors. */
  readonly evidence: number;
  /** What incidents are ranked by: size, over the CPUs and the time that it affects. */
  readonly impact: number;
  /** Too recent to tell a shift from a transient. */
  readonly provisional: boolean;
  /** The description of the log entry that explains it; null if it is open. */
  readonly explainedBy: string | null;
}

/** A CPU that is always unlike its peers, which no test against its own past can see. */
export interface OddOne {
  readonly cluster: string;
  readonly node: string;
  readonly cpu: string;
  readonly metric: string;
  readonly unit: string;
  readonly level: number;
  readonly peerLevel: number;
  /** The difference, in standard deviations among the peers. */
  readonly sigmas: number;
}

export interface Findings {
  /** The greatest impact first. */
  readonly incidents: readonly Incident[];
  readonly oddOnes: readonly OddOne[];
  readonly synthetic: boolean;
}

export const anIncident: Rule = objectWith(
  "an incident, such as one of findIncidents(history).incidents",
  "cluster",
  "nodes",
  "time",
);

export const someIncidents: Rule = rule(
  "what findIncidents(history) gives, or an array of its incidents",
  (found) =>
    Array.isArray(found)
      ? found.every(anIncident.accepts)
      : isRecord(found) && Array.isArray(found.incidents),
);
