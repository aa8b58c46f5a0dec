import * as fs from "node:fs";
import path from "node:path";

/** The file that a path leads to through symbolic links, whether or not it exists yet. */
export function linkTarget(file: string): string {
  if (fs.statSync(file, { throwIfNoEntry: false })) return fs.realpathSync(file);
  if (!fs.lstatSync(file, { throwIfNoEntry: false })) return file;
  return linkTarget(path.resolve(fs.realpathSync(path.dirname(file)), fs.readlinkSync(file)));
}

/**
 * A reader finds the old content or all of the new, never a part. `confirm` runs at the last moment,
 * and throws to leave the file as it is.
 */
export function writeAtomically(
  file: string,
  content: string | Uint8Array,
  confirm?: () => void,
): void {
  const target = linkTarget(file);
  const existing = fs.statSync(target, { throwIfNoEntry: false });
  const draft = path.join(path.dirname(target), `.fleetlens-${crypto.randomUUID()}`);
  try {
    fs.writeFileSync(draft, content, { flag: "wx", flush: true, mode: existing?.mode });
    if (existing) copyAccess(existing, draft);
    confirm?.();
    fs.renameSync(draft, target);
  } finally {
    fs.rmSync(draft, { force: true });
  }
}

function copyAccess({ uid, gid, mode }: fs.Stats, draft: string): void {
  try {
    fs.chownSync(draft, process.getuid?.() === 0 ? uid : -1, gid);
  } catch {
    // Only a member of a group may give it a file.
  }
  fs.chmodSync(draft, mode);
}
