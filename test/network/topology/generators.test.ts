import fc from "fast-check";
import { expect, test } from "vitest";
import {
  dragonfly,
  fatTree,
  mesh,
  racks,
  torus,
} from "../../../kernel-lib/src/network/topology/generators";
import { coordinatesOf, nodeAt } from "../../../kernel-lib/src/network/topology/grid";
import { cablesOf } from "../../../kernel-lib/src/network/topology/topology";
import { census, expectSound, linkTexts } from "../../support/topologies";

test("a torus numbers its nodes with x fastest, and its links by port", () => {
  const cube = torus([8, 8, 8]);
  expect(cube.nodes[3 + 64 * 7]).toEqual({ id: "451", kind: "host", name: "3,0,7" });
  expect(linkTexts(cube).slice(0, 6)).toEqual([
    "0,0,0 [+x] → 1,0,0",
    "0,0,0 [-x] → 7,0,0",
    "0,0,0 [+y] → 0,1,0",
    "0,0,0 [-y] → 0,7,0",
    "0,0,0 [+z] → 0,0,1",
    "0,0,0 [-z] → 0,0,7",
  ]);
});

test("every grid has the cables that its sizes give", () => {
  const anySizes = fc.array(fc.integer({ min: 1, max: 4 }), { minLength: 2, maxLength: 5 });
  const property = fc.property(anySizes, fc.boolean(), (sizes, wraps) => {
    const grid = (wraps ? torus : mesh)(sizes);
    const { length } = grid.nodes;
    const along = (size: number) => (length / size) * (wraps && size > 1 ? size : size - 1);
    expectSound(grid);
    expect(grid.links.length / 2).toBe(sizes.reduce((sum, size) => sum + along(size), 0));
    expect(nodeAt(sizes, coordinatesOf(sizes, length - 1))).toBe(length - 1);
  });
  fc.assert(property, { seed: 1 });
});

test.each([
  ["4-ary fat tree", fatTree({ pods: 4, leaves: 2, spines: 2, hostsPerLeaf: 2 }), [16, 20, 0, 48]],
  ["two-level tree", fatTree({ leaves: 3, spines: 2, hostsPerLeaf: 4 }), [12, 5, 0, 18]],
  ["dragonfly", dragonfly({ groups: 9, switchesPerGroup: 4, hostsPerSwitch: 2 }), [72, 36, 0, 162]],
  ["row of racks", racks({ racks: 3, hostsPerRack: 5, spines: 2 }), [15, 5, 0, 21]],
])("a %s has its hosts, switches and cables", (_, topology, counts) => {
  expectSound(topology);
  expect(census(topology)).toEqual(counts);
});

test("a dragonfly joins every two groups, evenly over their switches", () => {
  const fly = dragonfly({ groups: 5, switchesPerGroup: 2, hostsPerSwitch: 1 });
  const global = [...cablesOf(fly)]
    .map(({ from, to }) => [fly.nodes[from], fly.nodes[to]])
    .filter(([a, b]) => a.group !== b.group);
  expect(new Set(global.map(([a, b]) => `${a.group} ${b.group}`)).size).toBe(10);
  for (const node of fly.nodes.filter(({ kind }) => kind === "switch")) {
    expect(global.filter((ends) => ends.includes(node))).toHaveLength(2);
  }
});

test.each([
  [() => torus([8]), /2 to 5 sizes/],
  [() => mesh([2, 2.5]), /whole number/],
  [() => torus([1e9, 1e9]), /limit of 1,000,000 nodes/],
  [() => dragonfly({ groups: 1e4, switchesPerGroup: 1, hostsPerSwitch: 1 }), /4,000,000 cables/],
  [() => racks({ racks: 2 } as never), /hostsPerRack is needed/],
  [() => racks({ racks: 2, hostPerRack: 2 } as never), /no option "hostPerRack".*"hostsPerRack"/],
  [() => fatTree({ leaves: 2, spines: 2, hostsPerLeaf: 1, cores: 3 }), /multiple of spines/],
])("bad sizes are refused: %#", (generate, message) => {
  expect(generate).toThrow(message);
});
