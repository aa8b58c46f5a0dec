// Preloaded into a command, to write its peak memory in bytes to descriptor 3.
const { existsSync, readFileSync, writeSync } = require("node:fs");

const STATUS = "/proc/self/status";

process.on("exit", () => {
  // On Linux, maxRSS starts from the size of the parent.
  const kibibytes = existsSync(STATUS)
    ? /VmHWM:\s*(\d+)/.exec(readFileSync(STATUS, "utf8"))[1]
    : process.resourceUsage().maxRSS;
  writeSync(3, String(kibibytes * 1024));
});
