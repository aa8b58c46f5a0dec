import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { fatTree, mesh, torus } from "../../../kernel-lib/src/network/topology/generators";
import { optimiseMapping } from "../../../kernel-lib/src/notebook/optimise-mapping";
import { checkMapping } from "../../../kernel-lib/src/tuning/mapping/check";
import { namedMapping } from "../../../kernel-lib/src/tuning/mapping/named";
import { linkLoads } from "../../../kernel-lib/src/tuning/mapping/place";
import type { SearchProgress } from "../../../kernel-lib/src/tuning/search/options";
import { searchMapping } from "../../../kernel-lib/src/tuning/search/search";
import { resolveJob, routingNames } from "../../../kernel-lib/src/tuning/traffic/job";
import { loadsOf } from "../../../kernel-lib/src/tuning/traffic/loads";
import { pattern, PATTERNS } from "../../../kernel-lib/src/tuning/traffic/patterns";
import { shuffledHalo, shuffledPattern, shuffledPoints } from "../../support/shuffled-traffic";

const tree = fatTree({ leaves: 4, spines: 2, hostsPerLeaf: 4, pods: 2 });

test("on any job, the best mapping is valid, costs what is reported, and never gets worse", () => {
  const jobs = fc.record({
    topology: fc.constantFrom(torus([4, 3, 2]), mesh([5, 3]), torus([2, 1, 3, 2]), tree),
    name: fc.constantFrom(...PATTERNS),
    ranks: fc.integer({ min: 2, max: 40 }),
    keptNodes: fc.constantFrom(1, 2, 3),
    spareSeats: fc.nat(2),
    routing: fc.nat(6),
    objective: fc.constantFrom("hop-bytes" as const, "max-link-load" as const),
    seed: fc.nat(99),
  });
  const property = fc.property(jobs, ({ topology, name, ranks, objective, seed, ...choice }) => {
    const hosts = topology.nodes.filter(({ kind }) => kind === "host");
    const nodes = hosts.filter((_, index) => index % choice.keptNodes === 0).map(({ id }) => id);
    const job = resolveJob(topology, pattern(name, { ranks }), {
      nodes,
      ranksPerNode: Math.ceil(ranks / nodes.length) + choice.spareSeats,
      routing: routingNames(topology).at(choice.routing),
    });
    const figure = objective === "hop-bytes" ? "hopBytes" : "maxLinkLoad";
    const start = namedMapping(job, "random", seed);
    let [cost, share] = [loadsOf(job, start)[figure], 0];
    for (const progress of searchMapping(job, { start, objective, seed, effort: 0.01 })) {
      if (progress.cost > cost || progress.share < share - 1e-9) expect.fail("It went backwards.");
      if (progress.cost < cost || progress.share === 1) {
        const best = checkMapping(job, progress.best());
        expect(loadsOf(job, best)[figure]).toBeCloseTo(progress.cost, 6);
      }
      ({ cost, share } = progress);
    }
    expect(share).toBe(1);
  });
  fc.assert(property, { seed: 1, numRuns: 150 });
}, 60_000);

