import fc from "fast-check";
import { expect, test } from "vitest";
import { dragonfly, fatTree, racks, readTopology, torus } from "../../../kernel-lib/src";
import { flatLayout } from "../../../kernel-lib/src/network/layout/lay-out";
import type { Topology } from "../../../kernel-lib/src/network/topology/topology";
import { placeLabels } from "../../../kernel-lib/src/views/network/label-placement";
import { sceneOf } from "../../../kernel-lib/src/views/network/still-scene";
import { hasShared, shared } from "../../support/shared";
import { slurmShapes } from "../../support/slurm-shapes";

const touches = (a, b) =>
  Math.abs(a.x - b.x) < a.halfWidth + b.halfWidth &&
  Math.abs(a.y - b.y) < a.halfHeight + b.halfHeight;

function expectLegible(labels, nodes, width: number, height: number) {
  const isOutside = ({ x, y, halfWidth, halfHeight }) =>
    x < halfWidth || y < halfHeight || x + halfWidth > width || y + halfHeight > height;
  const isCovering = (label) =>
    [...nodes, ...labels].some((other) => other !== label && touches(label, other));
  expect(labels.filter((label) => isOutside(label) || isCovering(label))).toEqual([]);
}

const sheetOf = (boxes) => ({
  width: 300,
  height: 200,
  nodeCount: boxes.length,
  boxOf: (node: number) => boxes[node],
  widthOf: ({ text }) => 6 * text.length,
});

test("wherever the nodes are, labels cover nothing and stay inside the picture", () => {
  const node = fc.record({
    x: fc.integer({ min: -20, max: 320 }),
    y: fc.integer({ min: -20, max: 220 }),
    halfWidth: fc.integer({ min: 1, max: 15 }),
    halfHeight: fc.integer({ min: 1, max: 15 }),
    text: fc.string({ minLength: 1, maxLength: 20 }),
    side: fc.constantFrom("above", "below", "left", "right"),
  });
  const property = fc.property(fc.array(node, { maxLength: 40, size: "max" }), (nodes) => {
    const labels = nodes.map(({ text, side }, index) => ({ text, side, nodes: [index] }));
    expectLegible(placeLabels(labels, sheetOf(nodes)), nodes, 300, 200);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test("in a tight row every second name steps back, on a leader to its own node", () => {
  const row = [60, 100, 140, 180].map((x) => ({ x, y: 100, halfWidth: 8, halfHeight: 8 }));
  const labels = row.map((_, n) => ({ text: `switch-${n}`, nodes: [n], side: "above" as const }));
  const placed = placeLabels(labels, sheetOf(row));
  expect(placed.map(({ x }) => x)).toEqual([60, 100, 140, 180]);
  expect(placed.map(({ leader }) => leader?.x)).toEqual([undefined, 100, undefined, 180]);
});

/** The texts of the still picture, once it is seen that they are legible. */
function stillLabels(topology: Topology, width: number) {
  const scene = sceneOf(flatLayout(topology), topology.links, width, 0.9 * width);
  const nodes = topology.nodes.map((_, index) => {
    const { xc, yc, size } = scene.node(index);
    return { x: xc, y: yc, halfWidth: size / 2, halfHeight: size / 2 };
  });
  expectLegible(scene.labels, nodes, width, scene.height);
  return scene.labels.map(({ lines }) => lines.join(""));
}

test.each([
  [slurmShapes.tree, ["top", "s1", "dev0", "dev17"]],
  [slurmShapes.rings, ["ring0", "ring1", "cn01", "cn16"]],
  [slurmShapes.blocks, ["block1", "block4"]],
  [fatTree({ leaves: 4, spines: 2, hostsPerLeaf: 6, pods: 3 }), ["core0", "pod2"]],
  [dragonfly({ groups: 5, switchesPerGroup: 4, hostsPerSwitch: 3 }), ["group0", "group4"]],
  [racks({ racks: 6, hostsPerRack: 16 }), ["rack0", "rack5"]],
  [torus([4, 4, 4]), ["x", "y", "z=3"]],
])("the still picture is legible, wide and narrow: $0.name", (topology, wanted) => {
  for (const width of [900, 400])
    expect(stillLabels(topology, width)).toEqual(expect.arrayContaining(wanted));
});

test.skipIf(!hasShared)("the real fabric's still names every spine and every rack", async () => {
  const fabric = await readTopology(shared("data/infiniband/ndr-fabric.ibnetdiscover"));
  const labels = stillLabels(fabric, 900);
  expect(labels.filter((text) => text.includes("SPINE"))).toHaveLength(9);
  expect(labels.filter((text) => text.includes("LEAF"))).toHaveLength(8);
  expect(stillLabels(fabric, 400).length).toBeGreaterThan(6);
});
