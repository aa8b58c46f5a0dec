import { greatest, sum } from "d3-array";
import { compareNaturally } from "../../core/names";
import type { LinkRate } from "../topology/rate";
import type { TopologyNode } from "../topology/topology";
import { isAggregation, type Hierarchy } from "./hierarchy";

/** That a cable is slower than others like it. */
export interface Lag {
  readonly link: number;
  /** The commonest rate among its faster likes, and how many have it. */
  readonly expected: LinkRate;
  readonly witnesses: number;
  /** Completes "6 cables …". */
  readonly likes: string;
  /** Absent if nobody would build it so. */
  readonly doubt?: Doubt;
}

export interface Doubt {
  /** The switch whose age or purpose could explain it. */
  readonly at: number;
  /** Whether it is one of a batch, as hardware is bought, rather than one of a scattered few. */
  readonly isBatch: boolean;
  /** Whether both ends are seen to run faster on other cables. */
  readonly isAvoidable: boolean;
}

/** Cables are many of a kind when the faster ones are fewer than this many times them. */
const MINORITY = 3;
/** So many hosts in a row, by name, at one rate were probably bought together. */
const BATCH = 3;

/** How many cables of some kind run at each rate. */
class Tally {
  readonly counts = new Map<LinkRate, number>();
  total = 0;
  fastest = 0;

  add(rate: LinkRate): void {
    this.counts.set(rate, this.at(rate) + 1);
    this.total++;
    this.fastest = Math.max(this.fastest, rate.bytesPerSecond);
  }

  at(rate: LinkRate): number {
    return this.counts.get(rate) ?? 0;
  }

  fasterThan(rate: LinkRate, fastestLane = Infinity): [LinkRate, number][] {
    return [...this.counts].filter(
      ([other]) => other.bytesPerSecond > rate.bytesPerSecond && laneOf(other) <= fastestLane,
    );
  }
}

/** A tally's scope is one switch, or else this. */
const ANYWHERE = -1;

/** Compares each cable's rate with those of the cables most like it. */
export class Likes {
  /** By scope, and then by the kind of cable. */
  private readonly tallies = new Map<number, Map<string | number, Tally>>();
  /** By facing link: the tallies that count it, the closest likes first. */
  private readonly memberships: (Tally[] | undefined)[];
  /** A switch can do at least what one of its ports does. */
  private readonly fastestLanes: Float64Array;
  private batches?: Set<number>;

  constructor(private readonly hierarchy: Hierarchy) {
    const { nodes, links } = hierarchy.topology;
    const lanes = (this.fastestLanes = new Float64Array(nodes.length));
    this.memberships = new Array<undefined>(links.length);
    for (const link of hierarchy.cables) {
      const rate = links.rates?.[link];
      if (!rate) continue;
      const [near, far] = [links.from[link], links.to[link]];
      lanes[near] = Math.max(lanes[near], laneOf(rate));
      lanes[far] = Math.max(lanes[far], laneOf(rate));
      for (const tally of (this.memberships[link] = this.talliesFor(near, far))) tally.add(rate);
    }
  }

  hasLike(link: number): boolean {
    return this.talliesOf(link).some(({ total }) => total > 1);
  }

  lagOf(link: number, rate: LinkRate): Lag | undefined {
    if (this.talliesOf(link).every(({ fastest }) => fastest <= rate.bytesPerSecond))
      return undefined;
    return this.isTrunk(link) ? this.trunkLag(link, rate) : this.hostLag(link, rate);
  }

  /** Between switches, the likes of a cable join either of its ends to the other's level. */
  private trunkLag(link: number, rate: LinkRate): Lag | undefined {
    const { from, to } = this.hierarchy.topology.links;
    const ends = [from[link], to[link]];
    const tallies = this.talliesOf(link);
    const [slowEnd] = ends.toSorted((a, b) => this.fastestLanes[a] - this.fastestLanes[b]);
    const attainable = tallies.map((one) => one.fasterThan(rate, this.fastestLanes[slowEnd]));
    const isAttainable = attainable.some(({ length }) => length > 0);
    const faster = isAttainable
      ? attainable.flat()
      : tallies.flatMap((one) => one.fasterThan(rate));
    const lag = lagBehind(link, faster, "of the same tier on these two switches");
    if (!lag || isFallback(rate)) return lag;
    if (!isAttainable) return { ...lag, doubt: { at: slowEnd, isBatch: true, isAvoidable: false } };
    const uniform = tallies.findIndex(({ counts, total }) => counts.size === 1 && total > 1);
    const isOutnumbered = tallies.some((tally, end) => countOf(attainable[end]) >= tally.at(rate));
    if (uniform < 0 && isOutnumbered) return lag;
    // Half the width on every cable of a switch is how split ports look.
    const isAvoidable = isOutnumbered && rate.width === lag.expected.width;
    return { ...lag, doubt: { at: ends[Math.max(uniform, 0)], isBatch: true, isAvoidable } };
  }

