import { mkdirSync, openSync, closeSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import type { Command } from "commander";
import { FleetlensError, messageOf } from "../support/error";
import { parseNumber } from "./flag-values";

export function addDemoCommand(program: Command): void {
  program
    .command("demo")
    .description("write synthetic measurements and their two logs as CSV files")
    .requiredOption("--out <dir>", "the folder to write in")
    .option("--seed <n>", "another number gives other noise (default: 1)", parseNumber)
    .action(demo);
}

async function demo({ out, seed }: { out: string; seed?: number }): Promise<void> {
  const { demoHistory } = await import("../demo/demo-history.js");
  const { DEMO_FILES, demoFiles } = await import("../demo/demo-files.js");
  for (const file of writeNewFiles(out, demoFiles(demoHistory({ seed })))) console.log(file);
  console.error(
    "\nIn that folder, try:\n" +
      `  fleetlens check ${DEMO_FILES.measurements} --synthetic --metric temperature \\\n` +
      `    --changelog ${DEMO_FILES.changelog} --outliers ${DEMO_FILES.outliers}`,
  );
}

/** Writes all the files or none, and replaces nothing. */
function writeNewFiles(folder: string, texts: Record<string, string>): string[] {
  const created: string[] = [];
  try {
    mkdirSync(folder, { recursive: true });
    for (const [name, text] of Object.entries(texts)) {
      const file = path.join(folder, name);
      closeSync(openSync(file, "wx"));
      created.push(file);
      writeFileSync(file, text);
    }
    return created;
  } catch (error) {
    for (const file of created) rmSync(file);
    throw new FleetlensError(
      `Nothing was written (${messageOf(error)}). Give --out a new folder that you can write in.`,
      { file: folder },
    );
  }
}
