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
class Tally extends Map<LinkRate, number> {
  get total(): number {
    return sum(this.values());
  }

  fasterThan(rate: LinkRate, fastestLane = Infinity): [LinkRate, number][] {
    return [...this].filter(
      ([other]) => other.bytesPerSecond > rate.bytesPerSecond && laneOf(other) <= fastestLane,
    );
  }
}

/** Compares each cable's rate with those of the cables most like it. */
export class Likes {
  private readonly tallies = new Map<string, Tally>();
  /** By facing link: the tallies that count it. */
  private readonly memberships = new Map<number, Tally[]>();
  /** A switch can do at least what one of its ports does. */
  private readonly fastestLanes: Float64Array;
  private batches?: Set<number>;

  constructor(
    private readonly hierarchy: Hierarchy,
    private readonly rates: ReadonlyMap<number, LinkRate>,
  ) {
    const { nodes, links } = hierarchy.topology;
    this.fastestLanes = new Float64Array(nodes.length);
    for (const [link, rate] of rates) {
      for (const node of [links.from[link], links.to[link]]) {
        this.fastestLanes[node] = Math.max(this.fastestLanes[node], laneOf(rate));
      }
      this.memberships.set(
        link,
        this.keysOf(link).map((key) => this.count(key, rate)),
      );
    }
  }

  hasLike(link: number): boolean {
    return this.talliesOf(link).some(({ total }) => total > 1);
  }

  lagOf(link: number, rate: LinkRate): Lag | undefined {
    if (this.talliesOf(link).every(({ size }) => size === 1)) return undefined;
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
    const uniform = tallies.findIndex(({ size, total }) => size === 1 && total > 1);
    const isOutnumbered = tallies.some(
      (tally, end) => countOf(attainable[end]) >= (tally.get(rate) ?? 0),
    );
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
    const alike = closest.get(rate) ?? 0;
    const isUsual = (MINORITY + 1) * (kin.get(rate) ?? 0) >= kin.total && kin.total > closest.total;
    if (this.isInBatch(link) || (alike > 1 && isUsual)) return doubted(lag, true);
    return alike === 1 || countOf(faster) >= MINORITY * alike ? lag : doubted(lag, false);
  }

  private isInBatch(link: number): boolean {
    const { nodes, links } = this.hierarchy.topology;
    if (!this.batches) {
      this.batches = new Set();
      const runs = new Map<Tally, number[]>();
      const byName = [...this.rates.keys()]
        .filter((one) => !this.isTrunk(one) && nodes[links.to[one]].host !== undefined)
        .sort((a, b) => compareNaturally(nodes[links.to[a]].name, nodes[links.to[b]].name));
      for (const one of byName) {
        const [, kin] = this.talliesOf(one);
        const earlier = runs.get(kin) ?? [];
        const run = this.rates.get(earlier[0]) === this.rates.get(one) ? [...earlier, one] : [one];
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
    return this.memberships.get(link) ?? [];
  }

  private keysOf(link: number): string[] {
    const { levels, topology } = this.hierarchy;
    const [near, far] = [topology.links.from[link], topology.links.to[link]];
    if (this.isTrunk(link)) return [`${near} ${levels[far]}`, `${far} ${levels[near]}`];
    const node = topology.nodes[far];
    const kin = `${familyOf(node)} ${node.device ?? ""}`;
    return [`${near} like ${kin}`, `like ${kin}`, `${near} ${node.kind}`, node.kind];
  }

  private count(key: string, rate: LinkRate): Tally {
    const tally = this.tallies.get(key) ?? new Tally();
    this.tallies.set(key, tally.set(rate, (tally.get(rate) ?? 0) + 1));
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
const isFallback = ({ width, speed }: LinkRate): boolean => width === 1 || speed === "SDR";

const laneOf = ({ width, bytesPerSecond }: LinkRate): number => bytesPerSecond / width;

const countOf = (rates: readonly [LinkRate, number][]): number => sum(rates, ([, count]) => count);

function lagBehind(link: number, faster: [LinkRate, number][], likes: string): Lag | undefined {
  const witnessesOf = (rate: LinkRate): number => countOf(faster.filter(([one]) => one === rate));
  const expected = greatest(faster, ([rate]) => witnessesOf(rate))?.[0];
  return expected && { link, expected, witnesses: witnessesOf(expected), likes };
}
