import type { Acknowledgement, Outboxes } from "../../core/telling/news";
import type { Circumstances } from "../account/circumstances";
import type { Alert, AlertEvent } from "../alerts/alert";

/** An event, under the id by which its alert was first told. */
export interface ToldEvent extends Omit<AlertEvent, "cause"> {
  /** "withdrawn" is no recovery: the same measurements, or more, no longer give the alert. */
  readonly cause?: "recovered" | "accepted" | "withdrawn";
  /** When it is told again, the reason of the acknowledgement that has ended. */
  readonly reminder?: string;
}

/** One stay of one node in an alert. */
export interface Member {
  readonly node: string;
  /** Each with the level that it should return to. A silent node has none. */
  metrics: readonly { readonly name: string; readonly expected: number | null }[];
  since: Date;
  /** The node's last measurement that is known to belong to this stay. */
  seen: Date;
  resolved: Date | null;
  told: boolean;
  acknowledged: Acknowledgement | null;
}

/** What a later run may find otherwise. */
export type Details = Pick<Alert, "kind" | "wholeCluster" | "metrics" | "reason" | "place"> &
  Circumstances;

export interface ToldAlert
  extends Details, Pick<Alert, "alert" | "severity" | "cluster" | "since" | "opened"> {
  synthetic: boolean;
  /** What the last run that found it had read: the nodes, and its metrics' values before some time. */
  basis: { readonly before: Date; readonly values: number; readonly nodes: number } | null;
  /** Whether it has been said that a run read too little to judge it. */
  doubted: boolean;
  members: Member[];
}

export interface KnownCluster {
  readonly cluster: string;
  /** The first and the last measurement that any run has read. */
  first: Date;
  latest: Date;
  overdue: boolean;
  /** `from` is the cluster's last measurement when the metric was first read. */
  readonly metrics: { readonly name: string; readonly from: Date }[];
}

/** What has been told. A run changes it in place, under a lock. */
export interface AlertState {
  /** The `until` of the last run, if that lay in the past. */
  replayedTo: Date | null;
  readonly clusters: KnownCluster[];
  readonly alerts: ToldAlert[];
  readonly outlets: Outboxes<ToldEvent>;
}

export function emptyState(): AlertState {
  return { replayedTo: null, clusters: [], alerts: [], outlets: {} };
}

export const openMembers = ({ members }: ToldAlert): Member[] =>
  members.filter(({ resolved }) => resolved === null);
