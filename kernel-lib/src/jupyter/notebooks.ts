import * as fs from "node:fs";
import path from "node:path";
import { FleetlensError, messageOf } from "../core/error";
import { replaceFile } from "../io/files/write";
import { notebooksFolder } from "./locations";

const COPIES = "fleetlens-notebooks";
const FIRST_NOTEBOOK = "anomalies.ipynb";

/** The absolute path of a folder that exists. */
export function openFolder(name: string): string {
  const isFolder = fs.existsSync(name) && fs.statSync(name).isDirectory();
  if (isFolder) return path.resolve(name);
  const message = fs.existsSync(name)
    ? "This is a file. Give the folder that holds it."
    : "There is no such folder. Create it, or give another.";
  throw new FleetlensError(message, { file: name });
}

/** Paths from `folder`, without Jupyter's checkpoints. */
export function notebooksIn(folder: string): string[] {
  return fs
    .readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".ipynb") && !name.includes(".ipynb_checkpoints"));
}

/**
 * Gives the user copies of the notebooks that they lack, and returns the path from `folder` of
 * the one to open. A read-only folder, such as an archive of measurements, only gets a warning.
 */
export function provideNotebooks(
  folder: string,
  source: string = notebooksFolder,
): string | undefined {
  const copies = path.join(folder, COPIES);
  try {
    fs.mkdirSync(copies, { recursive: true });
    for (const name of notebooksIn(source)) {
      const copy = path.join(copies, name);
      fs.mkdirSync(path.dirname(copy), { recursive: true });
      // Written anew, since a copy of a read-only file would be read-only too.
      const content = fs.readFileSync(path.join(source, name));
      if (!fs.existsSync(copy)) replaceFile(copy, content);
    }
  } catch (error) {
    console.error(`Warning: the notebooks were not copied (${messageOf(error)}).`);
  }
  const first = `${COPIES}/${FIRST_NOTEBOOK}`;
  return fs.existsSync(path.join(folder, first)) ? first : undefined;
}