describe("from a shuffled matrix", { tags: "long" }, () => {
  test.each([
    ["a torus", torus([7, 5, 6]), shuffledHalo([5, 6, 7]), 1, 1],
    ["a mesh", mesh([9, 6]), shuffledHalo([6, 9], 1, false), 1, 1],
    ["a corner of a larger mesh", mesh([9, 9]), shuffledHalo([5, 5], 1, false), 1, 1],
    // Half of a 2×2×2 block's messages leave it.
    ["nodes that hold eight ranks", torus([4, 4, 4]), shuffledHalo([8, 8, 8]), 8, 0.5],
    // Of 32 steps, 24 stay on a leaf (2 hops), 6 in a pod (4), and 2 cross the core (6).
    ["a fat tree", tree, shuffledHalo([32]), 1, 84 / 32],
  ])("finds the best mapping onto %s", async (_, topology, traffic, ranksPerNode, least) => {
    const mapping = await optimiseMapping(topology, traffic, { ranksPerNode, effort: 0.5 });
    expect(linkLoads(topology, traffic, { mapping }).meanHops).toBeLessThanOrEqual(least + 1e-9);
  });

  test("folds a plane into a cube", async () => {
    const [topology, traffic] = [torus([8, 8, 8]), shuffledHalo([32, 16])];
    const mapping = await optimiseMapping(topology, traffic);
    // Unfolded embeddings anneal to 1.36 or more; the best fold known has 17/16.
    expect(linkLoads(topology, traffic, { mapping }).meanHops).toBeLessThan(1.33);
  });

  // Scotch 7.0.3 reaches these on the same matrices, and annealing alone 1.22 and 2.289.
  test.each([
    ["a tree onto a torus", "tree", torus([16, 16]), 300 / 255],
    [
      "a ring onto a fat tree",
      "ring",
      fatTree({ pods: 4, leaves: 8, hostsPerLeaf: 8, spines: 2 }),
      584 / 256,
    ],
  ] as const)("does as well as Scotch with %s", async (_, name, topology, scotch) => {
    const traffic = shuffledPattern(pattern(name, { ranks: 256 }));
    const mapping = await optimiseMapping(topology, traffic, { effort: 0.5 });
    expect(linkLoads(topology, traffic, { mapping }).meanHops).toBeLessThanOrEqual(scotch);
  });

  test("each objective wins on its own figure", async () => {
    const [topology, traffic] = [torus([4, 4, 4]), pattern("random", { ranks: 64 })];
    const short = await optimiseMapping(topology, traffic);
    const even = await optimiseMapping(topology, traffic, { objective: "max-link-load" });
    const [a, b] = [short, even].map((mapping) => linkLoads(topology, traffic, { mapping }));
    expect(a.hopBytes).toBeLessThan(b.hopBytes);
    expect(b.maxLinkLoad).toBeLessThan(a.maxLinkLoad);
  });
});

test("gathers all-to-all traffic, which has no rows, from a line into a square", async () => {
  const [topology, traffic] = [mesh([8, 8]), pattern("all-to-all", { ranks: 4 })];
  const mapping = await optimiseMapping(topology, traffic);
  expect(linkLoads(topology, traffic, { mapping }).meanHops).toBeCloseTo(4 / 3);
});

describe("a run", () => {
  const [topology, traffic] = [torus([4, 4, 4]), shuffledPoints(64)];

  test("depends on its seed, and not on a budget that it keeps to", async () => {
    const run = (options: object) =>
      optimiseMapping(topology, traffic, { effort: 0.1, ...options });
    const first = await run({ seed: 5 });
    expect(await run({ seed: 5, seconds: 600 })).toEqual(first);
    expect(await run({ seed: 6 })).not.toEqual(first);
  });

  test.each([
    ["a signal from a timer", () => ({ signal: AbortSignal.timeout(50) })],
    ["its budget", () => ({ seconds: 0.05 })],
  ])("is ended by %s, with the best so far", async (_, limit) => {
    const seen: SearchProgress[] = [];
    const onProgress = (progress: SearchProgress) => void seen.push(progress);
    const mapping = await optimiseMapping(topology, traffic, {
      effort: 1e6,
      onProgress,
      ...limit(),
    });
    expect(seen.at(-1)?.share).toBeLessThan(1);
    expect(linkLoads(topology, traffic, { mapping }).hopBytes).toBe(seen.at(-1)?.cost);
  });

  test.each([
    [{ objective: "speed" }, /objective takes "hop-bytes" or "max-link-load"/],
    [{ effort: 0 }, /effort takes a number above 0/],
    [{ seconds: NaN }, /seconds takes a number above 0/],
    [{ seed: 0.5 }, /seed takes a whole number/],
    [{ budget: 1 }, /no option "budget"/],
  ])("refuses %o", async (options, message) => {
    await expect(optimiseMapping(topology, traffic, options as object)).rejects.toThrow(message);
  });
});
