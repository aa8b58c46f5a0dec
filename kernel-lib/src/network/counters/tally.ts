import type { Topology } from "../topology/topology";
import { Gap, type Counter, type Values } from "./frame";
import type { Combination } from "./gauges";
import type { Placement } from "./placement";
import type { Outcome } from "./rates";
import type { CounterArrays, Reading } from "./source";

const COMBINE: Record<Combination, (sofar: number, value: number, count: number) => number> = {
  sum: (sofar, value) => sofar + value,
  max: (sofar, value) => Math.max(sofar, value),
  min: (sofar, value) => Math.min(sofar, value),
  mean: (sofar, value, count) => sofar + (value - sofar) / count,
};

/** Sums, or the like, in which a missing term is left out, and a saturated or reset one spoils the whole. */
class Sums {
  readonly values: Float64Array;
  readonly gaps: Uint8Array;
  private readonly counts?: Uint32Array;

  constructor(
    length: number,
    private readonly combination: Combination,
  ) {
    if (combination === "mean") this.counts = new Uint32Array(length);
    this.values = new Float64Array(length).fill(NaN);
    this.gaps = new Uint8Array(length);
  }

  add(index: number, value: number, gap: number): void {
    if (this.gaps[index] !== Gap.missing) return;
    if (gap !== Gap.missing) this.spoil(index, gap);
    else if (!Number.isNaN(value)) {
      const sofar = this.values[index];
      const count = this.counts ? ++this.counts[index] : 0;
      this.values[index] = Number.isNaN(sofar)
        ? value
        : COMBINE[this.combination](sofar, value, count);
    }
  }

  spoil(index: number, gap: number): void {
    this.values[index] = NaN;
    this.gaps[index] = gap;
  }

  isEmpty(index: number): boolean {
    return Number.isNaN(this.values[index]) && this.gaps[index] === Gap.missing;
  }

  copy(index: number, { values, gaps }: Sums): void {
    this.values[index] = values[index];
    this.gaps[index] = gaps[index];
  }

  setAll(numbers: ArrayLike<number>): void {
    const { values } = this;
    values.set(numbers);
    for (let index = 0; index < values.length; index++) {
      if (!Number.isFinite(values[index])) values[index] = NaN;
    }
  }

  finish(): Values {
    const { values, gaps } = this;
    for (let index = 0; index < gaps.length; index++) {
      if (gaps[index] !== Gap.missing) return { values, gaps };
    }
    return { values };
  }
}

/** Gathers one counter of one frame. */
export class Tally {
  /** What nodes say of themselves, which comes before the sum of their ports. */
  private readonly own: Sums;
  private readonly ports: Sums;
  private sent?: Sums;
  private received?: Sums;
  /** The first reading of each link's port, for what it sends and what it receives. */
  private readonly firsts = { out: new Map<number, Reading>(), in: new Map<number, Reading>() };

  constructor(
    private readonly topology: Topology,
    readonly name: string,
    readonly unit: string,
    /** Given for a gauge of the hardware, or by choice. Anything else adds up. */
    readonly combination: Combination | undefined,
  ) {
    this.own = this.sums(topology.nodes);
    this.ports = this.sums(topology.nodes);
  }

  add(reading: Reading, { nodes, link, isOfPort }: Placement, { value, gap }: Outcome): void {
    if (link !== undefined && this.isRepeat(reading, link)) return;
    if (reading.direction === "in") {
      if (link === undefined) return;
      this.received ??= this.sums(this.topology.links);
      this.received.add(this.topology.links.reverse[link], value, gap);
    } else if (isOfPort) {
      this.ports.add(nodes[0], value, gap);
      if (link !== undefined) this.links().add(link, value, gap);
    } else {
      for (const node of nodes) this.own.add(node, value, gap);
    }
  }

  setArrays({ nodes, links }: CounterArrays): void {
    if (nodes) this.own.setAll(nodes);
    if (links) this.links().setAll(links);
    if (!links || nodes) return;
    const { values } = this.links();
    const { from } = this.topology.links;
    for (let link = 0; link < values.length; link++) {
      this.ports.add(from[link], values[link], Gap.missing);
    }
  }

  links(): Sums {
    return (this.sent ??= this.sums(this.topology.links));
  }

  finish(staleNodes: Iterable<number>): Counter {
    const { name, unit, own, ports, received } = this;
    const { from, starts } = this.topology.links;
    for (let link = 0; received && link < from.length; link++) {
      if (!this.links().isEmpty(link)) continue;
      this.links().copy(link, received);
      ports.add(from[link], received.values[link], received.gaps[link]);
    }
    for (let node = 0; node < own.values.length; node++) {
      if (own.isEmpty(node)) own.copy(node, ports);
    }
    const { sent } = this;
    for (const node of staleNodes) {
      own.spoil(node, Gap.stale);
      for (let link = starts[node]; sent && link < starts[node + 1]; link++) {
        // The far end may still say what arrives.
        if (received && !received.isEmpty(link)) sent.copy(link, received);
        else sent.spoil(link, Gap.stale);
      }
    }
    return { name, unit, nodes: own.finish(), ...(sent && { links: sent.finish() }) };
  }

  private sums({ length }: { readonly length: number }): Sums {
    return new Sums(length, this.combination ?? "sum");
  }

  /** One exporter may report a port by its host and another by its GUID, and it must count once. */
  private isRepeat(reading: Reading, link: number): boolean {
    const { node, device, port, direction = "out" } = reading;
    const first = this.firsts[direction].get(link);
    if (!first) this.firsts[direction].set(link, reading);
    if (!first || first.node === node || first.port !== port) return false;
    return !device || !first.device || device === first.device;
  }
}
