import type { Topology } from "../topology/topology";
import { NO_PORT, UNREAD, type Path, type PathBreak, type Routes } from "./routes";

/** The link on which a node passes on what is addressed to the port at the end of `last`. */
export type Stepper = (node: number, last: number) => number | Exclude<PathBreak, "loop">;

/** The path that starts on the link `first` and is addressed to the port at the end of `last`. */
export type Follower = (first: number, last: number) => Path;

export function stepper({ nodes, links }: Topology, { tables, addresses }: Routes): Stepper {
  const linksByPort = tables.map((table, node) => {
    if (!table) return undefined;
    const ports = new Int32Array(UNREAD).fill(-1);
    for (let link = links.starts[node]; link < links.starts[node + 1]; link++) {
      ports[Number(links.portNames[links.port[link]])] = link;
    }
    return ports;
  });
  return (node, last) => {
    const table = tables[node];
    if (!table) return nodes[node].kind === "switch" ? "no-table" : "wrong-host";
    const port = table[addresses[last]];
    if (port >= UNREAD) return port === NO_PORT ? "no-entry" : "no-table";
    const link = linksByPort[node]?.[port] ?? -1;
    return link < 0 ? "dead-port" : link;
  };
}

/** A loop's path ends with the link that leads back to a switch that it has passed. */
export function follower(topology: Topology, routes: Routes): Follower {
  const { from, to } = topology.links;
  const step = stepper(topology, routes);
  return (first, last) => {
    const links = [first];
    for (let link = first; link !== last;) {
      const node = to[link];
      const next = step(node, last);
      if (typeof next === "string") return { links, broken: next };
      if (links.some((earlier) => from[earlier] === node)) return { links, broken: "loop" };
      links.push((link = next));
    }
    return { links };
  };
}
