// The quick tests that need nothing but Node.js and the npm packages.
import { setUp } from "./setup.mjs";
import { node, vitest } from "./shell.mjs";

setUp();
const args = [vitest, "run", "--project=unit", "--tags-filter=!long", ...process.argv.slice(2)];
process.exitCode = node(args, { stdio: "inherit" }) ? 0 : 1;
