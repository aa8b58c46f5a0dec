import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { describeLink } from "../../../kernel-lib/src/network/topology/find";
import { mesh, torus } from "../../../kernel-lib/src/network/topology/generators";
import { linkLoads } from "../../../kernel-lib/src/tuning/mapping/place";
import { routingNames } from "../../../kernel-lib/src/tuning/traffic/job";
import { pattern } from "../../../kernel-lib/src/tuning/traffic/patterns";
import { hasShared, shared } from "../../support/shared";
import { loadsByPort, matrixOf, placing } from "../../support/traffic";

const cube = torus([8, 8, 8]);
const halo = pattern("halo", { grid: [8, 8, 8] });
const byAxis = (x: number, y: number, z: number) => ({
  "+x": [x],
  "-x": [x],
  "+y": [y],
  "-y": [y],
  "+z": [z],
  "-z": [z],
});

describe("loads known in closed form", () => {
  test("a halo on its own torus puts 1 on every link", () => {
    const loads = linkLoads(cube, halo);
    expect([...loads.links]).toEqual(Array(3072).fill(1));
    expect(loads).toMatchObject({ maxLinkLoad: 1, meanHops: 1, hopBytes: 3072, synthetic: true });
  });

  test("x → 3x mod 8 triples the x links", () => {
    const mapping = placing(cube.nodes.map((_, rank) => rank - (rank % 8) + ((3 * rank) % 8)));
    const loads = linkLoads(cube, halo, { mapping });
    expect(loadsByPort(cube, loads)).toEqual(byAxis(3, 1, 1));
    expect(loads.meanHops).toBe(5 / 3);
  });

  test.each([
    [[5, 5, 5], byAxis(75, 75, 75)],
    [[3, 5, 7], byAxis(35, 63, 90)],
    [[8, 8, 8], { ...byAxis(640, 640, 640), "-x": [384], "-y": [384], "-z": [384] }],
  ])("all-to-all on %j", (sizes, expected) => {
    const machine = torus(sizes);
    const loads = linkLoads(machine, pattern("all-to-all", { ranks: machine.nodes.length }));
    expect(loadsByPort(machine, loads)).toEqual(expected);
  });

  test("all-to-all on 8³ goes 6.0117 hops", () => {
    expect(linkLoads(cube, pattern("all-to-all", { ranks: 512 })).meanHops).toBeCloseTo(6.0117, 4);
  });

  test.each([
    ["xyz", [2, 2, 10, 10, 50, 50]],
    ["zyx", [50, 50, 10, 10, 2, 2]],
  ])("all-to-one on 5³, routed %s", (routing, intoRoot) => {
    const machine = torus([5, 5, 5]);
    const { links, hopBytes } = linkLoads(machine, pattern("hot-spot", { ranks: 125 }), {
      routing,
    });
    expect([links.filter(Boolean).length, hopBytes]).toEqual([124, 450]);
    expect([...machine.links.reverse.subarray(0, 6)].map((link) => links[link])).toEqual(intoRoot);
  });
});

test.skipIf(!hasShared)("every route on 3×5×7 is SimGrid's", { tags: "long" }, () => {
  const machine = torus([3, 5, 7]);
  const { from, to } = machine.links;
  const mapping = placing(machine.nodes.keys());
  const routes = gunzipSync(readFileSync(shared("data/routes/simgrid-3x5x7.txt.gz")))
    .toString()
    .trim()
    .split("\n");
  expect(routes).toHaveLength(105 * 104);
  const differing = routes.filter((route) => {
    const [source, target, ...hops] = route.split(" ");
    const theirs = hops.map((hop) => {
      const [, a, b, way] = /from_(\d+)_to_(\d+)_(UP|DOWN)/.exec(hop)!;
      return way === "UP" ? `${a}>${b}` : `${b}>${a}`;
    });
    const { links } = linkLoads(machine, matrixOf([+source, +target, 1]), { mapping });
    const ours = [...links.keys()]
      .filter((link) => links[link])
      .map((link) => `${from[link]}>${to[link]}`);
    return ours.sort().join() !== theirs.sort().join();
  });
  expect(differing).toEqual([]);
});

test("a mesh has no way round", () => {
  const machine = mesh([4, 2]);
  const { links } = linkLoads(machine, matrixOf([7, 0, 5]));
  const used = [...links.keys()].filter((link) => links[link] === 5);
  expect(used.map((link) => describeLink(machine, link))).toEqual([
    "0,1 [-y] → 0,0",
    "1,1 [-x] → 0,1",
    "2,1 [-x] → 1,1",
    "3,1 [-x] → 2,1",
  ]);
});

test("ranks that share a node load no link, and count as 0 hops", () => {
  const traffic = matrixOf([0, 1, 30], [1, 2, 10]);
  expect(linkLoads(cube, traffic, { ranksPerNode: 2 })).toMatchObject({
    hopBytes: 10,
    meanHops: 0.25,
  });
  expect(linkLoads(cube, traffic, { ranksPerNode: 3 })).toMatchObject({
    maxLinkLoad: 0,
    busiestLink: -1,
    meanHops: 0,
  });
});

test("all-to-all equals a row for each pair, on any grid, routing and placement", () => {
  const sizes = fc.array(fc.integer({ min: 1, max: 4 }), { minLength: 2, maxLength: 4 });
  const places = fc.array(fc.nat(), { minLength: 2, maxLength: 12 });
  const property = fc.property(
    sizes,
    fc.boolean(),
    places,
    fc.nat(),
    (sizes, wraps, places, choice) => {
      const machine = (wraps ? torus : mesh)(sizes);
      const routings = routingNames(machine);
      const options = {
        routing: routings[choice % routings.length],
        mapping: placing(places.map((place) => place % machine.nodes.length)),
      };
      const rows = places.flatMap((_, a) => places.map((_, b) => [a, b, Number(a !== b)]));
      const quick = linkLoads(machine, pattern("all-to-all", { ranks: places.length }), options);
      const plain = linkLoads(machine, matrixOf(...rows), options);
      expect(quick.links.every((load, link) => Math.abs(load - plain.links[link]) < 1e-9)).toBe(
        true,
      );
      expect(quick.meanHops).toBeCloseTo(plain.meanHops, 9);
    },
  );
  fc.assert(property, { seed: 4, numRuns: 200 });
});
