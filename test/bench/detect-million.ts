import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { detect, scoresOf, type Result } from "../../kernel-lib/src/fleet/detect/detect";
import type { History } from "../../kernel-lib/src/fleet/history/history";
import { gaussianHistory } from "../support/gaussian-history";
import { peerPython } from "../support/jupyter";
import { medianTime, type Benchmark } from "./harness";

const SERIES = 2000;
const RUNS = 500;
const TIMES_AS_FAST = 2;

function runPeer(python: string, history: History) {
  const folder = mkdtempSync(path.join(tmpdir(), "fleetlens-bench-"));
  const read = (name: string) => new Uint8Array(readFileSync(path.join(folder, name))).buffer;
  try {
    const series = new Uint32Array(history.length);
    history.series.forEach(({ start, end }, index) => series.fill(index, start, end));
    writeFileSync(path.join(folder, "series.u32"), series);
    writeFileSync(path.join(folder, "values.f64"), history.metrics[0].values);
    const script = path.join(__dirname, "detect_peer.py");
    return {
      timing: JSON.parse(execFileSync(python, [script, folder], { encoding: "utf8" })),
      scores: new Float64Array(read("scores.f64")),
      sides: new Int8Array(read("sides.i8")),
    };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** A race means nothing unless both sides give the same answers. */
function assertSameAnswers(result: Result, { scores, sides }: ReturnType<typeof runPeer>) {
  const rows = result.rows();
  assert.equal(rows.length, scores.length);
  assert.ok(sides.includes(1) && sides.includes(-1), "The peer raised no alarm to compare.");
  rows.forEach(({ score, verdict }, row) => {
    const isScored = !Number.isNaN(scores[row]);
    assert.equal(verdict, isScored ? ["low", "normal", "high"][sides[row] + 1] : "unscored");
    assert.ok(
      score === null || Math.abs(score - scores[row]) < 1e-5,
      `Scores differ in row ${row}.`,
    );
  });
}

export const detectMillion: Benchmark = {
  name: "detect-million",
  async run() {
    const python = await peerPython();
    const history = gaussianHistory(SERIES, RUNS);
    const score = () => detect(history, { metric: "m0" });
    // The scores are worked out only when they are read.
    const value = await medianTime(() => scoresOf(score()).score);
    const peer = runPeer(python, history);
    assertSameAnswers(score(), peer);
    const target = peer.timing.value / TIMES_AS_FAST;
    return [{ name: "Score 1M rows", value, target, unit: "ms", peer: peer.timing }];
  },
};
