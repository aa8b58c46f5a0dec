import * as fs from "node:fs";
import path from "node:path";
import { FleetlensError } from "../core/error";
import { explainRefusal, writeInFolder } from "../io/files/write";
import { userDataFolder } from "./locations";
import { parts, toJson, type Part } from "./parts";
import { findPrograms, run } from "./programs";

/** Lists the files that we wrote in a folder. No other file is ever replaced or removed. */
const RECEIPT = "fleetlens-receipt.json";
const REMEDY = "Check the folder's permissions, or choose another with --prefix.";

/** The Jupyter data folder of the environment at `prefix`, or else the user's. */
export async function dataFolder(prefix?: string): Promise<string> {
  if (prefix !== undefined) return path.resolve(prefix, "share/jupyter");
  for (const jupyter of findPrograms("jupyter")) {
    const { ok, stdout } = await run(jupyter, ["--data-dir"], { timeout: 60_000 });
    if (ok && path.isAbsolute(stdout.trim())) return stdout.trim();
  }
  return userDataFolder();
}

/** Returns the folders written. All are checked first, so that a refusal changes nothing. */
export function install(data: string, chosen: readonly Part[] = parts): string[] {
  const plans = chosen.map((part) => ({
    folder: path.join(data, part.folder),
    files: part.files(),
  }));
  return explainRefusal(REMEDY, () => {
    for (const { folder } of plans) {
      if (isForeign(folder)) {
        throw new FleetlensError("fleetlens did not write this. Move it away, then try again.", {
          file: folder,
        });
      }
    }
    return plans.map(({ folder, files }) => {
      removeOurs(folder);
      // The receipt goes first, so that an interrupted installation is still known as ours.
      writeInFolder(path.join(folder, RECEIPT), toJson([...files.keys()]));
      try {
        for (const [name, content] of files) writeInFolder(path.join(folder, name), content);
      } catch (error) {
        // Jupyter would load half an extension.
        removeOurs(folder);
        throw error;
      }
      return folder;
    });
  });
}

/** Returns the folders in which something was removed. */
export function uninstall(data: string): string[] {
  const folders = parts.map(({ folder }) => path.join(data, folder));
  return explainRefusal(REMEDY, () => folders.filter(removeOurs));
}

export type InstallationState = "absent" | "current" | "outdated" | "foreign";

export function installationState(data: string, part: Part): InstallationState {
  const folder = path.join(data, part.folder);
  if (isForeign(folder)) return "foreign";
  if (readReceipt(folder) === undefined) return "absent";
  const isSame = [...part.files()].every(([name, content]) => {
    const file = path.join(folder, name);
    return fs.existsSync(file) && fs.readFileSync(file).equals(content);
  });
  return isSame ? "current" : "outdated";
}

/** Whether someone else's kernel or extension goes by our name. */
function isForeign(folder: string): boolean {
  const isTaken = ["kernel.json", "package.json"].some((name) =>
    fs.existsSync(path.join(folder, name)),
  );
  return isTaken && readReceipt(folder) === undefined;
}

function readReceipt(folder: string): string[] | undefined {
  try {
    const names = JSON.parse(fs.readFileSync(path.join(folder, RECEIPT), "utf8")) as string[];
    const files = names.map((name) => path.join(folder, name));
    return files.filter((file) => file.startsWith(folder + path.sep));
  } catch {
    return undefined;
  }
}

function removeOurs(folder: string): boolean {
  const files = readReceipt(folder);
  if (files === undefined) return false;
  for (const file of [...files, path.join(folder, RECEIPT)]) fs.rmSync(file, { force: true });
  removeEmptyFolders(folder);
  return true;
}

function removeEmptyFolders(folder: string): void {
  if (!fs.lstatSync(folder).isDirectory()) return;
  for (const name of fs.readdirSync(folder)) removeEmptyFolders(path.join(folder, name));
  if (fs.readdirSync(folder).length === 0) fs.rmdirSync(folder);
}
