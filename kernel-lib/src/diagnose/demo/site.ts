// The invented site of `demoFabric`, and what is wrong with it. docs/reference/demo-data.md tells the story.
import { range } from "d3-array";
import { expandHostlist } from "../../core/hostlist";
import { addressesOf, NO_PORT, type Routes } from "../../network/routes/routes";
import { TopologyBuilder } from "../../network/topology/builder";
import { linksOf } from "../../network/topology/find";
import { rateNamed } from "../../network/topology/rate";
import type { Topology } from "../../network/topology/topology";
import type { ScheduledJob } from "../job/diagnosis";

const [SPINES, LEAVES, HOSTS_PER_LEAF] = [4, 8, 8];
export const HOSTS: readonly string[] = expandHostlist(`cn[01-${LEAVES * HOSTS_PER_LEAF}]`);

export const MINUTE = 60_000;
/** The counters cover the half hour from then on. */
export const START: number = Date.UTC(2025, 3, 10, 9);
export const MINUTES = 30;

export const FAULTS = {
  slowNode: "cn12",
  narrowCable: "leaf2 spine3",
  missingCable: "leaf4 spine2",
  noisyHost: "cn44",
} as const;

export interface DemoJob extends ScheduledJob {
  /** What each of its nodes would send at most, in bytes a second. */
  readonly appetite: number;
  /** The minutes from one peak of its traffic to the next. */
  readonly period: number;
}

export const JOBS: readonly DemoJob[] = (
  [
    ["4711", "cfd", "cn[01-04,09-16,34-36,38]", 7e9, 7],
    ["4718", "checkpoint", "cn[05-08,33,37]", 19e9, 10],
    ["4720", "training", "cn[17-32]", 9e9, 4],
    ["4723", "assembly", "cn[41-46]", 4e9, 13],
    ["4726", "climate", "cn[49-64]", 6e9, 9],
  ] as const
).map(([id, name, hostlist, appetite, period]) => ({
  ...{ id, name, nodes: expandHostlist(hostlist), state: "COMPLETED", appetite, period },
  start: new Date(START),
  end: new Date(START + MINUTES * MINUTE),
}));

/** A two-level fat tree, as it was built or as it is today. */
export function cabling(isSick: boolean): Topology {
  const builder = new TopologyBuilder();
  const switches = (name: string, count: number): number[] =>
    range(count).map((index) => builder.addNode({ id: `${name}${index + 1}`, kind: "switch" }));
  const [spines, leaves] = [switches("spine", SPINES), switches("leaf", LEAVES)];
  const rate = rateNamed("4xHDR");
  HOSTS.forEach((id, index) => {
    const leaf = leaves[Math.floor(index / HOSTS_PER_LEAF)];
    builder.addCable(leaf, builder.addNode({ id, kind: "host" }), { rate });
  });
  leaves.forEach((leaf, row) =>
    spines.forEach((spine, column) => {
      const cable = isSick && [leaf, spine].map((node) => builder.nodeAt(node).id).join(" ");
      if (cable === FAULTS.missingCable) return;
      builder.addCable(leaf, spine, {
        fromPort: String(HOSTS_PER_LEAF + column + 1),
        toPort: String(row + 1),
        rate: cable === FAULTS.narrowCable ? rateNamed("1xHDR") : rate,
      });
    }),
  );
  const name = isSick ? "Synthetic fabric" : "Synthetic fabric, as built";
  return { ...builder.finish(name, "fat-tree"), synthetic: true };
}

/** D-mod-k routing: host d is reached through spine d mod k, or the next that joins the two leaves. */
export function routing(topology: Topology): Routes {
  const { nodes, links } = topology;
  const addresses = addressesOf(topology);
  const linkBetween = (from: number, to: number): number | undefined =>
    linksOf(topology, from).find((link) => links.to[link] === to);
  const tables = nodes.map(({ kind }, node) => {
    if (kind !== "switch") return undefined;
    const table = new Uint8Array(HOSTS.length + 1).fill(NO_PORT);
    addresses.forEach((address, last) => {
      if (address === 0) return;
      const leaf = links.from[last];
      const viaSpines = range(SPINES)
        .map((turn) => (address - 1 + turn) % SPINES)
        .flatMap((spine) =>
          linkBetween(spine, leaf) === undefined ? [] : (linkBetween(node, spine) ?? []),
        );
      const next = node === leaf ? last : (linkBetween(node, leaf) ?? viaSpines.at(0));
      if (next !== undefined) table[address] = Number(links.portNames[links.port[next]]);
    });
    return table;
  });
  return { name: "synthetic tables", tables, addresses, warnings: [] };
}