  /** No file says what an adapter can do, so only its namesakes can tell against it for sure. */
  private hostLag(link: number, rate: LinkRate): Lag | undefined {
    const at = this.hierarchy.topology.links.from[link];
    const [nearKin, kin, neighbours, all] = this.talliesOf(link);
    const doubted = (lag: Lag | undefined, isBatch: boolean): Lag | undefined =>
      lag && { ...lag, doubt: { at, isBatch, isAvoidable: false } };
    if (kin.total === 1) {
      const [others, where] = neighbours.total > 1 ? [neighbours, " on this switch"] : [all, ""];
      const faster = others.fasterThan(rate);
      if (2 * countOf(faster) < others.total) return undefined;
      return doubted(lagBehind(link, faster, `to other kinds of node${where}`), true);
    }
    const [closest, where] = nearKin.total > 1 ? [nearKin, " on this switch"] : [kin, ""];
    const faster = closest.fasterThan(rate, this.fastestLanes[at]);
    const lag = lagBehind(link, faster, `to like adapters${where}`);
    if (!lag) {
      const elsewhere = lagBehind(link, kin.fasterThan(rate), "to like adapters");
      return isFallback(rate) ? elsewhere : doubted(elsewhere, true);
    }
    if (isFallback(rate)) return lag;
    const alike = closest.at(rate);
    const isUsual = (MINORITY + 1) * kin.at(rate) >= kin.total && kin.total > closest.total;
    if (this.isInBatch(link) || (alike > 1 && isUsual)) return doubted(lag, true);
    return alike === 1 || countOf(faster) >= MINORITY * alike ? lag : doubted(lag, false);
  }

  private isInBatch(link: number): boolean {
    const { nodes, links } = this.hierarchy.topology;
    if (!this.batches) {
      this.batches = new Set();
      const runs = new Map<Tally, number[]>();
      const byName = this.hierarchy.cables
        .filter((one) => links.rates?.[one] && nodes[links.to[one]].host !== undefined)
        .sort((a, b) => compareNaturally(nodes[links.to[a]].name, nodes[links.to[b]].name));
      for (const one of byName) {
        const [, kin] = this.talliesOf(one);
        const earlier = runs.get(kin) ?? [];
        const run = links.rates?.[earlier[0]] === links.rates?.[one] ? [...earlier, one] : [one];
        if (run.length === BATCH) for (const member of run) this.batches.add(member);
        runs.set(kin, run.slice(1 - BATCH));
      }
    }
    return this.batches.has(link);
  }

  private isTrunk(link: number): boolean {
    return this.hierarchy.levels[this.hierarchy.topology.links.to[link]] > 0;
  }

  private talliesOf(link: number): Tally[] {
    return this.memberships[link] ?? [];
  }

  private talliesFor(near: number, far: number): Tally[] {
    const { levels, topology } = this.hierarchy;
    if (levels[far] > 0) return [this.tally(near, levels[far]), this.tally(far, levels[near])];
    const node = topology.nodes[far];
    const kin = `${familyOf(node)} ${node.device ?? ""}`;
    return [
      this.tally(near, kin),
      this.tally(ANYWHERE, kin),
      this.tally(near, node.kind),
      this.tally(ANYWHERE, node.kind),
    ];
  }

  private tally(scope: number, kind: string | number): Tally {
    let kinds = this.tallies.get(scope);
    if (!kinds) this.tallies.set(scope, (kinds = new Map<string | number, Tally>()));
    let tally = kinds.get(kind);
    if (!tally) kinds.set(kind, (tally = new Tally()));
    return tally;
  }
}

/**
 * Hosts of one purpose have names that differ only in their numbers. An adapter that names no host
 * goes by its model, less the end of the GUID that tells it from its namesakes.
 */
export function familyOf(node: TopologyNode): string {
  const { id, kind, name, host } = node;
  if (kind === "other") return isAggregation(node) ? "aggregation" : kind;
  const words = name.split(" ");
  if (host === undefined && id.endsWith(words[words.length - 1]) && id.startsWith("0x")) {
    return words.slice(0, -1).join(" ");
  }
  return (host ?? name).replace(/\d+/g, "#");
}

/** What a link comes up at when it fails to train at anything better. */
export const isFallback = ({ width, speed }: LinkRate): boolean => width === 1 || speed === "SDR";

const laneOf = ({ width, bytesPerSecond }: LinkRate): number => bytesPerSecond / width;

const countOf = (rates: readonly [LinkRate, number][]): number => sum(rates, ([, count]) => count);

function lagBehind(link: number, faster: [LinkRate, number][], likes: string): Lag | undefined {
  const witnessesOf = (rate: LinkRate): number => countOf(faster.filter(([one]) => one === rate));
  const expected = greatest(faster, ([rate]) => witnessesOf(rate))?.[0];
  return expected && { link, expected, witnesses: witnessesOf(expected), likes };
}
