import { sort } from "d3-array";
import { objectWith } from "../../core/arguments";
import type { Rule } from "../../core/options";
import type { Acknowledgement } from "../../core/telling/news";
import { circumstancesOf } from "../account/circumstances";
import type { Alert, Coverage } from "../alerts/alert";
import { isQuiet, nodesOf, sharedAcknowledgement } from "./acknowledgements";
import type { Reconciled } from "./reconcile";
import { openMembers, type Member, type ToldAlert, type ToldEvent } from "./state";

/** An open alert, under the id by which it was told. */
export interface OpenAlert extends Alert {
  /** Set if all of its nodes are acknowledged. */
  readonly acknowledged: Acknowledgement | null;
  readonly acknowledgedNodes: readonly string[];
  /** The nodes that stay in it only because this run read too little to judge them. */
  readonly unconfirmed: readonly string[];
  /** The id of the alert that it has turned out to be a part of. */
  readonly partOf: string | null;
}

export interface ClusterStanding extends Coverage {
  /** Whether the next measurement is late, by the cluster's own cadence. */
  readonly overdue: boolean;
}

/** How things stand after a run. Every outlet is written from this alone. */
export interface Standing {
  /** With a state, only the news. */
  readonly events: readonly ToldEvent[];
  /** Faults before notices, and the newest first. */
  readonly open: readonly OpenAlert[];
  readonly clusters: readonly ClusterStanding[];
  /** What could not be judged, in sentences. */
  readonly notes: readonly string[];
  /** What is news beside the events: a new or overdue cluster, or an alert unjudged or reopened. */
  readonly newNotes: readonly string[];
  readonly synthetic: boolean;
  /** The time of the run, or its `until` if that lies in the past. */
  readonly now: Date;
}

export const aStanding: Rule = objectWith(
  "what await tellAlerts(history) gives",
  "open",
  "newNotes",
);

export function withoutState(alert: Alert): OpenAlert {
  return { ...alert, acknowledged: null, acknowledgedNodes: [], unconfirmed: [], partOf: null };
}

type Sources = Pick<Reconciled, "confirmed" | "homes">;

const NO_RUN: Sources = { confirmed: new Map(), homes: new Map() };

export function openAlerts(
  alerts: readonly ToldAlert[],
  now: Date,
  { confirmed, homes }: Sources = NO_RUN,
): OpenAlert[] {
  const open = alerts.flatMap((told): OpenAlert[] => {
    const members = openMembers(told);
    if (members.length === 0) return [];
    const nodesWhere = (holds: (member: Member) => boolean): string[] =>
      nodesOf(members.filter(holds));
    const sources = [...new Set(members.flatMap((member) => confirmed.get(member) ?? []))];
    const own = sources.filter((source) => homes.get(source) === told);
    const silent = new Set(sources.flatMap((source) => source.silent));
    const { alert, severity, kind, cluster, wholeCluster, since, opened } = told;
    const { metrics, reason, place } = told;
    return [
      {
        ...{ alert, severity, kind, cluster, nodes: nodesWhere(() => true), wholeCluster },
        silent: nodesWhere(({ node }) => kind === "silent" || silent.has(node)),
        ...{ since, opened, resolved: null, metrics, reason, place },
        ...circumstancesOf(told),
        series: own.flatMap(({ series }) => series),
        acknowledged: sharedAcknowledgement(members, now),
        acknowledgedNodes: nodesWhere((member) => isQuiet(member, now)),
        unconfirmed: nodesWhere((member) => !confirmed.has(member)),
        partOf: (own.length === 0 && homes.get(sources[0])?.alert) || null,
      },
    ];
  });
  return sort(
    open,
    ({ severity }) => Number(severity === "notice"),
    ({ opened }) => -opened.getTime(),
  );
}

export const isLoudFault = ({ severity, acknowledged }: OpenAlert): boolean =>
  severity === "fault" && !acknowledged;

/** Whether the news has a node fall into a fault, and nobody has acknowledged that since. */
export function hasNewFault({ events, open }: Standing): boolean {
  const quiet = new Map(open.map((one) => [one.alert, new Set(one.acknowledgedNodes)]));
  return events.some(
    ({ alert, type, severity, nodes }) =>
      severity === "fault" &&
      type !== "resolved" &&
      nodes.some((node) => !quiet.get(alert)?.has(node)),
  );
}
