import { provideMpi } from "./mpi.mjs";
import { providePrometheus } from "./prometheus.mjs";
import { setUp } from "./setup.mjs";
import { node, step, tsc } from "./shell.mjs";
import { provideChromium, provideJupyterLab } from "./tools.mjs";

const vitest = ["node_modules/vitest/vitest.mjs", "run"];
const CHECKS = {
  Format: ["node_modules/prettier/bin/prettier.cjs", "--check", "."],
  ESLint: ["node_modules/eslint/bin/eslint.js", "--max-warnings=0", "."],
  "Types of the library": [tsc, "--project", "kernel-lib", "--noEmit"],
  "Types of the extension": [tsc, "--project", "lab-extension"],
  "Unit tests": [...vitest, "--project=unit"],
  "End-to-end tests": [...vitest, "--project=e2e"],
};

setUp();
await provideJupyterLab();
await provideChromium();
providePrometheus();
provideMpi();

// `npm test -- NAME` runs only the test files that match.
const filters = process.argv.slice(2);
const checks = filters.length > 0 ? { Tests: [...vitest, ...filters] } : CHECKS;

// A failure does not stop the later checks, so that one run shows all there is to mend.
const failed = Object.entries(checks)
  .filter(([name, args]) => !step(name, () => node(args, { stdio: "inherit" })))
  .map(([name]) => name);
console.error(failed.length === 0 ? "\nAll checks passed." : `\nFailed: ${failed.join(", ")}.`);
process.exitCode = failed.length === 0 ? 0 : 1;
