import { group, least } from "d3-array";
import type { Alert, Alerts } from "../alerts/alert";
import { match } from "./match";
import type { Acknowledgement, AlertState, Member } from "./state";
import { enrol, memberFrom, staysIn, staysOf } from "./stays";

/** What a state knows of the alerts that were found. Both maps go by the ids of those. */
export interface Acknowledgements {
  /** The open alerts whose nodes are all acknowledged now. */
  readonly acknowledged: ReadonlyMap<string, Acknowledgement>;
  /** The id under which an alert was told, where that is another. */
  readonly toldAs: ReadonlyMap<string, string>;
}

/** For alerts that are shown with no state. */
export const NO_ACKNOWLEDGEMENTS: Acknowledgements = { acknowledged: new Map(), toldAs: new Map() };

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
  for (const [{ alert, nodes }, own] of linksOf) {
    const members = own.map(({ member }) => member);
    const shared = sharedAcknowledgement(members, now);
    const isWhole = new Set(members.map(({ node }) => node)).size === nodes.length;
    if (shared && isWhole) acknowledged.set(alert, shared);
  }
  const ids = [...homes].map(([one, told]): [string, string] => [one.alert, told.alert]);
  return { acknowledged, toldAs: new Map(ids.filter(([id, told]) => id !== told)) };
}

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
