import { expect, test } from "vitest";
import { torus } from "../../../kernel-lib/src/network/topology/generators";
import { resolveJob } from "../../../kernel-lib/src/tuning/traffic/job";
import { pattern, patternFor } from "../../../kernel-lib/src/tuning/traffic/patterns";
import { rowsOf, twoRails } from "../../support/traffic";

test.each([
  ["halo", { grid: [3], periodic: false }, "0,1,1 1,2,1 1,0,1 2,1,1"],
  ["halo", { grid: [2, 1] }, "0,1,2 1,0,2"],
  ["transpose", { grid: [3, 2] }, "1,2,1 2,4,1 3,1,1 4,3,1"],
  ["ring", { ranks: 3 }, "0,1,1 1,2,1 2,0,1"],
  ["ring", { ranks: 3, periodic: false }, "0,1,1 1,2,1"],
  ["tree", { ranks: 6 }, "1,0,1 2,0,1 3,2,1 4,0,1 5,4,1"],
  ["tree", { ranks: 4, root: 3 }, "0,3,1 1,3,1 2,1,1"],
  ["hot-spot", { ranks: 3, root: 1 }, "0,1,1 2,1,1"],
  ["all-to-all", { ranks: 100_000 }, ""],
] as const)("%s %j", (name, options, rows) => {
  expect(rowsOf(pattern(name, options)).join(" ")).toBe(rows);
});

test("random traffic follows its seed, with six partners each", () => {
  const rows = (seed: number) => rowsOf(pattern("random", { ranks: 20, seed }));
  expect(rows(1)).toHaveLength(120);
  expect(rows(1)).toEqual(rows(1));
  expect(rows(1)).not.toEqual(rows(2));
});

test("a halo takes the shape of the machine that it fills, or else is near a cube", () => {
  const topology = torus([3, 5, 7]);
  const grids = [undefined, 420, 24].map((ranks) => patternFor("halo", { topology, ranks }).grid);
  expect(grids).toEqual([
    [3, 5, 7],
    [6, 10, 7],
    [4, 3, 2],
  ]);
});

test.each([
  [{}, "Give the pattern's size"],
  [{ ranks: 1e9 }, "ranks takes a whole number from 1 to 2,000,000"],
  [{ ranks: 5, grid: [2, 2] }, "has 4 ranks, not 5"],
  [{ grid: [2, 0.5] }, "grid takes a whole number"],
  [{ ranks: 4, root: 4 }, "root takes a whole number from 0 to 3"],
  [{ rank: 4 }, 'no option "rank"'],
])("a pattern refuses %j", (options, message) => {
  expect(() => pattern("halo", options)).toThrow(message);
});

const ring = pattern("ring", { ranks: 5 });

test("an allocation keeps its order, and counts a host's adapters once", () => {
  expect([...resolveJob(twoRails, ring).allocation]).toEqual([0, 2, 4, 5]);
  const job = resolveJob(twoRails, ring, { nodes: ["elm1", "ash", "elm"] });
  expect([[...job.allocation], job.ranksPerNode, job.routing]).toEqual([[2, 0], 3, "shortest"]);
  expect([...resolveJob(torus([4, 4]), ring, { nodes: "4-6,1" }).allocation]).toEqual([4, 5, 6, 1]);
});

test.each([
  [{ ranksPerNode: 1 }, "5 ranks do not fit on 4 nodes"],
  [{ nodes: "rail0" }, '"rail0" is not a host'],
  [{ nodes: "elk" }, 'no host "elk". Nearest first, there are: "elm"'],
  [{ nodes: [] }, "The allocation has no hosts"],
  [{ routing: "xyz" }, 'only "shortest"'],
])("a job refuses %j", (options, message) => {
  expect(() => resolveJob(twoRails, ring, options)).toThrow(message);
});
