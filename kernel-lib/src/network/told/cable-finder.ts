import { group, range } from "d3-array";
import { endsOf, type CableEnd, type CableEnds } from "../topology/cable-ends";
import { linksOf } from "../topology/find";
import type { Topology } from "../topology/topology";

/** A port, by nothing that a new LID or a new description changes. */
export const portKey = ({ id, port }: CableEnd): string => `${id}[${port ?? ""}]`;

/** An end of which not even the node is known has no id. */
export const isKnown = ({ id }: CableEnd): boolean => id !== "";

/** Whether an end of which less may be known can be at another's node. An adapter that was never seen goes by its host. */
export function mayBeAt(vague: CableEnd, end: CableEnd): boolean {
  const isOfHost = vague.id === end.node && (vague.device ?? end.device) === end.device;
  return !isKnown(vague) || vague.id === end.id || isOfHost;
}

/** A cable, and its ends as seen from one of them. */
interface Leaving {
  readonly cable: number;
  readonly ends: CableEnds;
}

/** Finds the cables of an earlier run in today's topology. A cable is given as the lower of its links. */
export class CableFinder {
  private readonly indexOf: ReadonlyMap<string, number>;
  private readonly adaptersOf: ReadonlyMap<string | undefined, readonly number[]>;

  constructor(private readonly topology: Topology) {
    const { nodes } = topology;
    this.indexOf = new Map(nodes.map(({ id }, index) => [id, index]));
    this.adaptersOf = group(range(nodes.length), (node) => nodes[node].host);
  }

  cableOf(link: number): number {
    return Math.min(link, this.topology.links.reverse[link]);
  }

  /** The cable that joins these very ports. */
  exactly([near, far]: CableEnds): number | undefined {
    return this.leaving(near).find(
      ({ ends }) =>
        ends[0].port === near.port && ends[1].port === far.port && mayBeAt(far, ends[1]),
    )?.cable;
  }

  /** The cables that join the same two nodes, or may do so. */
  between([near, far]: CableEnds): number[] {
    return this.leaving(near).flatMap(({ cable, ends }) => (mayBeAt(far, ends[1]) ? cable : []));
  }

  /**
   * The cables that may have taken its place in a repair: the one that an adapter's port has now, one
   * from the same port to a new part of the same name, or any between the same nodes.
   */
  successors([one, other]: CableEnds): number[] {
    const onPort = (near: CableEnd, far: CableEnd): number[] =>
      this.leaving(near)
        .filter(({ ends }) => ends[0].port === near.port)
        .filter(
          ({ ends }) =>
            !this.isSwitch(near) || mayBeAt(far, ends[1]) || this.isReplacedBy(far, ends[1]),
        )
        .map(({ cable }) => cable);
    const isOnlyAPort = !isKnown(other) && one.port !== null;
    return [
      ...onPort(one, other),
      ...onPort(other, one),
      ...(isOnlyAPort ? [] : this.between([one, other])),
    ];
  }

  portsOf(cable: number): string[] {
    return endsOf(this.topology, cable).map(portKey);
  }

  private leaving(end: CableEnd): Leaving[] {
    const node = this.indexOf.get(end.id);
    return (node === undefined ? (this.adaptersOf.get(end.id) ?? []) : [node])
      .flatMap((one) => linksOf(this.topology, one))
      .map((link) => ({ cable: this.cableOf(link), ends: endsOf(this.topology, link) }))
      .filter(({ ends }) => mayBeAt(end, ends[0]));
  }

  private isSwitch({ id }: CableEnd): boolean {
    return this.topology.nodes[this.indexOf.get(id) ?? -1]?.kind === "switch";
  }

  private isReplacedBy(old: CableEnd, present: CableEnd): boolean {
    return !this.indexOf.has(old.id) && old.node === present.node && old.device === present.device;
  }
}
