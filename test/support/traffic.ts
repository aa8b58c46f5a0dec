import { topologyFromRows } from "../../kernel-lib/src/network/topology/from-rows";
import type { Topology } from "../../kernel-lib/src/network/topology/topology";
import { trafficFromRows } from "../../kernel-lib/src/tuning/traffic/pair-table";
import type { Loads, Traffic } from "../../kernel-lib/src/tuning/traffic/traffic";

export const matrixOf = (...rows: (readonly number[])[]) =>
  trafficFromRows(rows.map(([source, target, bytes]) => ({ source, target, bytes })));

export const rowsOf = ({ source, target, volume }: Traffic) =>
  Array.from(source, (rank, row) => [rank, target[row], volume[row]]);

export const placing = (nodes: Iterable<number>) => ({
  name: "mine",
  nodeOf: Uint32Array.from(nodes),
});

/** The distinct loads on each port of a grid. */
export function loadsByPort({ links }: Topology, loads: Loads) {
  const on = (port: number) => [
    ...new Set(loads.links.filter((_, link) => links.port[link] === port)),
  ];
  return Object.fromEntries(links.portNames.map((name, port) => [name, on(port)]));
}

/** `ash` and `elm` have an adapter on each of two rails, `oak` only on the first, `yew` on the second. */
export const twoRails = topologyFromRows({
  nodes: [
    ...["ash0", "ash1", "elm0", "elm1", "oak0", "yew1"].map((id) => ({
      id,
      kind: "host",
      host: id.slice(0, 3),
    })),
    ...["rail0", "rail1"].map((id) => ({ id, kind: "switch" })),
  ],
  links: ["ash0", "ash1", "elm0", "elm1", "oak0", "yew1"].map((from) => ({
    from,
    to: `rail${from[3]}`,
  })),
});
