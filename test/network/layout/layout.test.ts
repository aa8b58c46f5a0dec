import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { dragonfly, fatTree, mesh, racks, readTopology, torus } from "../../../kernel-lib/src";
import { flatLayout, spatialLayout } from "../../../kernel-lib/src/network/layout/lay-out";
import type { Layout } from "../../../kernel-lib/src/network/layout/layout";
import { TopologyBuilder } from "../../../kernel-lib/src/network/topology/builder";
import type { Topology } from "../../../kernel-lib/src/network/topology/topology";
import { hasShared, shared } from "../../support/shared";

const at = ({ positions }: Layout, node: number) => [...positions.subarray(3 * node, 3 * node + 3)];
const apart = (a: number[], b: number[]) => Math.hypot(...a.map((value, i) => value - b[i]));
const indexOf = ({ nodes }: Topology, name: string) => nodes.findIndex((n) => n.name === name);

function endOf({ links }: Topology, layout: Layout, link: number) {
  const [from, to] = [at(layout, links.from[link]), at(layout, links.to[link])];
  return from.map(
    (own, i) => (layout.isStub[link] ? own : (own + to[i]) / 2) + layout.bends[3 * link + i],
  );
}

/** Nodes are cubes that never meet, and no two links of a node end in one place. */
function expectClear(topology: Topology, layout: Layout) {
  const { nodes, links } = topology;
  const shifts = layout.slicings.flatMap((slicing) => slicing.shifts.flat());
  expect([...layout.positions, ...layout.bends, ...shifts].every(Number.isFinite)).toBe(true);
  const places = nodes.map((_, node) => at(layout, node));
  const touches = (a: number, b: number) =>
    places[a].every(
      (value, i) => Math.abs(value - places[b][i]) < (layout.sizes[a] + layout.sizes[b]) / 2,
    );
  expect(nodes.filter((_, a) => places.some((_, b) => b < a && touches(a, b)))).toEqual([]);
  expect(layout.sizes.every((size) => size > 0)).toBe(true);
  const ends = Array.from(links.from, (node, link) => `${node} ${endOf(topology, layout, link)}`);
  expect(new Set(ends).size).toBe(links.length);
  expect(layout.directionOf.every((direction) => direction < layout.directions.length)).toBe(true);
  expect(
    layout.labels
      .flatMap((label) => label.nodes ?? label.node)
      .every((node) => node < nodes.length),
  ).toBe(true);
}

function expectBothClear(topology: Topology) {
  const flat = flatLayout(topology);
  expectClear(topology, spatialLayout(topology));
  expectClear(topology, flat);
  expect([...flat.positions, ...flat.bends].filter((z, i) => i % 3 === 2 && z !== 0)).toEqual([]);
}

function graph(nodes: object[], cables: number[][]) {
  const builder = new TopologyBuilder();
  nodes.forEach((node, index) => builder.addNode({ id: `n${index}`, kind: "host", ...node }));
  for (const [a, b] of cables) if (a !== b) builder.addCable(a, b);
  return builder.finish("test", "graph");
}

describe("nothing is hidden", () => {
  test("in grids of any shape", () => {
    const sizes = fc.array(fc.integer({ min: 1, max: 4 }), { minLength: 2, maxLength: 5 });
    const property = fc.property(sizes, fc.constantFrom(torus, mesh), (s, make) =>
      expectBothClear(make(s)),
    );
    fc.assert(property, { seed: 1, numRuns: 40 });
  });

  test.each([
    fatTree({ leaves: 4, spines: 2, hostsPerLeaf: 6, pods: 3 }),
    dragonfly({ groups: 5, switchesPerGroup: 4, hostsPerSwitch: 3, globalCables: 2 }),
    dragonfly({ groups: 50, switchesPerGroup: 2, hostsPerSwitch: 1 }),
    racks({ racks: 20, hostsPerRack: 16 }),
    { ...mesh([5, 5, 3]), grid: undefined, name: "A mesh known only by its cables" },
  ])("in: $name", expectBothClear);

  test("in a long chain of switches", () => {
    const switches = Array(30).fill({ kind: "switch" });
    expectBothClear(
      graph(
        [{}, ...switches],
        switches.map((_, node) => [node, node + 1]),
      ),
    );
  });

  test("in any graph", () => {
    const node = fc.record({
      kind: fc.constantFrom("host", "host", "switch", "other"),
      host: fc.constantFrom(undefined, undefined, "a", "b"),
      device: fc.constantFrom(undefined, undefined, undefined, "mlx5_0"),
      group: fc.constantFrom(undefined, "g", "h"),
    });
    const cables = fc.array(fc.tuple(fc.nat(), fc.nat()), { maxLength: 40, size: "max" });
    const property = fc.property(
      fc.array(node, { minLength: 1, maxLength: 30, size: "max" }),
      cables,
      (nodes, ends) =>
        expectBothClear(
          graph(
            nodes,
            ends.map((pair) => pair.map((end) => end % nodes.length)),
          ),
        ),
    );
    fc.assert(property, { seed: 1, numRuns: 300 });
  });
});

