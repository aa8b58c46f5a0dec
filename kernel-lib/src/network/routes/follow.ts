import type { Topology } from "../topology/topology";
import { NO_PORT, type Path, type Routes } from "./routes";

/** The path that starts on the link `first` and is addressed to the port at the end of `last`. */
export type Follower = (first: number, last: number) => Path;

export function follower({ nodes, links }: Topology, { tables, addresses }: Routes): Follower {
  const linksByPort: (Int32Array | undefined)[] = [];
  const portsOf = (node: number): Int32Array => {
    const ports = new Int32Array(NO_PORT).fill(-1);
    for (let link = links.starts[node]; link < links.starts[node + 1]; link++) {
      ports[Number(links.portNames[links.port[link]])] = link;
    }
    return ports;
  };
  return (first, last) => {
    const path = [first];
    for (let link = first; link !== last;) {
      const node = links.to[link];
      const table = tables[node];
      if (!table) {
        return { links: path, broken: nodes[node].kind === "switch" ? "no-table" : "wrong-host" };
      }
      const port = table.at(addresses[last]) ?? NO_PORT;
      if (port === NO_PORT) return { links: path, broken: "no-entry" };
      link = (linksByPort[node] ??= portsOf(node))[port];
      if (link < 0) return { links: path, broken: "dead-port" };
      if (path.includes(link)) return { links: path, broken: "loop" };
      path.push(link);
    }
    return { links: path };
  };
}
