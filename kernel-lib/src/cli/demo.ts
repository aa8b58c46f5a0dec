import type { Command } from "commander";
import { parseNumber } from "./flag-values";
import { linesOf } from "./text";
import { writeOut } from "./write-out";

export function addDemoCommand(program: Command): void {
  program
    .command("demo")
    .description("write synthetic measurements and their two logs as CSV files")
    .requiredOption("--out <dir>", "the folder to write in")
    .option("--seed <n>", "another number gives other noise (default: 1)", parseNumber)
    .action(demo);
}

async function demo({ out, seed }: { out: string; seed?: number }): Promise<void> {
  const { demoHistory } = await import("../fleet/demo/demo-history.js");
  const { DEMO_FILES, demoFiles } = await import("../fleet/demo/demo-files.js");
  const { writeNewFiles } = await import("../io/files/write.js");
  const remedy = "Give --out a new folder that you can write in.";
  await writeOut([linesOf(writeNewFiles(out, demoFiles(demoHistory({ seed })), remedy))]);
  console.error(
    "\nIn that folder, try:\n" +
      `  fleetlens check ${DEMO_FILES.measurements} --synthetic --metric temperature \\\n` +
      `    --changelog ${DEMO_FILES.changelog} --outliers ${DEMO_FILES.outliers}`,
  );
}
