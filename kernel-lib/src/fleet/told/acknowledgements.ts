import { group, least } from "d3-array";
import { compareNaturally } from "../../core/names";
import type { Acknowledgement } from "../../core/telling/news";
import type { Alert, Alerts } from "../alerts/alert";
import { match } from "./match";
import { openMembers, type AlertState, type Member } from "./state";
import { enrol, memberFrom, staysIn, staysOf } from "./stays";

/** An alert that a state holds open for some nodes, which the given measurements do not show. */
export type Remembered = Pick<
  Alert,
  "alert" | "severity" | "cluster" | "nodes" | "kind" | "metrics"
>;

/** What a state knows of the alerts that were found. The maps go by the ids of those. */
export interface Acknowledgements {
  /** The open alerts whose nodes are all acknowledged now. */
  readonly acknowledged: ReadonlyMap<string, Acknowledgement>;
  /** For the other open alerts, the nodes that are, if there are any. */
  readonly partly: ReadonlyMap<string, readonly string[]>;
  /** The id under which an alert was told, where that is another. */
  readonly toldAs: ReadonlyMap<string, string>;
  /** Only those of the clusters that were judged. */
  readonly remembered: readonly Remembered[];
}

/** For alerts that are shown with no state. */
export const NO_ACKNOWLEDGEMENTS: Acknowledgements = {
  acknowledged: new Map(),
  partly: new Map(),
  toldAs: new Map(),
  remembered: [],
};

export const isQuiet = ({ acknowledged }: Member, now: Date): boolean =>
  acknowledged !== null && acknowledged.until > now;

/** The acknowledgement that ends first, if every one of the members has one. */
export function sharedAcknowledgement(
  members: readonly Member[],
  now: Date,
): Acknowledgement | null {
  if (!members.every((member) => isQuiet(member, now))) return null;
  return least(members, ({ acknowledged }) => acknowledged?.until)?.acknowledged ?? null;
}

export function acknowledgementsIn(state: AlertState, found: Alerts, now: Date): Acknowledgements {
  const { links, homes } = match(state.alerts, staysIn(found));
  const current = links.filter(({ stay, member }) => !stay.freed && !member.resolved);
  const linksOf = group(current, ({ stay }) => stay.alert);
  const acknowledged = new Map<string, Acknowledgement>();
  const partly = new Map<string, string[]>();
  for (const [{ alert, nodes }, own] of linksOf) {
    const members = own.map(({ member }) => member);
    const shared = sharedAcknowledgement(members, now);
    const quiet = nodesOf(members.filter((member) => isQuiet(member, now)));
    if (shared && quiet.length === nodes.length) acknowledged.set(alert, shared);
    else if (quiet.length > 0) partly.set(alert, quiet);
  }
  const ids = [...homes].map(([one, told]): [string, string] => [one.alert, told.alert]);
  const toldAs = new Map(ids.filter(([id, told]) => id !== told));

  const shown = new Set(links.map(({ member }) => member));
  const remembered = state.alerts.flatMap((told) => {
    const { alert, severity, cluster, kind, metrics } = told;
    const nodes = nodesOf(openMembers(told).filter((member) => !shown.has(member)));
    const isJudged = found.clusters.some((one) => one.cluster === cluster);
    return told.basis && isJudged && nodes.length > 0
      ? { alert, severity, cluster, nodes, kind, metrics }
      : [];
  });
  return { acknowledged, partly, toldAs, remembered };
}

export const nodesOf = (members: readonly Member[]): string[] =>
  [...new Set(members.map(({ node }) => node))].sort(compareNaturally);

/** The state's members for the open nodes of an alert. Those that it lacks are added, as untold. */
export function membersFor(state: AlertState, alert: Alert): Member[] {
  const stays = staysOf(alert);
  const matching = match(state.alerts, stays);
  const links = matching.links.filter(({ member }) => !member.resolved);
  const known = new Set(links.map(({ stay }) => stay));
  const added = stays.filter((stay) => !known.has(stay)).map(memberFrom);
  const home = matching.homes.get(alert) ?? enrol(state.alerts, alert);
  home.members = home.members.concat(added);
  return [...links.map(({ member }) => member), ...added];
}
