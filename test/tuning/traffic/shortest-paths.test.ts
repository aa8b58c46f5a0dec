import fc from "fast-check";
import { expect, test } from "vitest";
import { readTopology } from "../../../kernel-lib/src/io/network/read-topology";
import { TopologyBuilder } from "../../../kernel-lib/src/network/topology/builder";
import { fatTree } from "../../../kernel-lib/src/network/topology/generators";
import type { Topology } from "../../../kernel-lib/src/network/topology/topology";
import { exportMapping } from "../../../kernel-lib/src/tuning/mapping/export";
import { linkLoads } from "../../../kernel-lib/src/tuning/mapping/place";
import { loadsFrame } from "../../../kernel-lib/src/tuning/traffic/loads-frame";
import { hostsOf } from "../../../kernel-lib/src/tuning/traffic/machines";
import { pattern, patternFor } from "../../../kernel-lib/src/tuning/traffic/patterns";
import { MODEL_LABEL } from "../../../kernel-lib/src/tuning/traffic/traffic";
import { hasShared, shared } from "../../support/shared";
import { matrixOf, placing, twoRails } from "../../support/traffic";

/** Every shortest path, as a list of links, by trying every longer walk in turn. */
function allShortestPaths({ nodes, links }: Topology, source: number, target: number) {
  const machine = (node: number) => nodes[node].host ?? nodes[node].id;
  const linksFrom = (node: number) =>
    [...links.from.keys()].filter((link) => machine(links.from[link]) === machine(node));
  const forwards = (node: number) =>
    nodes[node].kind !== "host" ||
    linksFrom(node).some(
      (link) => nodes[links.to[link]].kind === "host" && machine(links.to[link]) !== machine(node),
    );
  let walks = [{ at: source, path: [] as number[], seen: [machine(source)] }];
  while (walks.length > 0) {
    const arrived = walks.filter(({ at }) => machine(at) === machine(target));
    if (arrived.length > 0) return arrived.map(({ path }) => path);
    walks = walks
      .filter(({ at, path }) => path.length === 0 || forwards(at))
      .flatMap(({ at, path, seen }) =>
        linksFrom(at)
          .filter((link) => !seen.includes(machine(links.to[link])))
          .map((link) => ({
            at: links.to[link],
            path: [...path, link],
            seen: [...seen, machine(links.to[link])],
          })),
      );
  }
  return [];
}

const HOSTS = ["a", "a", "b", "c", "d"];
const graphs = fc
  .array(fc.tuple(fc.nat(8), fc.integer({ min: 4, max: 8 })), { minLength: 8, maxLength: 20 })
  .map((cables) => {
    const builder = new TopologyBuilder();
    HOSTS.forEach((host, index) => builder.addNode({ id: `adapter${index}`, kind: "host", host }));
    for (const id of "wxyz") builder.addNode({ id, kind: "switch" });
    for (const [from, to] of cables) builder.addCable(from, to);
    return builder.finish("random");
  });

test("loads equal those from listing every shortest path", () => {
  const places = fc.array(fc.nat(4), { minLength: 4, maxLength: 4 });
  const rows = fc.array(fc.tuple(fc.nat(3), fc.nat(3), fc.nat(9)), { minLength: 1, maxLength: 6 });
  const outcomes = { routed: 0, refused: 0 };
  const property = fc.property(
    graphs,
    places,
    fc.option(rows, { freq: 3 }),
    (graph, places, rows) => {
      const traffic = rows ? matrixOf(...rows) : pattern("all-to-all", { ranks: 4 });
      const pairs = rows ?? places.flatMap((_, a) => places.map((_, b) => [a, b, 1]));
      const run = () => linkLoads(graph, traffic, { mapping: placing(places) });
      const expected = new Float64Array(graph.links.length);
      for (const [a, b, volume] of pairs.filter((pair) => pair[2] > 0)) {
        const paths = allShortestPaths(graph, places[a], places[b]);
        if (paths.length === 0) {
          outcomes.refused++;
          return void expect(run).toThrow("No path leads from");
        }
        for (const link of paths.flat()) expected[link] += volume / paths.length;
      }
      outcomes.routed++;
      run().links.forEach((load, link) => expect(load).toBeCloseTo(expected[link], 9));
    },
  );
  fc.assert(property, { seed: 4, numRuns: 500 });
  expect(Math.min(outcomes.routed, outcomes.refused)).toBeGreaterThan(50);
});

test("a host sends on all of its adapters, and carries nothing for others", () => {
  const loads = linkLoads(twoRails, matrixOf([0, 1, 10]));
  expect([...loads.links.filter(Boolean)]).toEqual([5, 5, 5, 5]);
  expect(() => linkLoads(twoRails, matrixOf([0, 1, 10]), { nodes: "oak,yew" })).toThrow(
    'No path leads from "oak" to "yew"',
  );
});

test("all-to-all on a fat tree is shared among the spines, and makes a labelled frame", () => {
  const tree = fatTree({ leaves: 4, spines: 2, hostsPerLeaf: 3 });
  const loads = linkLoads(tree, pattern("all-to-all", { ranks: 12 }));
  expect(new Set(loads.links)).toEqual(new Set([11, (3 * 9) / 2]));
  const frame = loadsFrame(tree, loads);
  expect(frame).toMatchObject({ label: MODEL_LABEL, synthetic: true });
  expect(new Set(frame.counters[0].nodes.values)).toEqual(new Set([11, 3 * 11 + 27, 2 * 27]));
  expect(() => loadsFrame(twoRails, loads)).toThrow("not loads of this topology");
});

test.skipIf(!hasShared)(
  "on a real fabric, each machine sends its own and switches pass on all",
  async () => {
    const topology = await readTopology(shared("data/infiniband/ndr-fabric.ibnetdiscover"));
    const { links } = linkLoads(topology, patternFor("all-to-all", { topology }));
    const sent = new Map<string, number>();
    const kept = new Float64Array(topology.nodes.length);
    links.forEach((load, link) => {
      const { kind, host, id } = topology.nodes[topology.links.from[link]];
      if (kind === "host" && load > 0) sent.set(host ?? id, (sent.get(host ?? id) ?? 0) + load);
      kept[topology.links.from[link]] -= load;
      kept[topology.links.to[link]] += load;
    });
    const hostList = exportMapping(topology, placing(hostsOf(topology)), "hostlist");
    expect(new Set(sent.keys())).toEqual(new Set(hostList.trim().split("\n")));
    for (const total of sent.values()) expect(total).toBeCloseTo(sent.size - 1, 6);
    for (const balance of kept) expect(balance).toBeCloseTo(0, 6);
  },
);
