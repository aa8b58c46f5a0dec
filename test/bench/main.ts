// `npm run bench [-- NAME…]` runs the benchmarks whose names contain one of the words.
import { availableParallelism, cpus } from "node:os";
import { alertsDahu, alertsHealthy, alertsLarge, alertsPlanted } from "./alerts";
import { compareCoverage } from "./compare";
import { detectDahu } from "./detect-dahu";
import { detectMillion } from "./detect-million";
import { fabricLarge } from "./fabric";
import { formatFigures, isMet, type Benchmark, type Figure } from "./harness";
import {
  incidentsBadRuns,
  incidentsDahu,
  incidentsGenerated,
  incidentsKinds,
  incidentsLarge,
} from "./incidents";
import { jobLarge } from "./job";
import { mappingPatterns, mappingSearch } from "./mapping";
import { measureSpeed } from "./measure";
import { networkFrame } from "./network-frame";
import { overviewDahu } from "./overview";
import { overviewLarge } from "./overview-large";
import { parquet } from "./parquet";
import { peersLarge } from "./peers";
import { read } from "./read";
import { report, reportClusters, reportLarge } from "./report";
import { readFolder } from "./result-folder";
import { routes } from "./routes";
import { startUp } from "./start-up";
import { stream } from "./stream";
import { tableMillion } from "./table";
import { whatIf } from "./what-if";

const BENCHMARKS: Benchmark[] = [
  detectDahu,
  detectMillion,
  read,
  readFolder,
  parquet,
  startUp,
  overviewDahu,
  overviewLarge,
  tableMillion,
  report,
  reportClusters,
  reportLarge,
  networkFrame,
  mappingSearch,
  mappingPatterns,
  fabricLarge,
  routes,
  stream,
  whatIf,
  jobLarge,
  measureSpeed,
  alertsDahu,
  alertsPlanted,
  alertsHealthy,
  alertsLarge,
  incidentsDahu,
  incidentsGenerated,
  incidentsKinds,
  incidentsBadRuns,
  incidentsLarge,
  peersLarge,
  compareCoverage,
];

async function main(words: string[]): Promise<number> {
  const chosen = BENCHMARKS.filter(
    ({ name }) => words.length === 0 || words.some((word) => name.includes(word)),
  );
  if (chosen.length === 0) {
    console.error(
      `No such benchmark. There are: ${BENCHMARKS.map(({ name }) => name).join(", ")}.`,
    );
    return 2;
  }

  const figures: Figure[] = [];
  let hasFailed = false;
  for (const benchmark of chosen) {
    console.error(`${benchmark.name}${benchmark.skip ? ` is skipped: ${benchmark.skip}` : "…"}`);
    if (benchmark.skip) continue;
    try {
      figures.push(...(await benchmark.run()));
    } catch (error) {
      console.error(`${benchmark.name} failed:`, error);
      hasFailed = true;
    }
  }
  console.log(`\nNode ${process.versions.node}, ${availableParallelism()} × ${cpus()[0]?.model}\n`);
  console.log(formatFigures(figures));
  return hasFailed || !figures.every(isMet) ? 1 : 0;
}

main(process.argv.slice(2)).then((status) => (process.exitCode = status));
