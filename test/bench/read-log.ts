import { closeSync, existsSync, mkdirSync, openSync, renameSync, writeSync } from "node:fs";
import path from "node:path";
import { randomLcg, randomNormal } from "d3-random";
import { projectRoot } from "../support/shared";

export const TESTED_METRIC = "mean_temperature";

const HEADER =
  `cluster,node,cpu,jobid,start_time,mean_frequency,${TESTED_METRIC},std_frequency,` +
  "std_temperature,mean_power_cpu,std_power_cpu,mean_power_dram,std_power_dram\n";
const LATER_LEVELS = [0.03, 0.8, 125, 0.01, 16, 0.17];
const CLUSTERS = ["alder", "birch", "cedar", "larch"];
const CPUS = 2;
const ROUNDS = 500;
const NODES_IN_A_JOB = 10;
const FIRST_TIME = 1_600_000_000;
const SECONDS_IN_A_ROUND = 86_400;
const DISTINCT_FILLERS = 4093;

/** As C's `%.9e` writes it. */
const scientific = (value: number) => value.toExponential(9).replace(/(?<=e[+-])(?=\d$)/, "0");

/** A job at a time, each on a few nodes of one cluster. Every node has one job in each round. */
function* jobs(nodes: number): Generator<string> {
  const noise = randomNormal.source(randomLcg(1))();
  const near = (level: number) => scientific(level * (1 + 0.02 * noise()));
  // Formatting every untested cell anew would take longer than the benchmark.
  const fillers = Array.from({ length: DISTINCT_FILLERS }, () => ({
    before: near(2),
    after: LATER_LEVELS.map(near).join(),
  }));
  let [row, jobid] = [0, 1_000_000];
  for (let round = 0; round < ROUNDS; round++) {
    for (let first = 0; first < nodes; first += NODES_IN_A_JOB) {
      const cluster = CLUSTERS[Math.floor((first / nodes) * CLUSTERS.length)];
      const job = `${jobid++},${FIRST_TIME + round * SECONDS_IN_A_ROUND + first}`;
      let lines = "";
      for (let node = first + 1; node <= first + NODES_IN_A_JOB; node++) {
        for (let cpu = 0; cpu < CPUS; cpu++) {
          const { before, after } = fillers[row++ % DISTINCT_FILLERS];
          lines += `${cluster},${node},${cpu},${job},${before},${near(60 + (node % 15))},${after}\n`;
        }
      }
      yield lines;
    }
  }
}

/** The path of a synthetic monitoring log, which is written once and kept. */
export function monitoringLog(rows: number): string {
  const file = path.join(projectRoot, ".cache", `synthetic-log-${rows}.csv`);
  if (existsSync(file)) return file;
  mkdirSync(path.dirname(file), { recursive: true });
  const unfinished = `${file}.part`;
  const descriptor = openSync(unfinished, "w");
  writeSync(descriptor, HEADER);
  for (const lines of jobs(rows / ROUNDS / CPUS)) writeSync(descriptor, lines);
  closeSync(descriptor);
  renameSync(unfinished, file);
  return file;
}
