import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, openSync, readFileSync } from "node:fs";
import { provideFirefox } from "./firefox.mjs";
import { provideIbsim } from "./ibsim.mjs";
import { provideMpi } from "./mpi.mjs";
import { provideOpenBlas } from "./openblas.mjs";
import { providePrometheus } from "./prometheus.mjs";
import { setUp } from "./setup.mjs";
import { conclude, fromRoot, node, step, tuneNodeForTests, vitest } from "./shell.mjs";
import { provideSlurm } from "./slurm.mjs";
import { provideChromium, provideJupyterLab } from "./tools.mjs";

/** Starts the checks beside the downloads and the tests. The result waits for them, and reports. */
function startChecks() {
  mkdirSync(fromRoot(".cache"), { recursive: true });
  const log = fromRoot(".cache/checks.log");
  const output = openSync(log, "w");
  const checks = spawn(process.execPath, [fromRoot("scripts/check.mjs")], {
    stdio: ["ignore", output, output],
  });
  const ended = once(checks, "exit");
  return async () => {
    const [status] = await ended;
    console.error(readFileSync(log, "utf8").trimEnd());
    return status === 0;
  };
}

tuneNodeForTests();
setUp();

// `npm test -- NAME` runs only the test files that match.
const filters = process.argv.slice(2);
const finishChecks = filters.length === 0 && startChecks();

await provideJupyterLab();
await provideChromium();
provideFirefox();
providePrometheus();
provideMpi();
provideOpenBlas();
provideSlurm();
provideIbsim();

const tests = step("Tests", () => node([vitest, "run", ...filters], { stdio: "inherit" }));
conclude({ tests, ...(finishChecks && { checks: await finishChecks() }) });
if (process.exitCode === 0) console.error("\nAll checks passed.");
