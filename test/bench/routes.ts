import { mkdtempSync, rmSync, statSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { spawnSync } from "node:child_process";
import { examineRoutes } from "../../kernel-lib/src/network/health/routes";
import { topologyFromBytes } from "../../kernel-lib/src/network/topology/parse";
import { linkLoads } from "../../kernel-lib/src/tuning/mapping/place";
import { pattern } from "../../kernel-lib/src/tuning/traffic/patterns";
import { cliScript } from "../support/cli-process";
import { generatedFabric } from "../support/generated-fabric";
import { dumpFts, generatedRoutes } from "../support/generated-routes";
import { medianTime, type Benchmark } from "./harness";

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

async function timeCommand(cabling: string, dump: Iterable<string>) {
  const folder = mkdtempSync(join(tmpdir(), "fleetlens-routes-"));
  try {
    const files = ["fabric", "tables"].map((name) => join(folder, name));
    await writeFile(files[0], cabling);
    await writeFile(files[1], dump);
    const command = [cliScript, "route", "--topology", files[0], "--routes", files[1]];
    const args = ["-r", join(__dirname, "peak-memory.cjs"), ...command, "cn00001", `cn${HOSTS}`];
    const start = performance.now();
    const { status, output } = spawnSync(process.execPath, args, {
      stdio: ["ignore", "pipe", "inherit", "pipe"],
    });
    const seconds = (performance.now() - start) / 1000;
    if (status !== 0 || !String(output[1]).includes("6 cables"))
      throw new Error("It found no path.");
    return { seconds, megabytes: statSync(files[1]).size / 1e6, peak: Number(output[3]) / 1e6 };
  } finally {
    rmSync(folder, { recursive: true });
  }
}
