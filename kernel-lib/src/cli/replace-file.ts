import * as fs from "node:fs";
import path from "node:path";
import { FleetlensError } from "../core/error";
import { writeAtomically } from "../io/files/write-atomically";
import { explainRefusal } from "../jupyter/files";

const REMEDY = "Give --out a file in a folder that exists and that you can write to.";

/** Fails now if `replaceFile` would fail later. */
export function checkReplaceable(file: string): void {
  explainRefusal(REMEDY, () => {
    const existing = fs.statSync(file, { throwIfNoEntry: false });
    if (existing?.isDirectory() || file === "" || file.endsWith(path.sep)) {
      throw new FleetlensError(`This is not a file. ${REMEDY}`, { file });
    }
    if (existing) fs.accessSync(file, fs.constants.W_OK);
    if (existing?.isFile() === false) return;
    const folder = path.dirname(existing ? fs.realpathSync(file) : file);
    fs.accessSync(folder, fs.constants.W_OK);
  });
}

/** A reader finds the old content or all of the new, never a part. */
export function replaceFile(file: string, content: string): void {
  explainRefusal(REMEDY, () => {
    const existing = fs.statSync(file, { throwIfNoEntry: false });
    // A pipe or a device must not be renamed away.
    if (existing?.isFile() === false) return fs.writeFileSync(file, content);
    writeAtomically(file, content);
  });
}
