import { findPrograms } from "../../kernel-lib/src/jupyter/programs";
import { fatTree, torus } from "../../kernel-lib/src/network/topology/generators";
import { optimiseMapping } from "../../kernel-lib/src/notebook/optimise-mapping";
import { resolveJob } from "../../kernel-lib/src/tuning/traffic/job";
import { loadsOf } from "../../kernel-lib/src/tuning/traffic/loads";
import { hostsOf } from "../../kernel-lib/src/tuning/traffic/machines";
import { patternFor, PATTERNS } from "../../kernel-lib/src/tuning/traffic/patterns";
import type { Traffic } from "../../kernel-lib/src/tuning/traffic/traffic";
import { shuffledHalo, shuffledPattern, shuffledPoints } from "../support/shuffled-traffic";
import type { Benchmark, Figure } from "./harness";
import { mapWithScotch, SCOTCH, torusTarget, treeTarget } from "./mapping-scotch";

const SHARE_OF_SCOTCH = 0.9;

/** The traffic, the torus, and the seed of both the shuffle and the search. */
const CASES: [(seed: number) => Traffic, number[], number][] = [
  [(seed) => shuffledHalo([8, 8, 8], seed), [8, 8, 8], 1],
  [(seed) => shuffledHalo([32, 16], seed), [8, 8, 8], 1],
  [(seed) => shuffledPoints(512, seed), [8, 8, 8], 1],
  [(seed) => shuffledHalo([16, 16, 16], seed), [16, 16, 16], 1],
  [(seed) => shuffledHalo([32, 16], seed), [8, 8, 8], 2],
  [(seed) => shuffledPoints(512, seed), [8, 8, 8], 3],
  [(seed) => shuffledHalo([6, 10, 7], seed), [10, 7, 6], 4],
  [(seed) => shuffledHalo([24, 20], seed), [10, 8, 6], 5],
  [(seed) => shuffledHalo([64, 64], seed), [16, 16, 16], 6],
  [(seed) => shuffledPoints(4096, seed), [16, 16, 16], 7],
  // Scotch can come near the best on these two, which leaves little to gain.
  [(seed) => shuffledHalo([16, 8, 4], seed), [8, 8, 8], 8],
  [(seed) => shuffledPoints(64, seed), [4, 4, 4], 9],
];

export const mappingSearch: Benchmark = {
  name: "mapping-search",
  skip: findPrograms(SCOTCH).length > 0 ? undefined : `${SCOTCH} (Debian: scotch) is not installed`,
  async run() {
    const figures: Figure[] = [];
    for (const [trafficOf, sizes, seed] of CASES) {
      figures.push(...(await compare(trafficOf(seed), sizes, seed)));
    }
    return figures;
  },
};

const onTorus = (...sizes: number[]) => ({ topology: torus(sizes), target: torusTarget(sizes) });
const onTree = (pods: number, leaves: number, hostsPerLeaf: number) => ({
  topology: fatTree({ pods, leaves, hostsPerLeaf, spines: 2 }),
  target: treeTarget([pods, leaves, hostsPerLeaf]),
});

/** Every pattern, with its ranks as given and shuffled. A figure is the worse of those two. */
export const mappingPatterns: Benchmark = {
  name: "mapping-patterns",
  skip: mappingSearch.skip,
  async run() {
    const machines = [
      { ...onTorus(8, 8, 8), seed: 1 },
      { ...onTorus(6, 5, 7), seed: 11 },
      { ...onTorus(12, 10), seed: 11 },
      { ...onTorus(4, 4, 2), seed: 11, ranksPerNode: 8 },
      { ...onTree(3, 6, 7), seed: 11 },
    ];
    const figures: Figure[] = [];
    for (const { topology, target, seed, ranksPerNode = 1 } of machines) {
      const ranks = hostsOf(topology).length * ranksPerNode;
      for (const name of PATTERNS) {
        const given = patternFor(name, { topology, ranks }, { seed });
        const ratios = [];
        for (const traffic of [given, shuffledPattern(given, seed)]) {
          const job = resolveJob(topology, traffic);
          const ours = loadsOf(job, await optimiseMapping(topology, traffic, { seed }));
          const { meanHops } = mapWithScotch(job, target);
          ratios.push(ours.meanHops === meanHops ? 1 : ours.meanHops / meanHops);
        }
        figures.push({
          name: `mapping-patterns: ${name}, ${ranks} ranks on ${topology.name}`,
          value: Math.max(...ratios),
          target: 1,
          unit: "of Scotch's hops",
        });
      }
    }
    return figures;
  },
};

async function compare(traffic: Traffic, sizes: number[], seed: number): Promise<Figure[]> {
  const job = resolveJob(torus(sizes), traffic);
  const scotch = mapWithScotch(job, torusTarget(sizes));
  const start = performance.now();
  const mapping = await optimiseMapping(job.topology, traffic, { seed });
  const seconds = (performance.now() - start) / 1000;
  const name = `mapping-search: ${traffic.name} on ${sizes.join("×")}, seed ${seed}`;
  return [
    {
      name,
      value: loadsOf(job, mapping).meanHops,
      target: SHARE_OF_SCOTCH * scotch.meanHops,
      unit: "hops",
      peer: { name: "Scotch", value: scotch.meanHops },
    },
    {
      name,
      value: seconds,
      target: traffic.ranks <= 512 ? 10 : 60,
      unit: "s",
      peer: { name: "Scotch", value: scotch.seconds },
    },
  ];
}
