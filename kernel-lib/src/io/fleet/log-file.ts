import * as fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { FleetlensError, messageOf } from "../../core/error";
import { encode } from "../../core/table/encode";
import { encodingNamed } from "../../core/table/encodings";
import type { TableOptions } from "../../core/table/options";
import type { Change, History } from "../../fleet/history/history";
import { appendedLog } from "../../fleet/logs/append";
import { dialectOf, type LogTarget } from "../../fleet/logs/dialect";
import { logWithout, revertedLog } from "../../fleet/logs/remove";
import { dated, logCsv, type LogEntry, type LogKind } from "../../fleet/logs/rows";
import { pathOf, resolvePath, STANDARD_INPUT } from "../files/files";
import { withLock } from "../files/lock";
import { linkTarget, replaceFile } from "../files/write";
import { isUrl } from "../http/urls";
import { logOptions } from "./with-logs";

export interface LogOptions extends TableOptions {
  /** The measurements that the log is about. New rows are checked against their names. */
  readonly history?: History;
}

/** What `undo` needs. `before` is undefined if the append made the file. */
export interface Receipt {
  readonly before: Uint8Array | undefined;
  readonly after: Uint8Array;
}

export interface LogFile {
  /** As it was given. */
  readonly name: string;
  /** Adds all of the entries or none. After someone else's edit it refuses once, and reads it. */
  append(entries: readonly LogEntry[]): Promise<Receipt>;
  /** Removes the rows that read as these changes, against the history that it was opened with. */
  remove(entries: readonly Change[]): Promise<Receipt>;
  /** Takes back an append or a removal, and keeps later edits. It refuses if they touched its rows. */
  undo(receipt: Receipt): Promise<void>;
  /** Reads the file as it is now; undefined if there is none. */
  bytes(): Promise<Uint8Array | undefined>;
}

const EDITED =
  "The log was edited since it was last read, so nothing was written. Check the edit, and try again.";
const EDITED_SINCE = "These rows were edited or removed since, so nothing was undone.";
/** Byte order marks, white space and separators, in UTF-8 or UTF-16. */
const BLANK = new Set(Buffer.from("\xef\xbb\xbf\xff\xfe\0\t\n\r ,;", "latin1"));

/** An undo that can never succeed, unlike one that the file system refused. */
export class RowsEdited extends FleetlensError {}

/** Opens a log to add to. It need not exist yet; one that cannot be added to is refused now. */
export async function openLog(
  location: string | URL,
  kind: LogKind,
  options: LogOptions = {},
): Promise<LogFile> {
  if (isUrl(location) || location === STANDARD_INPUT || location === "") {
    throw new FleetlensError(
      "Rows can be added only to a local file, not to a URL or a pipe. Save the log, and give its path.",
    );
  }
  const { history } = options;
  const file = pathOf(location);
  const path = resolvePath(file);
  const target: LogTarget = { file, kind, options: logOptions(history, options) };
  const encoding = encodingNamed(target.options.encoding) ?? "UTF-8";
  const orHeader = (bytes?: Uint8Array): Uint8Array =>
    bytes?.some((byte) => !BLANK.has(byte)) ? bytes : encode(logCsv(kind, []), encoding, file);
  const expect = (bytes: Uint8Array | undefined): void => {
    if (!isSame(readIfThere(path, file), bytes)) throw new FleetlensError(EDITED, { file });
  };
  const replace = (from: Uint8Array | undefined, to: Uint8Array | undefined): void => {
    const real = linkTarget(path);
    // Without the lock, two kernels could both find the log unchanged, and one's rows would be lost.
    withLock(join(dirname(real), `.${basename(real)}.fleetlens-lock`), "log", () => {
      expect(from);
      if (from) fs.accessSync(path, fs.constants.W_OK);
      if (to) replaceFile(path, to, () => expect(from));
      else fs.rmSync(real);
    });
    known = to;
  };

  let known = await inOneGo(file, () => readIfThere(path, file));
  dialectOf(target, orHeader(known));
  const edit = (change: (bytes: Uint8Array) => Uint8Array): Promise<Receipt> =>
    inOneGo(file, () => {
      const before = known;
      known = readIfThere(path, file);
      if (!isSame(before, known)) throw new FleetlensError(EDITED, { file });
      const after = change(orHeader(before));
      replace(before, after);
      return { before, after };
    });
  return {
    name: file,
    bytes: () => inOneGo(file, () => (known = readIfThere(path, file))),
    append: (entries) =>
      edit((bytes) => {
        const added = history ? entries.map((entry) => dated(entry, history)) : entries;
        return appendedLog(target, bytes, added, history?.series);
      }),
    remove: (entries) => edit((bytes) => logWithout(target, bytes, entries, history?.series ?? [])),
    undo: ({ before, after }) =>
      inOneGo(file, () => {
        const now = readIfThere(path, file);
        if (isSame(now, after)) return replace(now, before);
        const reverted = revertedLog(target, orHeader(now), { before: orHeader(before), after });
        if (!reverted) throw new RowsEdited(EDITED_SINCE, { file });
        replace(now, reverted);
      }),
  };
}

/** The work is synchronous, so that two calls never interleave. */
async function inOneGo<Result>(file: string, work: () => Result): Promise<Result> {
  try {
    return await Promise.resolve(work());
  } catch (error) {
    const { code, syscall } = error as NodeJS.ErrnoException;
    if (syscall === undefined) throw error;
    const cause =
      code === "ENOENT"
        ? "The log's folder does not exist. Create it."
        : `The log cannot be used (${code ?? messageOf(error)}). Check that you can write to it and to its folder, and that the disk has room.`;
    throw new FleetlensError(cause, { file });
  }
}

function readIfThere(path: string, file: string): Uint8Array | undefined {
  const stats = fs.statSync(path, { throwIfNoEntry: false });
  if (stats?.isFile() === false)
    throw new FleetlensError("This is not a file. Name a CSV file.", { file });
  return stats && fs.readFileSync(path);
}

function isSame(a?: Uint8Array, b?: Uint8Array): boolean {
  return a && b ? Buffer.compare(a, b) === 0 : a === b;
}
