import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";
import path from "node:path";
import { median } from "../../kernel-lib/src/core/stats/quantile";
import { startKernel } from "../support/kernel";
import { dahu, hasShared, projectRoot } from "../support/shared";
import { withFiles, type Benchmark, type Figure } from "./harness";
import { runTimed } from "./read";

const RELEASE = "7b41c32";
const TURNS = 5;
const COMMAND = "kernel-lib/dist/cli/main.js";

function builtRelease(): string {
  const cwd = path.join(projectRoot, ".cache", `release-${RELEASE}`);
  if (existsSync(path.join(cwd, COMMAND))) return cwd;
  mkdirSync(cwd, { recursive: true });
  const input = execSync(`git archive ${RELEASE}`, { cwd: projectRoot, maxBuffer: Infinity });
  execSync("tar -x && npm ci --prefix .", { cwd, input });
  return cwd;
}

async function firstOverview(root: string): Promise<number> {
  const start = performance.now();
  const kernel = await startKernel({ root });
  try {
    await kernel.evaluate(`import { detect, overview, readHistory, show } from "fleetlens";
      const history = await readHistory(${JSON.stringify(dahu.measurements)});
      await show(overview(detect(history, { cluster: "dahu", metric: "mean_temperature" })));`);
    assert.ok(kernel.received.some(({ type }) => type === "display_data"));
    return (performance.now() - start) / 1000;
  } finally {
    await kernel.stop();
  }
}

/** Each runs the anomaly notebook that it ships. */
function runNotebook(root: string): Promise<number> {
  const [command, notebook] = [COMMAND, "notebooks/anomalies.ipynb"].map((one) =>
    path.join(root, one),
  );
  return withFiles({}, (pathOf) => {
    const args = [command, "run", notebook, "--out", pathOf("out.ipynb")];
    return runTimed(process.execPath, args).seconds;
  });
}

/** The two take turns, so that other load on the machine slows both alike. */
async function againstRelease(
  name: string,
  time: (root: string) => Promise<number>,
): Promise<Figure> {
  const [release, ours, theirs] = [builtRelease(), [], []];
  for (let turn = 0; turn < TURNS; turn++) {
    ours.push(await time(projectRoot));
    theirs.push(await time(release));
  }
  const peer = { name: RELEASE, value: median(theirs) };
  return { name, value: median(ours), target: peer.value / 2, unit: "s", peer };
}

export const startUp: Benchmark = {
  name: "start-up",
  skip: hasShared ? undefined : "It needs the dahu history in ../shared.",
  run: async () => [
    await againstRelease("From kernel start to dahu's first overview", firstOverview),
    await againstRelease("fleetlens run on the anomaly notebook", runNotebook),
  ],
};
