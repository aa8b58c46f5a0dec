import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import path from "node:path";
import { median } from "../../kernel-lib/src/core/stats/quantile";
import { cliScript } from "../support/cli-process";
import { peerPython } from "../support/jupyter";
import type { Benchmark, Figure } from "./harness";
import { monitoringLog, TESTED_METRIC } from "./read-log";

const MILLION = 1_000_000;
const RUNS = 5;

export function runTimed(program: string, args: string[]) {
  const start = performance.now();
  const { status, output, error } = spawnSync(program, args, {
    encoding: "utf8",
    stdio: ["ignore", "pipe", "pipe", "pipe"],
  });
  const seconds = (performance.now() - start) / 1000;
  const [, stdout, stderr, aside] = output.map(String);
  assert.equal(status, 0, error ?? stderr);
  return { seconds, stdout, aside };
}

export function runCheck(rows: number, source = monitoringLog(rows)) {
  const preload = ["--require", path.join(__dirname, "peak-memory.cjs")];
  const command = [cliScript, "check", source, "--metric", TESTED_METRIC];
  const { seconds, stdout, aside } = runTimed(process.execPath, [...preload, ...command]);
  const counts = /^(\d+) measurements.*Abnormal: (\d+) of (\d+)/s.exec(stdout.replaceAll(",", ""));
  assert.ok(counts, stdout);
  const [measurements, abnormal, scored] = counts.slice(1).map(Number);
  assert.equal(measurements, rows);
  assert.ok(abnormal > 0, "There is no alarm to compare.");
  assert.ok(Number(aside) > 0, "The peak memory was not reported.");
  return { seconds, megabytes: Number(aside) / 1e6, answer: { scored, abnormal } };
}

function runPeer(python: string, rows: number) {
  const args = [path.join(__dirname, "read_peer.py"), monitoringLog(rows), TESTED_METRIC];
  const { seconds, stdout } = runTimed(python, args);
  const { name, ...answer } = JSON.parse(stdout);
  return { seconds, name: name as string, answer };
}

/** The two take turns, so that other load on the machine slows both alike. */
function race(python: string, millions: number, megabytes: number): Figure[] {
  const turns = Array.from({ length: RUNS }, () => ({
    ours: runCheck(millions * MILLION),
    theirs: runPeer(python, millions * MILLION),
  }));
  for (const { ours, theirs } of turns) assert.deepEqual(ours.answer, theirs.answer);
  const value = median(turns.map(({ ours }) => ours.seconds));
  const target = median(turns.map(({ theirs }) => theirs.seconds));
  const peer = { name: turns[0].theirs.name, value: target };
  const peak = Math.max(...turns.map(({ ours }) => ours.megabytes));
  return [
    { name: `Read and check ${millions}M rows`, value, target, unit: "s", peer },
    { name: `Peak memory, ${millions}M rows`, value: peak, target: megabytes, unit: "MB" },
  ];
}

export const read: Benchmark = {
  name: "read",
  async run() {
    const python = await peerPython();
    const figures = race(python, 1, 250);
    if (!process.env.FLEETLENS_BENCH_QUICK) return [...figures, ...race(python, 10, 1250)];
    console.error("The 10M rows are skipped: FLEETLENS_BENCH_QUICK is set.");
    return figures;
  },
};
