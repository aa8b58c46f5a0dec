import * as fs from "node:fs";
import path from "node:path";
import type WriteFileAtomic from "write-file-atomic";
import { FleetlensError, messageOf } from "../../core/error";
import { isText, rule, type Rule } from "../../core/options";
import { isUrl } from "../http/urls";
import { resolvePath } from "./files";
import { isOutOfRoom, MAKE_ROOM } from "./room";

type Content = string | Uint8Array;

const REMEDY = "Give a file in a folder that you can write to, on a disk that has room.";

/** A URL would be made into folders, whose names would then hold its secret. */
export const aPathToWrite = (what: string): Rule =>
  rule(what, (value) => isText(value) && value.trim() !== "" && !isUrl(value));

/** Writes a user's file and makes its folder. If that is refused, the user is told why. */
export async function writeWhole(file: string, content: Content): Promise<void> {
  checkNotFolder(file, REMEDY);
  const write = (): void => writeInFolder(resolvePath(file), content);
  await Promise.resolve(explainRefusal(REMEDY, write, file));
}

/** Makes the file's folder, then does as `replaceFile` does. */
export function writeInFolder(file: string, content: Content): void {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  replaceFile(file, content);
}

/**
 * A reader finds the old content or all of the new, never a part. Links are followed, and the mode
 * and group are kept. `confirm` runs at the last moment, and throws to leave the file as it is.
 */
export function replaceFile(file: string, content: Content, confirm?: () => void): void {
  const existing = fs.statSync(file, { throwIfNoEntry: false });
  // A pipe or a device must not be renamed away.
  if (existing?.isFile() === false) return fs.writeFileSync(file, content);
  // A rename would get past a file's own protection.
  if (existing) fs.accessSync(file, fs.constants.W_OK);
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- Most imports never write.
  const writeFileAtomic = require("write-file-atomic") as typeof WriteFileAtomic;
  writeFileAtomic.sync(linkTarget(file), "", {
    // Only root may give a file away, and trying to would lose the group too.
    chown: existing && { uid: process.getuid?.() === 0 ? existing.uid : -1, gid: existing.gid },
    // The library's own write does not notice when a full disk cuts it short.
    fsync: false,
    tmpfileCreated(draft) {
      fs.writeFileSync(draft, content, { flush: true });
      confirm?.();
    },
  });
}

/** The file that a path leads to through symbolic links, whether or not it exists yet. */
export function linkTarget(file: string): string {
  if (fs.statSync(file, { throwIfNoEntry: false })) return fs.realpathSync(file);
  if (!fs.lstatSync(file, { throwIfNoEntry: false })) return file;
  return linkTarget(path.resolve(fs.realpathSync(path.dirname(file)), fs.readlinkSync(file)));
}

/** Refuses, before a command's long work, an `--out` that cannot be written or has no folder. */
export function checkWritable(file: string): void {
  const remedy = "Give --out a file in a folder that exists and that you can write to.";
  checkNotFolder(file, remedy);
  const check = (target: string): void => {
    const existing = fs.statSync(target, { throwIfNoEntry: false });
    if (existing) fs.accessSync(target, fs.constants.W_OK);
    if (existing?.isFile() !== false)
      fs.accessSync(path.dirname(linkTarget(target)), fs.constants.W_OK);
  };
  explainRefusal(remedy, () => check(resolvePath(file)), file);
}

function checkNotFolder(file: string, remedy: string): void {
  if (file.endsWith(path.sep) || fs.existsSync(resolvePath(file) + path.sep)) {
    throw new FleetlensError(`This is not a file. ${remedy}`, { file });
  }
}

/** Writes all the files or none, and replaces nothing. Returns their paths. */
export function writeNewFiles(
  folder: string,
  contents: Readonly<Record<string, Content>>,
  remedy = "Give a new folder that you can write in.",
): string[] {
  const created: string[] = [];
  try {
    fs.mkdirSync(resolvePath(folder), { recursive: true });
    for (const [name, content] of Object.entries(contents)) {
      const file = path.join(resolvePath(folder), name);
      fs.writeFileSync(file, "", { flag: "wx" });
      created.push(file);
      replaceFile(file, content);
    }
    return Object.keys(contents).map((name) => path.join(folder, name));
  } catch (error) {
    for (const file of created) fs.rmSync(file);
    throw new FleetlensError(
      `Nothing was written (${messageOf(error)}). ${remedyFor(error, remedy)}`,
      {
        file: folder,
      },
    );
  }
}

function remedyFor(error: unknown, remedy: string): string {
  return isOutOfRoom(error) && !/\broom\b/.test(remedy) ? MAKE_ROOM : remedy;
}

/** Runs `write`. If the file system refuses, the user gets its reason and `remedy`. */
export function explainRefusal<T>(remedy: string, write: () => T, file?: string): T {
  try {
    return write();
  } catch (error) {
    if (!(error instanceof Error && "syscall" in error)) throw error;
    throw new FleetlensError(`Cannot write (${error.message}). ${remedyFor(error, remedy)}`, {
      file,
    });
  }
}
