import { findPrograms } from "../../kernel-lib/src/jupyter/programs";
import { torus } from "../../kernel-lib/src/network/topology/generators";
import { optimiseMapping } from "../../kernel-lib/src/notebook/optimise-mapping";
import { resolveJob } from "../../kernel-lib/src/tuning/traffic/job";
import { loadsOf } from "../../kernel-lib/src/tuning/traffic/loads";
import type { Traffic } from "../../kernel-lib/src/tuning/traffic/traffic";
import { shuffledHalo, shuffledPoints } from "../support/shuffled-traffic";
import type { Benchmark, Figure } from "./harness";
import { mapWithScotch, SCOTCH } from "./mapping-scotch";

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

async function compare(traffic: Traffic, sizes: number[], seed: number): Promise<Figure[]> {
  const job = resolveJob(torus(sizes), traffic);
  const scotch = mapWithScotch(job);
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
