import { group, rollup, sort } from "d3-array";
import { cablesNamedBy, type CableFinding } from "../health/finding";
import { describeEnd, type CableEnd, type CableEnds } from "../topology/cable-ends";
import { isKnown, mayBeAt, portKey, type CableFinder } from "./cable-finder";
import type { ToldFinding, Trouble } from "./state";

export interface Matching {
  /** What was told before of each finding of this run that is not new. */
  readonly told: ReadonlyMap<CableFinding, ToldFinding>;
  /** The cable of each told finding in this run's topology, unless it is gone. */
  readonly cables: ReadonlyMap<ToldFinding, number>;
}

type Pair = readonly [CableFinding, ToldFinding];

/** Pairs a run's findings with those of the state, one to one, by their kind and cable. */
export function match(
  known: readonly ToldFinding[],
  found: readonly CableFinding[],
  finder: CableFinder,
): Matching {
  const told = new Map<CableFinding, ToldFinding>();
  const paired = new Set<ToldFinding>();
  const pair = (candidates: readonly Pair[]): void => {
    const bestFirst = sort(
      candidates,
      ([, one]) => Number(one.ended !== null),
      ([finding, { trouble }]) => -sharedPorts(finding, trouble),
      // Each direction of a cable can be congested.
      ([{ ends }, { trouble }]) => Number(ends[0].id !== trouble.ends[0].id),
    );
    for (const [finding, one] of bestFirst) {
      if (told.has(finding) || paired.has(one)) continue;
      told.set(finding, one);
      paired.add(one);
    }
  };

  const cables = new Map<ToldFinding, number>();
  for (const one of known) {
    const cable = one.trouble.alsoGone ? undefined : finder.exactly(one.trouble.ends);
    if (cable !== undefined) cables.set(one, cable);
  }
  pair(
    sameGaps(
      found,
      known.filter((one) => !cables.has(one)),
    ),
  );
  const lost = known.filter((one) => !cables.has(one) && !paired.has(one) && !one.ended);
  followRepairs(lost, cables, finder);
  const present = group(cables.keys(), (one) => keyOf(one.trouble, cables.get(one)));
  pair(
    found.flatMap((finding) => {
      const alike =
        finding.link === null ? [] : present.get(keyOf(finding, finder.cableOf(finding.link)));
      return (alike ?? []).map((one): Pair => [finding, one]);
    }),
  );
  return { told, cables };
}

/** The ports of a finding's cables, where they are known. */
export const portsOf = (trouble: Trouble): string[] =>
  cablesNamedBy(trouble)
    .flat()
    .flatMap((end) => (end.port === null ? [] : portKey(end)));

const keyOf = ({ kind }: Trouble, cable?: number): string => `${kind} ${cable}`;

/** Gives each lost cable the one that has taken its place, if no like finding has that already. */
function followRepairs(
  lost: readonly ToldFinding[],
  cables: Map<ToldFinding, number>,
  finder: CableFinder,
): void {
  const taken = new Set(
    [...cables].flatMap(([one, cable]) => (one.ended ? [] : keyOf(one.trouble, cable))),
  );
  for (const one of lost.filter(({ trouble }) => !trouble.alsoGone)) {
    const cable = finder
      .successors(one.trouble.ends)
      .find((next) => !taken.has(keyOf(one.trouble, next)) && !isBeside(finder.portsOf(next), one));
    if (cable === undefined) continue;
    cables.set(one, cable);
    taken.add(keyOf(one.trouble, cable));
  }
}

/** The pairs that may be of the same cable, among those that have none in the topology. */
function sameGaps(found: readonly CableFinding[], absent: readonly ToldFinding[]): Pair[] {
  // A host's name, too, since it stands in for an adapter that was never seen.
  const nodesOf = (trouble: Trouble): Set<string> =>
    new Set(
      cablesNamedBy(trouble)
        .flat()
        .filter(isKnown)
        .flatMap(({ id, node, device }) => (device ? [id, node] : id)),
    );
  const atNode = rollup(
    absent.flatMap((one) => [...nodesOf(one.trouble)].map((node) => ({ node, one }))),
    (some) => some.map(({ one }) => one),
    ({ node }) => node,
  );
  return found
    .filter(({ link }) => link === null)
    .flatMap((finding) =>
      [...new Set([...nodesOf(finding)].flatMap((node) => atNode.get(node) ?? []))]
        .filter((one) => isSameGap(finding, one))
        .map((one): Pair => [finding, one]),
    );
}

/** An earlier file names both ports of a missing cable, and a comparison of peers perhaps neither. */
function isSameGap(finding: CableFinding, told: ToldFinding): boolean {
  const { trouble } = told;
  // The loss of a whole switch is news, even if one of its cables was gone before.
  if (finding.kind !== trouble.kind || !finding.alsoGone !== !trouble.alsoGone) return false;
  if (sharedPorts(finding, trouble) > 0) return true;
  // An adapter's port has one cable, whichever port of the switch a pattern suggests for it.
  const adapter = finding.ends.find(({ device }) => device !== undefined);
  if (adapter && trouble.ends.map(describeEnd).includes(describeEnd(adapter))) return true;
  const mayBe = (a: CableEnd, b: CableEnd): boolean =>
    (mayBeAt(a, b) || mayBeAt(b, a)) && (a.port ?? b.port) === (b.port ?? a.port);
  const agree = ([a, b]: CableEnds, [c, d]: CableEnds): boolean =>
    (mayBe(a, c) && mayBe(b, d)) ||
    (mayBe(a, d) && mayBe(b, c) && [a, b, c, d].filter(isKnown).length > 2);
  return agree(finding.ends, trouble.ends) && !isBeside(portsOf(finding), told);
}

const isBeside = (ports: readonly string[], { beside }: ToldFinding): boolean =>
  ports.some((port) => beside.includes(port));

function sharedPorts(one: Trouble, other: Trouble): number {
  const ports = new Set(portsOf(other));
  return portsOf(one).filter((port) => ports.has(port)).length;
}
