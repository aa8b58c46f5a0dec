import assert from "node:assert/strict";
import { range } from "d3-array";
import { randomLcg, randomNormal } from "d3-random";
import { alerts, historyFromRows, peers } from "../../kernel-lib/src";
import { toCsv } from "../../kernel-lib/src/core/table/write-csv";
import { fleetlensProcess } from "../support/cli-process";
import { medianTime, withFiles, type Benchmark, type Figure } from "./harness";

const NODES = 20_000;
const SLOW_RACK = "cn[4000-4039]";

function oneRun(cpus: number) {
  const noise = randomNormal.source(randomLcg(1))(1, 0.005);
  return range(NODES).flatMap((node) =>
    range(cpus).map((cpu) => ({
      node: `cn${node}`,
      cpu,
      time: "2026-03-01",
      gflops: (3000 * noise() * (node >= 4000 && node < 4040 ? 0.9 : 1)).toFixed(1),
      triad: (190 * noise()).toFixed(1),
    })),
  );
}

const seconds = async (work: () => unknown) => (await medianTime(work, { runs: 3 })) / 1000;

async function ofCommand(cwd: string): Promise<Figure> {
  const run =
    (...args: string[]) =>
    async () => {
      const { stdout, stderr } = await fleetlensProcess([...args, "run.csv"], { cwd });
      assert.ok(
        stdout.includes(args[0] === "peers" ? SLOW_RACK : "cn4000–cn4039"),
        stdout + stderr,
      );
    };
  const value = await seconds(run("peers"));
  const peer = { name: "fleetlens alerts", value: await seconds(run("alerts")) };
  return { name: "fleetlens peers, 20,000 nodes × 2 metrics", value, target: 2, unit: "s", peer };
}

async function ofFunction(): Promise<Figure> {
  const history = historyFromRows(oneRun(2));
  const value = await seconds(() => assert.equal(peers(history).hostlist, SLOW_RACK));
  const peer = { name: "alerts", value: await seconds(() => alerts(history)) };
  return { name: "peers(), with 2 CPUs in each node", value, target: 2, unit: "s", peer };
}

export const peersLarge: Benchmark = {
  name: "peers",
  async run() {
    const files = { "run.csv": toCsv(["node", "time", "gflops", "triad"], oneRun(1)) };
    return [await withFiles(files, (pathOf) => ofCommand(pathOf())), await ofFunction()];
  },
};
