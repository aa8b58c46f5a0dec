import { group, rollup, sort } from "d3-array";
import type { Alert } from "../alerts/alert";
import type { Member, ToldAlert } from "./state";
import type { Stay } from "./stays";

/** A stay that this run found, and a member of a told alert that stands for the same trouble. */
export interface Link {
  readonly stay: Stay;
  readonly told: ToldAlert;
  readonly member: Member;
}

export interface Matching {
  readonly links: readonly Link[];
  /** The told alert that each found one goes by: that which holds most of its nodes. */
  readonly homes: Map<Alert, ToldAlert>;
}

/**
 * Matches node by node, on cluster, metrics and time, since late results or another window can
 * rename, split or join alerts. The best pairs are made one to one. What is left over joins a
 * partner that is taken, unless it came after all that was told of the node, and so is news.
 */
export function match(alerts: readonly ToldAlert[], stays: readonly Stay[]): Matching {
  const members = group(
    alerts.flatMap((told) => told.members.map((member) => ({ told, member }))),
    ({ told }) => told.cluster,
    ({ member }) => member.node,
  );
  const candidates = sort(
    stays
      .flatMap((stay) =>
        (members.get(stay.alert.cluster)?.get(stay.node) ?? []).map((one) => ({ ...one, stay })),
      )
      .filter(isSameTrouble),
    ({ told, stay }) => Number(told.alert !== stay.alert.alert),
    ({ member, stay }) => Math.abs(+member.since - +stay.since),
    ({ member }) => Number(member.resolved !== null),
  );
  const taken = new Set<Stay | Member>();
  const take = (accepts: (link: Link) => boolean): Link[] =>
    candidates.filter((link) => accepts(link) && taken.add(link.stay).add(link.member));
  const pairs = take(({ stay, member }) => !taken.has(stay) && !taken.has(member));
  const extras = take((link) =>
    taken.has(link.stay) ? !taken.has(link.member) && !link.member.resolved : !isLater(link),
  );
  const homes = rollup([...pairs, ...extras], homeOf, ({ stay }) => stay.alert);
  return { links: [...pairs, ...extras], homes };
}

const isLater = ({ stay, member }: Link): boolean => stay.joined.time > member.seen;

function isSameTrouble(link: Link): boolean {
  const { stay, told, member } = link;
  const silences = [stay, member].filter(({ metrics }) => metrics.length === 0).length;
  const sharesMetric =
    silences === 2 ||
    (silences === 1 && told.alert === stay.alert.alert) ||
    stay.metrics.some(({ name }) => member.metrics.some((other) => other.name === name));
  const overlaps = stay.since <= member.seen && (!stay.freed || stay.freed.time >= member.since);
  const isOwnFault = told.wholeCluster && !stay.alert.wholeCluster && isLater(link);
  return told.severity === stay.alert.severity && sharesMetric && overlaps && !isOwnFault;
}

function homeOf(links: readonly Link[]): ToldAlert {
  const namesake = links.find(({ told, stay }) => told.alert === stay.alert.alert);
  const [[largest]] = sort(
    group(links, ({ told }) => told),
    ([, own]) => -own.length,
  );
  return namesake?.told ?? largest;
}
