import { setUp } from "./setup.mjs";

setUp();

// A folder given after `npm start --` is meant from where that was typed.
process.chdir(process.env.INIT_CWD ?? ".");
// In this process, so that Ctrl+C and the exit code need no forwarding.
process.argv.splice(2, 0, "lab");
await import("../kernel-lib/dist/cli/main.js");
