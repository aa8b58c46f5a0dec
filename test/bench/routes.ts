import assert from "node:assert/strict";
import { statSync } from "node:fs";
import path from "node:path";
import { examineRoutes } from "../../kernel-lib/src/network/health/routes";
import { topologyFromBytes } from "../../kernel-lib/src/network/topology/parse";
import { linkLoads } from "../../kernel-lib/src/tuning/mapping/place";
import { pattern } from "../../kernel-lib/src/tuning/traffic/patterns";
import { cliScript } from "../support/cli-process";
import { generatedFabric } from "../support/generated-fabric";
import { dumpFts, generatedRoutes } from "../support/generated-routes";
import { medianTime, withFiles, type Benchmark } from "./harness";
import { runTimed } from "./read";

const HOSTS = 20_000;

export const routes: Benchmark = {
  name: "routes",
  async run() {
    const { today } = generatedFabric({ hosts: HOSTS });
    const topology = topologyFromBytes({ name: "fabric", bytes: Buffer.from(today) });
    const tables = generatedRoutes(topology);
    const halo = pattern("halo", { ranks: HOSTS });
    const { seconds, megabytes, peak } = await timeCommand(today, dumpFts(topology, tables));
    const dump = `routes: fleetlens route on a dump of ${Math.round(megabytes)} MB`;
    return [
      { name: dump, value: megabytes / seconds, target: 200, moreIsBetter: true, unit: "MB/s" },
      { name: `${dump}, peak memory`, value: peak, target: 600, unit: "MB" },
      {
        name: "routes: every path among 20,000 hosts",
        value: await medianTime(() => examineRoutes(topology, tables), { warmUps: 0, runs: 3 }),
        target: 2000,
        unit: "ms",
      },
      {
        name: "routes: the loads of a halo on 20,000 hosts",
        value: await medianTime(() => linkLoads(topology, halo, { routes: tables })),
        target: 500,
        unit: "ms",
      },
    ];
  },
};

function timeCommand(fabric: string, tables: Iterable<string>) {
  return withFiles({ fabric, tables }, (pathOf) => {
    const preload = ["--require", path.join(__dirname, "peak-memory.cjs")];
    const files = ["--topology", pathOf("fabric"), "--routes", pathOf("tables")];
    const command = [cliScript, "route", ...files, "cn00001", `cn${HOSTS}`];
    const { seconds, stdout, aside } = runTimed(process.execPath, [...preload, ...command]);
    assert.match(stdout, /6 cables/);
    return { seconds, megabytes: statSync(pathOf("tables")).size / 1e6, peak: Number(aside) / 1e6 };
  });
}
