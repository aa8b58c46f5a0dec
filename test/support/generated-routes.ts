import { group } from "d3-array";
import { addressesOf, NO_PORT, UNREAD } from "../../kernel-lib/src/network/routes/routes";
import type { Routes } from "../../kernel-lib/src/network/routes/routes";
import { linksOf } from "../../kernel-lib/src/network/topology/find";
import type { Topology } from "../../kernel-lib/src/network/topology/topology";

/**
 * Synthetic tables for any switched topology. Every path is a shortest one, and among equal ports a
 * switch chooses by the destination's number, which on a fat tree is D-mod-k routing.
 */
export function generatedRoutes(topology: Topology): Routes {
  const { nodes, links } = topology;
  const addresses = addressesOf(topology);
  const lasts = [...addresses.keys()].filter((link) => addresses[link] > 0);
  const portOf = (link: number) => Number(links.portNames[links.port[link]]);
  const tables = nodes.map(({ kind }) =>
    kind === "switch"
      ? new Uint8Array(lasts.length + 1).fill(NO_PORT).fill(UNREAD, 0, 1)
      : undefined,
  );
  const trunks = nodes.map((_, node) => linksOf(topology, node).filter((l) => tables[links.to[l]]));
  const byLeaf = group(lasts, (link) => links.from[link]);
  const spread = (starts: number[]) => {
    const hops = new Int32Array(nodes.length).fill(-1);
    for (const node of starts) hops[node] = 0;
    for (const node of starts) {
      for (const link of trunks[node]) {
        if (hops[links.to[link]] >= 0) continue;
        hops[links.to[link]] = hops[node] + 1;
        starts.push(links.to[link]);
      }
    }
    return { hops, reached: starts };
  };
  const levels = spread([...byLeaf.keys()]).hops;

  let numbered = 0;
  for (const [leaf, down] of byLeaf) {
    const { hops, reached } = spread([leaf]);
    for (const link of down) tables[leaf]![addresses[link]] = portOf(link);
    for (const node of reached.slice(1)) {
      const ports = trunks[node].filter((link) => hops[links.to[link]] < hops[node]).map(portOf);
      const stride = trunks[leaf].length ** levels[node];
      down.forEach((link, at) => {
        tables[node]![addresses[link]] = ports[Math.floor((numbered + at) / stride) % ports.length];
      });
    }
    numbered += down.length;
  }
  return { name: "synthetic routes", tables, addresses, warnings: [] };
}

/** Those tables as dump_fts prints them, a switch at a time. The topology needs GUIDs and LIDs. */
export function* dumpFts(topology: Topology, routes = generatedRoutes(topology)) {
  const { nodes, links } = topology;
  const hex = (lid: number) => `0x${lid.toString(16).padStart(4, "0")}`;
  const destinations = nodes.flatMap(({ id, name, kind, lids, ports }, node) => {
    const type = kind === "switch" ? "Switch" : "Channel Adapter";
    const own = kind === "switch" ? [links.starts[node]] : linksOf(topology, node);
    return own.map((link, at) => {
      const { guid = id, lid = lids![at] } = ports?.[at] ?? {};
      // A switch's own LID is reached as one of its hosts is, which is enough for a reader.
      const address = routes.addresses[links.reverse[link]] || 1;
      return {
        node,
        lid,
        address,
        head: hex(lid),
        tail: `: (${type} portguid ${guid}: '${name}')\n`,
      };
    });
  });
  destinations.sort((a, b) => a.lid - b.lid);
  const top = destinations.at(-1)!.lid.toString(16);
  const numbers = Array.from(
    { length: NO_PORT },
    (_, port) => ` ${String(port).padStart(3, "0")} `,
  );

  for (const [node, table] of routes.tables.entries()) {
    if (!table) continue;
    const lines = [];
    for (const to of destinations) {
      const port = to.node === node ? 0 : table[to.address];
      if (port < UNREAD) lines.push(to.head + numbers[port] + to.tail);
    }
    const { id, name } = nodes[node];
    yield (
      `Unicast lids [0x0-0x${top}] of switch DR path slid 0; dlid 0; 0,1 guid ${id} (${name}):\n` +
      `  Lid  Out   Destination\n       Port     Info \n${lines.join("")}${lines.length} valid lids dumped \n`
    );
  }
}
