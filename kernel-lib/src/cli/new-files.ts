import { closeSync, mkdirSync, openSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { FleetlensError, messageOf } from "../core/error";

/** Writes all the files or none, and replaces nothing. */
export function writeNewFiles(
  flag: string,
  folder: string,
  texts: Record<string, string>,
): string[] {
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
      `Nothing was written (${messageOf(error)}). Give ${flag} a new folder that you can write in.`,
      { file: folder },
    );
  }
}
