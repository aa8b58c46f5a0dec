import { greatest, groups, rollup } from "d3-array";
import type { Topology } from "../topology/topology";

/** A switch with its uplinks, or a host with the links of all its adapters. */
export interface Member {
  readonly name: string;
  readonly links: readonly number[];
}

/** Members that have as many cables as each other to each of the same switches. */
export interface Twins {
  readonly members: readonly Member[];
  /** By switch. */
  readonly cables: ReadonlyMap<number, number>;
  readonly total: number;
}

/** Twins that have fewer cables than their peers. */
export interface Shortfall {
  readonly short: Twins;
  /** The peers that have more. */
  readonly peers: readonly Member[];
  readonly usual: number;
  /** Twins that have all the cables of the short ones and more, if one such set stands out. */
  readonly model?: Twins;
}

/** Peers set a pattern when they are this many times those that depart from it. */
export const MAJORITY = 3;

/** Compares some peers, such as the switches of one level, by the switches that they lead to. */
export function shortfallsAmong({ links }: Topology, members: readonly Member[]): Shortfall[] {
  const farEnds = (member: Member): number[] => member.links.map((link) => links.to[link]);
  const all = groups(members, (member) => farEnds(member).sort().join()).map(([, some]): Twins => ({
    members: some,
    cables: rollup(
      farEnds(some[0]),
      ({ length }) => length,
      (node) => node,
    ),
    total: some[0].links.length,
  }));
  if (all.every(({ total }) => total === all[0].total)) return [];
  const bySwitch = rollup(
    all.flatMap((twins) => [...twins.cables.keys()].map((node) => ({ node, twins }))),
    (some) => some.map(({ twins }) => twins),
    ({ node }) => node,
  );
  const commonest = commonestOf(members, (member) => member.links.length);

  return all.flatMap((short): Shortfall[] => {
    const [anchor] = short.cables.keys();
    const fuller = (bySwitch.get(anchor) ?? []).filter(
      (other) => other.members.length >= short.members.length && includes(other, short),
    );
    const model = greatest(fuller, (twins) => twins.members.length);
    if (model) {
      const isRival = (other: Twins): boolean =>
        other !== model &&
        other.total === model.total &&
        MAJORITY * other.members.length > model.members.length;
      const shortfall = { short, peers: model.members, usual: model.total };
      return [fuller.some(isRival) ? shortfall : { ...shortfall, model }];
    }
    const usual = commonest[0].links.length;
    const isPattern = commonest.length >= MAJORITY * (members.length - commonest.length);
    return isPattern && short.total > 0 && short.total < usual
      ? [{ short, peers: commonest, usual }]
      : [];
  });
}

/** The largest group of items that have one key. */
export function commonestOf<Item>(items: readonly Item[], keyOf: (item: Item) => unknown): Item[] {
  return greatest(groups(items, keyOf), ([, some]) => some.length)?.[1] ?? [];
}

function includes(fuller: Twins, short: Twins): boolean {
  return (
    fuller.total > short.total &&
    [...short.cables].every(([node, count]) => (fuller.cables.get(node) ?? 0) >= count)
  );
}
