import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import path from "node:path";
import { detect } from "../../kernel-lib/src/fleet/detect/detect";
import { presentTable } from "../../kernel-lib/src/notebook/table-output";
import { table, wholeTableOf } from "../../kernel-lib/src/views/table/table";
import { gaussianHistory } from "../support/gaussian-history";
import { peerPython } from "../support/jupyter";
import { medianTime, withFiles, type Benchmark } from "./harness";

const FEW = { warmUps: 0, runs: 3 };

export const tableMillion: Benchmark = {
  name: "table-million",
  async run() {
    const python = await peerPython();
    const history = gaussianHistory(2000, 500);
    const result = detect(history, { metric: "m0" });
    const rows = Array.from(history.metrics[0].values, (m0, row) => ({
      cluster: "gauss",
      node: history.series[Math.floor(row / 500)].node,
      cpu: "0",
      jobid: history.jobids[history.job[row]],
      time: new Date(history.time[row]),
      m0,
    }));

    const whole = () => wholeTableOf(table(history))!;
    const topRow = () => [...whole().rows(0, 15, { column: 5, descending: true })][0];
    const csvPieces = () => {
      const [all, pieces] = [whole(), [] as string[]];
      for (let from = 0; from < history.length;) {
        const { text, next } = all.csv(from);
        pieces.push(text);
        from = next;
      }
      return pieces;
    };
    const peer = await withFiles({ "rows.csv": csvPieces() }, (pathOf) => {
      const args = [path.join(__dirname, "table_peer.py"), pathOf("rows.csv")];
      return JSON.parse(execFileSync(python, args, { encoding: "utf8" }));
    });
    assert.deepEqual([history.length, topRow()[5]], [peer.rows, peer.highest]);

    const timed = async (name: string, work: () => unknown, target: number, peerTime?: number) => ({
      name,
      value: await medianTime(work, FEW),
      target,
      unit: "ms",
      peer: peerTime === undefined ? undefined : { name: peer.name, value: peerTime },
    });
    const size = JSON.stringify(presentTable(result)).length / 1000;
    return [
      await timed("Show a history of 1M rows", () => presentTable(history), 200, peer.show),
      await timed("Show its result", () => presentTable(result), 300),
      await timed("Show 1M objects", () => presentTable(rows), 1000),
      { name: "The result's saved output", value: size, target: 200, unit: "kB" },
      await timed("Sort 1M rows", topRow, 2000, peer.sort),
      await timed("Write 1M rows as CSV", csvPieces, 2 * peer.csv, peer.csv),
    ];
  },
};
