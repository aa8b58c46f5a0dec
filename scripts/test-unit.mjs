// The quick tests that need nothing but Node.js and the npm packages.
import { setUp } from "./setup.mjs";
import { node, tuneNodeForTests, vitest } from "./shell.mjs";

tuneNodeForTests();
setUp();
// These tests seldom wait, so a worker for each core is quickest.
const args = [
  vitest,
  "run",
  "--project=unit",
  "--maxWorkers=100%",
  "--tags-filter=!long",
  ...process.argv.slice(2),
];
process.exitCode = node(args, { stdio: "inherit" }) ? 0 : 1;
