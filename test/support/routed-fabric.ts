import { range } from "d3-array";
import type { Routes } from "../../kernel-lib/src/network/routes/routes";
import { nodeFinder } from "../../kernel-lib/src/network/topology/find";
import { writeIbnetdiscover } from "./fabric-text";
import { dumpFts, generatedRoutes } from "./generated-routes";
import { parse } from "./topologies";

/**
 * Two spines over some leaves, with synthetic tables. A leaf has its hosts (`cn1`, …) on ports 1 to 4,
 * and the spines on 5 and 6. With two rails, each host has `mlx5_1` on a second set of leaves.
 */
export function routedFabric({ leaves = 3, rails = 1, firstLid = 1, without = "" } = {}) {
  const cable = (from, fromPort, to, toPort) => ({ from, fromPort, to, toPort, rate: "4xEDR" });
  const cables = range(leaves * rails).flatMap((leaf) => [
    ...range(1, 5).map((port) => {
      const adapter = `cn${(leaf % leaves) * 4 + port} mlx5_${Math.floor(leaf / leaves)}`;
      return cable(`leaf${leaf + 1}`, port, adapter, 1);
    }),
    ...[1, 2].map((spine) => cable(`leaf${leaf + 1}`, 4 + spine, `spine${spine}`, leaf + 1)),
  ]);
  const kept = cables.filter(({ from, fromPort }) => `${from}[${fromPort}]` !== without);
  const cabling = writeIbnetdiscover(kept, { firstLid });
  const topology = parse(cabling);
  const routes = generatedRoutes(topology);
  const find = nodeFinder(topology);

  /** The tables, but with each `[switch, host, port]` set. */
  const rerouted = (...entries: (readonly [string, string, number])[]): Routes => {
    const { links } = topology;
    const tables = routes.tables.map((table) => table?.slice());
    for (const [at, host, port] of entries) {
      tables[find(at)[0]]![routes.addresses[links.reverse[links.starts[find(host)[0]]]]] = port;
    }
    return { ...routes, tables };
  };
  const tablesOf = (some = routes) => [...dumpFts(topology, some)];
  return { cabling, topology, routes, rerouted, tablesOf, dump: tablesOf().join("") };
}

/** `leaf1:5 spine1:2 leaf2:1` */
export const spelled = ({ hops }) => hops.map(({ node, port }) => `${node}:${port}`).join(" ");
