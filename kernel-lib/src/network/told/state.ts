import type { Acknowledgement, Outboxes } from "../../core/telling/news";
import type { CableFinding } from "../health/finding";

/** What is kept of a finding. Its link means nothing in another topology. */
export type Trouble = Omit<CableFinding, "link" | "during">;

/** Why a finding stays open although a run did not find it. */
export const HOLDS = ["absent", "quiet", "unchecked", "gone", "no-faster"] as const;
export type Hold = (typeof HOLDS)[number];

export const ENDINGS = ["mended", "accepted", "settled"] as const;
/** A moved cable has "settled" when the earlier file and the present one agree on it. */
export type Ending = (typeof ENDINGS)[number];

export interface CableEvent extends Trouble {
  /** The id of its finding. */
  readonly alert: string;
  readonly time: Date;
  /** A notice that becomes a fault is opened again. */
  readonly type: "opened" | "resolved";
  readonly cause?: Ending;
  /** When it is told again, the reason of the acknowledgement that has ended. */
  readonly reminder?: string;
}

/** How long a cable's counters have stood still, in milliseconds. */
export interface Calm {
  /** When they were last seen to grow. */
  readonly since: Date;
  /** How much of the time from then to `until` lay between two readings. */
  readonly watched: number;
  readonly until: Date;
  /** The longest calm after which they grew again. */
  readonly longest: number;
}

/** One kind of trouble on one cable. If it comes back soon after its end, it keeps its id. */
export interface ToldFinding {
  readonly alert: string;
  /** The fabric's name when it opened, since Alertmanager's labels may not change. */
  readonly fabric: string;
  trouble: Trouble;
  since: Date;
  /** The ports of the other cables between its two nodes, none of which can stand in for it. */
  beside: readonly string[];
  /** What the cable could carry when it was last found. */
  bytesPerSecond: number | null;
  calm: Calm;
  hold: Hold | null;
  /** The holds that have been news. */
  doubted: readonly Hold[];
  ended: { readonly time: Date; readonly cause: Ending } | null;
  /** Whether the outlets take it to be open. */
  told: boolean;
  acknowledged: Acknowledgement | null;
  /** The reason, if the cable is meant to be as it is. */
  accepted: string | null;
}

/** What has been told of a fabric. A run changes it in place, under a lock. */
export interface FabricState {
  lastRun: {
    readonly time: Date;
    readonly fabric: string;
    /** The ids by which the fabric is told from another. */
    readonly switches: readonly string[];
    /** The time that its scan states, and the first run that was given that scan. */
    readonly scan: { readonly time: string; readonly since: Date } | null;
    /** What that run could not see, by names that stay the same while it lasts. */
    readonly lapses: readonly string[];
  } | null;
  findings: ToldFinding[];
  readonly outlets: Outboxes<CableEvent>;
}

export const emptyState = (): FabricState => ({ lastRun: null, findings: [], outlets: {} });

export const isOpen = ({ ended, accepted }: ToldFinding): boolean => !ended && accepted === null;
