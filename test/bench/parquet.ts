import assert from "node:assert/strict";
import { existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import path from "node:path";
import { writeParquet } from "../support/duckdb";
import { projectRoot } from "../support/shared";
import type { Benchmark } from "./harness";
import { runCheck } from "./read";
import { TESTED_METRIC } from "./read-log";

const SERIES = 5000;
const ROUNDS = 1000;
const ROWS_A_CLUSTER = SERIES * ROUNDS;
const SERIES_IN_A_JOB = 100;

/** The sum of four uniform numbers, whose tails are a little lighter than a Gaussian's. */
const NOISE = [0, 16, 32, 48].map((shift) => `(hash(i) >> ${shift} & 65535)`).join(" + ");

/** A synthetic archive with a folder for each cluster, which is written once and kept. */
async function archiveOf(rows: number): Promise<string> {
  const archive = path.join(projectRoot, ".cache", `synthetic-archive-${rows}`);
  if (existsSync(archive)) return archive;
  const unfinished = `${archive}.part`;
  rmSync(unfinished, { recursive: true, force: true });
  for (let first = 0; first < rows; first += ROWS_A_CLUSTER) {
    const folder = path.join(unfinished, `cluster=c${first / ROWS_A_CLUSTER + 1}`);
    mkdirSync(folder, { recursive: true });
    await writeParquet(
      `SELECT i % ${SERIES} // 2 AS node, i % 2 AS cpu, i // ${SERIES_IN_A_JOB} AS jobid,
         make_timestamp((1600000000 + i % ${ROWS_A_CLUSTER} // ${SERIES} * 86400) * 1000000) AS time,
         55 + (${NOISE}) / 30000 AS ${TESTED_METRIC}, 120.0 + i % 7 AS mean_power
       FROM range(${first}, ${Math.min(first + ROWS_A_CLUSTER, rows)}) AS rows(i)`,
      path.join(folder, "data.parquet"),
    );
  }
  renameSync(unfinished, archive);
  return archive;
}

export const parquet: Benchmark = {
  name: "parquet",
  async run() {
    const rows = Number(process.env.FLEETLENS_BENCH_PARQUET_ROWS ?? 100_000_000);
    assert.ok(Number.isSafeInteger(rows) && rows > 0, "The row count must be a whole number.");
    const { seconds, megabytes } = runCheck(rows, await archiveOf(rows));
    const size = `${rows / 1e6}M rows of Parquet`;
    return [
      { name: `Read and check ${size}`, value: seconds, target: (180 * rows) / 1e8, unit: "s" },
      { name: `Peak memory, ${size}`, value: megabytes, target: 2000, unit: "MB" },
    ];
  },
};
