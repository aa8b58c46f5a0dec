import type { Topology } from "../topology/topology";
import { Gap, type Counter, type Values } from "./frame";
import { isOfPort, type Placement } from "./placement";
import type { Outcome } from "./rates";
import type { CounterArrays, Reading } from "./source";

/** Sums in which a missing term is left out, and a saturated or reset one spoils the whole. */
class Sums {
  readonly values: Float64Array;
  readonly gaps: Uint8Array;

  constructor(length: number) {
    this.values = new Float64Array(length).fill(NaN);
    this.gaps = new Uint8Array(length);
  }

  add(index: number, value: number, gap: number): void {
    if (this.gaps[index] !== Gap.missing) return;
    if (gap !== Gap.missing) this.spoil(index, gap);
    else if (Number.isNaN(this.values[index])) this.values[index] = value;
    else if (!Number.isNaN(value)) this.values[index] += value;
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

  constructor(
    private readonly topology: Topology,
    readonly name: string,
    readonly unit: string,
  ) {
    this.own = new Sums(topology.nodes.length);
    this.ports = new Sums(topology.nodes.length);
  }

  add(reading: Reading, { nodes, link }: Placement, { value, gap }: Outcome): void {
    if (reading.direction === "in") {
      if (link === undefined) return;
      this.received ??= new Sums(this.topology.links.length);
      this.received.add(this.topology.links.reverse[link], value, gap);
    } else if (isOfPort(reading)) {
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
    return (this.sent ??= new Sums(this.topology.links.length));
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
}
