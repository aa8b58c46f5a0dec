import { range } from "d3-array";
import { endsOf, type CableEnd } from "../topology/cable-ends";
import { linkAt } from "../topology/find";
import type { Topology } from "../topology/topology";
import { commonestOf, type Member, type Twins } from "./twins";

/** Where a member's twins would have a cable, and it has none. */
export interface Vacancy {
  /** The switch that it would lead to. */
  readonly far: number;
  /** Each is absent unless the pattern tells it, and it is free. */
  readonly socket?: Socket;
  readonly farPort?: string;
  /** The node that is plugged into the far switch's port instead. */
  readonly occupant?: number;
}

type Socket = Pick<CableEnd, "device" | "port">;

/**
 * Fat trees are cabled by rule. Peers use the same port for the same switch above, and each has a
 * port of the same number on all of those switches.
 */
export function vacanciesOf(topology: Topology, member: Member, model: Twins): Vacancy[] {
  const { to, reverse, port, portNames } = topology.links;
  const linksTo = ({ links }: Member, far: number): number[] =>
    links.filter((link) => to[link] === far);
  const socketOf = (link: number): Socket => {
    const [{ device, port }] = endsOf(topology, link);
    return { ...(device !== undefined && { device }), port };
  };
  const keyOf = (link: number): string => JSON.stringify(socketOf(link));
  const farPortsOf = (one: Member, far: number): string[] =>
    linksTo(one, far).map((link) => portNames[port[reverse[link]]]);
  const owner = topology.links.from[member.links[0]];
  const isFree = (link: number): boolean =>
    topology.nodes[owner].kind === "switch"
      ? linkAt(topology, owner, portNames[port[link]]) === undefined
      : !member.links.map(keyOf).includes(keyOf(link));

  return [...model.cables].flatMap(([far, usual]) => {
    const lacking = usual - linksTo(member, far).length;
    if (lacking === 0) return [];
    const alike = commonestOf(model.members, (peer) => linksTo(peer, far).map(keyOf).join());
    const isRule = 2 * alike.length > model.members.length;
    const sockets = isRule ? linksTo(alike[0], far).filter(isFree).map(socketOf) : [];

    const isAligned = (other: number): boolean => {
      const same = (peer: Member): boolean =>
        isSameSet(farPortsOf(peer, far), farPortsOf(peer, other));
      return 2 * model.members.filter(same).length > model.members.length;
    };
    const elsewhere = [...model.cables.keys()]
      .filter((other) => other !== far && isAligned(other))
      .map((other) => farPortsOf(member, other))
      .filter(({ length }) => length === usual);
    const farPorts = (commonestOf(elsewhere, String).at(0) ?? []).filter(
      (one) => !farPortsOf(member, far).includes(one),
    );
    return range(lacking).map((at): Vacancy => {
      const socket = sockets.length === lacking ? sockets[at] : undefined;
      if (farPorts.length !== lacking) return { far, socket };
      const taken = linkAt(topology, far, farPorts[at]);
      return taken === undefined
        ? { far, socket, farPort: farPorts[at] }
        : { far, socket, occupant: to[taken] };
    });
  });
}

function isSameSet(a: readonly string[], b: readonly string[]): boolean {
  return a.length === b.length && a.every((one) => b.includes(one));
}
