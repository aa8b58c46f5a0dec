import type { CableFinding } from "../../network/health/finding";
import type { CableEnds } from "../../network/topology/cable-ends";

/** A job as the scheduler knows it. */
export interface ScheduledJob {
  /** Such as "4711" or "4711_3". Empty for a job that is known only by its nodes. */
  readonly id: string;
  /** The id that a task of an array, or a component, has for itself. */
  readonly rawId?: string;
  readonly nodes: readonly string[];
  readonly name?: string;
  readonly user?: string;
  /** Such as "RUNNING" or "TIMEOUT". */
  readonly state?: string;
  /** Absent if it is not known. */
  readonly start?: Date;
  /** Absent while it runs. */
  readonly end?: Date;
  /** Its times were saved with no zone, and none was given, so they are read as UTC. */
  readonly zoneAssumed?: boolean;
  readonly synthetic?: boolean;
}

interface Suspicion {
  /** A fault was found in the job's way. A notice may have slowed it. */
  readonly severity: "fault" | "notice";
  /** Why it is a suspect, in sentences. */
  readonly evidence: readonly string[];
  /** What to try, in sentences. */
  readonly remedy: string;
  /** Whether it rests on modelled paths, for want of the real routes. */
  readonly modelled: boolean;
}

export interface NodeSuspect extends Suspicion {
  readonly kind: "node";
  readonly node: string;
  /** Whether its fault is one of the whole cluster, which no other node would be free of. */
  readonly wholeCluster: boolean;
}

export interface LinkSuspect extends Suspicion {
  readonly kind: "link";
  readonly ends: CableEnds;
  /** The link on which `ends[0]` sends, as an index into the topology; null if the cable is gone. */
  readonly link: number | null;
  readonly findings: readonly CableFinding[];
}

export interface NeighbourSuspect extends Suspicion {
  readonly kind: "neighbour";
  /** Its id. */
  readonly job: string;
  readonly name?: string;
  readonly user?: string;
  readonly nodes: readonly string[];
}

export type Suspect = NodeSuspect | LinkSuspect | NeighbourSuspect;

export interface JobDiagnosis {
  readonly job: ScheduledJob;
  /** The answer, in a sentence or two. */
  readonly summary: string;
  /** The worst first. */
  readonly suspects: readonly Suspect[];
  /** A hostlist for `sbatch --exclude`; empty if leaving out nodes would not help. */
  readonly exclude: string;
  /** What was looked at, as phrases such as "the alerts of 8 nodes". */
  readonly checked: readonly string[];
  /** Whether any node or cable could be checked. If not, the lack of a fault says nothing. */
  readonly judged: boolean;
  /** What could not be checked and what is modelled, in sentences. */
  readonly notes: readonly string[];
  readonly synthetic: boolean;
}