test("a torus has stubs where it wraps, and a slicing for each axis", () => {
  const topology = torus([4, 3, 5]);
  const layout = spatialLayout(topology);
  const { from, to } = topology.links;
  expect(layout.isStub.filter(Boolean).length).toBe(2 * (3 * 5 + 4 * 5 + 4 * 3));
  from.forEach((node, link) => {
    expect(apart(at(layout, node), at(layout, to[link])) > 1).toBe(layout.isStub[link] === 1);
  });
  const node = indexOf(topology, "3,0,4");
  const planes = layout.slicings.map(({ planes, planeOf }) => planes[planeOf[node]]);
  expect(planes).toEqual(["x = 3", "y = 0", "z = 4"]);
});

test("further axes fold into labelled blocks, which stay clear when spread", () => {
  const topology = torus([3, 3, 2, 4, 2]);
  const layout = spatialLayout(topology);
  expect(layout.labels.map(({ text }) => text)).toEqual(
    expect.arrayContaining(["a", "c", "d=3 e=1"]),
  );
  for (const { planeOf, shifts } of layout.slicings) {
    const positions = layout.positions.map(
      (value, i) => value + shifts[planeOf[(i / 3) | 0]][i % 3],
    );
    expectClear(topology, { ...layout, positions });
  }
});

test("switches are in tiers, and each host is nearest its own leaf", () => {
  const topology = fatTree({ leaves: 4, spines: 2, hostsPerLeaf: 9, pods: 4 });
  const layout = spatialLayout(topology);
  const named = (role: string) =>
    [...topology.nodes.keys()].filter((n) => topology.nodes[n].name.startsWith(role));
  const heights = ["node", "leaf", "spine", "core"].flatMap((role) => [
    ...new Set(named(role).map((node) => at(layout, node)[1])),
  ]);
  expect(heights).toHaveLength(4);
  expect(heights).toEqual([...new Set(heights)].sort((a, b) => a - b));
  for (const host of named("node")) {
    const reach = (leaf: number) => apart(at(layout, host), at(layout, leaf));
    const [nearest] = named("leaf").sort((a, b) => reach(a) - reach(b));
    expect(nearest).toBe(topology.links.to[topology.links.starts[host]]);
  }
});

test("a ring's neighbours are next to each other, whatever their order in the file", () => {
  for (const count of [11, 101]) {
    const cables = Array.from({ length: count }, (_, node) => [node, (node + 4) % count]);
    const layout = flatLayout(graph(Array(count).fill({}), cables));
    const long = cables.filter(([a, b]) => apart(at(layout, a), at(layout, b)) > 2);
    expect(long.length).toBeLessThanOrEqual(count > 48 ? 1 : 0);
  }
});

test("a large tree has a compact footprint", () => {
  const { positions } = spatialLayout(fatTree({ leaves: 400, spines: 4, hostsPerLeaf: 16 }));
  const [width, depth] = [0, 2].map((axis) =>
    Math.max(...positions.filter((_, i) => i % 3 === axis)),
  );
  expect(width / depth).toBeGreaterThan(1 / 4);
  expect(width / depth).toBeLessThan(4);
});

test.skipIf(!hasShared)(
  "a rail-optimised fabric has two tiers, and adapters together",
  async () => {
    const topology = await readTopology(shared("data/infiniband/ndr-fabric.ibnetdiscover"));
    expectBothClear(topology);
    for (const layout of [spatialLayout(topology), flatLayout(topology)]) {
      const first = new Map<string, number[]>();
      topology.nodes.forEach(({ host }, node) => {
        if (!host?.includes("dgx")) return;
        if (!first.has(host)) first.set(host, at(layout, node));
        expect(apart(first.get(host)!, at(layout, node))).toBeLessThan(3);
      });
      expect(first.size).toBeGreaterThan(100);
      const [{ planes, planeOf }] = layout.slicings;
      const tiers = (word: string) =>
        new Set(
          topology.nodes.flatMap(({ name }, node) =>
            name.includes(word) ? planes[planeOf[node]] : [],
          ),
        );
      expect(tiers("IBLEAF")).toEqual(new Set(["leaf switches"]));
      expect(tiers("IBSPINE")).toEqual(new Set(["level 2 switches"]));
    }
  },
);
