import fc from "fast-check";
import { expect, test } from "vitest";
import { fatTree, torus } from "../../../kernel-lib/src/network/topology/generators";
import { coordinatesOf, nodeCountOf } from "../../../kernel-lib/src/network/topology/grid";
import { checkMapping } from "../../../kernel-lib/src/tuning/mapping/check";
import { hilbertOrder } from "../../../kernel-lib/src/tuning/mapping/hilbert";
import {
  isMappingName,
  mappingNames,
  namedMapping,
} from "../../../kernel-lib/src/tuning/mapping/named";
import { linkLoads, mapping } from "../../../kernel-lib/src/tuning/mapping/place";
import { resolveJob } from "../../../kernel-lib/src/tuning/traffic/job";
import { pattern } from "../../../kernel-lib/src/tuning/traffic/patterns";
import { placing } from "../../support/traffic";

const sizesUpTo = (max: number) =>
  fc.array(fc.integer({ min: 1, max }), { minLength: 2, maxLength: 4 });
const square = torus([4, 4]);
const ring = pattern("ring", { ranks: 7 });

test("the curve visits each point of any grid once, a step at a time", () => {
  const property = fc.property(sizesUpTo(11), (sizes) => {
    const order = [...hilbertOrder(sizes)];
    const points = order.map((index) => coordinatesOf(sizes, index));
    const steps = points
      .slice(1)
      .map((point, turn) =>
        point.reduce((sum, at, axis) => sum + Math.abs(at - points[turn][axis]), 0),
      );
    return (
      order.sort((a, b) => a - b).every((index, turn) => index === turn) &&
      order.length === nodeCountOf(sizes) &&
      steps.every((step) => step === 1)
    );
  });
  fc.assert(property, { seed: 4, numRuns: 300 });
});

test.each([
  ["default", {}, [0, 1, 2, 3, 4, 5, 6]],
  ["default", { ranksPerNode: 3 }, [0, 0, 0, 1, 1, 1, 2]],
  ["cyclic", { ranksPerNode: 3 }, [0, 1, 2, 0, 1, 0, 1]],
  ["yx", {}, [0, 4, 8, 12, 1, 5, 9]],
  ["yx", { nodes: "8-15" }, [8, 12, 9, 13, 10, 14, 11]],
  ["blocks-2x2", {}, [0, 1, 4, 5, 2, 3, 6]],
  ["hilbert", {}, [0, 1, 5, 4, 8, 12, 13]],
])("%s %j", (name, options, nodes) => {
  expect([...mapping(square, ring, name, options).nodeOf]).toEqual(nodes);
});

test("blocks keep a tile of the ranks' grid on a node, or under a switch", () => {
  const halo = pattern("halo", { grid: [8, 8] });
  expect(linkLoads(square, halo, { mapping: "blocks" })).toMatchObject({
    maxLinkLoad: 2,
    meanHops: 0.5,
  });
  const tree = fatTree({ leaves: 4, spines: 1, hostsPerLeaf: 16 });
  expect(linkLoads(tree, halo, { mapping: "blocks" }).meanHops).toBe(2.5);
});

test("random follows its seed", () => {
  const [first, again, other] = [1, 1, 2].map((seed) => mapping(square, ring, "random", { seed }));
  expect(again).toEqual(first);
  expect(other).not.toEqual(first);
});

test("every mapping on offer keeps to the allocation and the ranks per node", () => {
  const property = fc.property(
    sizesUpTo(5),
    sizesUpTo(4),
    fc.integer({ min: 1, max: 3 }),
    (sizes, grid, step) => {
      const machine = torus(sizes);
      const nodes = machine.nodes.filter((_, node) => node % step === 0).map(({ id }) => id);
      const job = resolveJob(machine, pattern("halo", { grid }), { nodes });
      for (const name of mappingNames(job)) {
        expect(isMappingName(name)).toBe(true);
        expect(() => checkMapping(job, namedMapping(job, name))).not.toThrow();
      }
    },
  );
  fc.assert(property, { seed: 4, numRuns: 60 });
});

test.each([
  [{ mapping: "hilbret" }, 'no mapping "hilbret". Nearest first, there are: "hilbert"'],
  [{ mapping: placing([0, 1]) }, "places 2 ranks, and the traffic has 7"],
  [{ mapping: placing([0, 1, 2, 3, 4, 5, 16]) }, "Rank 6 is on node 16, which is not a host"],
  [{ mapping: placing([0, 1, 2, 3, 4, 5, 9]), nodes: "0-7" }, 'rank 6 on "1,2", which is outside'],
  [{ mapping: placing([0, 1, 2, 3, 4, 5, 5]), ranksPerNode: 1 }, "already has 1 rank"],
])("a mapping that does not suit the job is refused (%#)", (options, message) => {
  expect(() => linkLoads(square, ring, options)).toThrow(message);
});
