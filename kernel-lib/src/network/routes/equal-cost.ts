import { startsOf } from "../topology/builder";
import type { Topology } from "../topology/topology";

const FAR = 0xffff;
/** How many distances are remembered, at two bytes each. */
const MOST_KEPT = 50_000_000;

/**
 * Equal-cost multi-path routing: each switch splits what it holds evenly over the links that lead
 * nearer to the target. It sees only the nodes that relay, and remembers distances, so that the
 * hundreds of jobs of a large fabric are cheap.
 */
export class EqualCost {
  /** Each node's place among those that relay. All that follows is by these places. */
  private readonly places: Uint32Array;
  private readonly links: Uint32Array;
  private readonly to: Uint32Array;
  private readonly starts: Uint32Array;
  private readonly held: Float64Array;
  private readonly distances = new Map<number, Uint16Array>();

  constructor({ links }: Topology, relays: Uint8Array) {
    let count = 0;
    this.places = Uint32Array.from(relays, (isRelay) => (isRelay ? count++ : 0));
    this.links = Uint32Array.from(links.from.keys()).filter(
      (link) => relays[links.from[link]] && relays[links.to[link]],
    );
    this.to = this.links.map((link) => this.places[links.to[link]]);
    this.starts = startsOf(
      this.links.map((link) => this.places[links.from[link]]),
      count,
    );
    this.held = new Float64Array(count);
  }

  /** Adds to `loads` what each node sends to the target. Returns how much has no way there. */
  send(volumes: ReadonlyMap<number, number>, target: number, loads: Float64Array): number {
    const { places, links, to, starts, held } = this;
    const distances = this.distancesTo(places[target]);
    const levels: (number[] | undefined)[] = [];
    let stranded = 0;
    for (const [node, volume] of volumes) {
      const place = places[node];
      if (distances[place] === FAR) stranded += volume;
      else {
        held[place] = volume;
        (levels[distances[place]] ??= []).push(place);
      }
    }
    for (let distance = levels.length - 1; distance > 0; distance--) {
      const nearer = (levels[distance - 1] ??= []);
      for (const place of levels[distance] ?? []) {
        const [first, end] = [starts[place], starts[place + 1]];
        let ways = 0;
        for (let way = first; way < end; way++) if (distances[to[way]] < distance) ways++;
        const share = held[place] / ways;
        held[place] = 0;
        for (let way = first; way < end; way++) {
          const next = to[way];
          if (distances[next] >= distance) continue;
          if (held[next] === 0) nearer.push(next);
          held[next] += share;
          loads[links[way]] += share;
        }
      }
    }
    held[places[target]] = 0;
    return stranded;
  }

  private distancesTo(target: number): Uint16Array {
    const { to, starts, held } = this;
    const known = this.distances.get(target);
    if (known) return known;
    const distances = new Uint16Array(held.length).fill(FAR);
    distances[target] = 0;
    const queue = [target];
    for (const place of queue) {
      for (let way = starts[place]; way < starts[place + 1]; way++) {
        if (distances[to[way]] !== FAR) continue;
        distances[to[way]] = distances[place] + 1;
        queue.push(to[way]);
      }
    }
    if (this.distances.size * held.length < MOST_KEPT) this.distances.set(target, distances);
    return distances;
  }
}
