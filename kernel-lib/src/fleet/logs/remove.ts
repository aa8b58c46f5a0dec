import { TextDecoder } from "@exodus/bytes/encoding-browser.js";
import { FleetlensError } from "../../core/error";
import { encode } from "../../core/table/encode";
import type { Table } from "../../core/table/table";
import type { Change, Series } from "../history/history";
import { LogWarnings } from "../history/log-warnings";
import { changesInRows } from "../history/read-logs";
import { ScopeResolver } from "../history/scopes";
import { dialectOf, readLog, type LogTarget } from "./dialect";

const OPENING_QUOTE = /(?:^|[,;|\t])"/;

/** A log's bytes without the rows that read as these changes. Its other lines stay as they are. */
export function logWithout(
  target: LogTarget,
  bytes: Uint8Array,
  entries: readonly Change[],
  series: readonly Series[],
): Uint8Array {
  const scopes = new ScopeResolver(series, false, new LogWarnings());
  const keysOf = (table: Table): string[] =>
    changesInRows(table, scopes).map((change) => JSON.stringify(change));
  const unwanted = new Set(entries.map((entry) => JSON.stringify(entry)));
  const table = readLog(target, bytes);
  const keys = keysOf(table);
  const gone = new Set(keys.map((key, row) => unwanted.has(key) && table.placeOf(row).line));
  // A quoted cell may span lines, as a spreadsheet saves one that has a line break.
  let isInQuotes = false;
  const kept = linesOf(target, bytes).filter((line, index) => {
    if (!isInQuotes && !gone.has(index + 1)) return true;
    const hasQuotedCell = isInQuotes || OPENING_QUOTE.test(line);
    if (hasQuotedCell && line.split('"').length % 2 === 0) isInQuotes = !isInQuotes;
    return false;
  });
  const after = rewritten(target, bytes, kept);
  // A stray quote would have taken other rows along.
  const left = keysOf(readLog(target, after));
  if (left.join() === keys.filter((key) => !unwanted.has(key)).join()) return after;
  throw new FleetlensError("The row cannot be removed safely. Remove it by hand.", {
    file: target.file,
  });
}

/**
 * Takes back, line by line, the edit that led from `before` to `after`, in a log that has changed
 * since. Undefined if a line that it added is no longer there as it was written.
 */
export function revertedLog(
  target: LogTarget,
  now: Uint8Array,
  { before, after }: { readonly before: Uint8Array; readonly after: Uint8Array },
): Uint8Array | undefined {
  const [old, edited] = [before, after].map((bytes) => linesOf(target, bytes).map(withoutEnd));
  const lines = linesOf(target, now);
  for (const added of difference(edited, old)) {
    const at = lines.findLastIndex((line) => withoutEnd(line) === added);
    if (at < 0) return undefined;
    lines.splice(at, 1);
  }
  const { lineEnd, endsInLineEnd } = dialectOf(target, now);
  const restored = difference(old, edited).map((line) =>
    endsInLineEnd ? line + lineEnd : lineEnd + line,
  );
  return rewritten(target, now, [...lines, ...restored]);
}

/** Each with its line end, and the first with any byte order mark. */
function linesOf(target: LogTarget, bytes: Uint8Array): string[] {
  const decoder = new TextDecoder(dialectOf(target, bytes).encoding, { ignoreBOM: true });
  return decoder.decode(bytes).split(/(?<=\n|\r(?!\n))/);
}

function rewritten(target: LogTarget, bytes: Uint8Array, lines: readonly string[]): Uint8Array {
  return encode(lines.join(""), dialectOf(target, bytes).encoding, target.file);
}

const withoutEnd = (line: string): string => line.replace(/[\r\n]+$/, "");

/** The lines of `these` that `those` lack, where a line that is there twice counts twice. */
function difference(these: readonly string[], those: readonly string[]): string[] {
  const counts = new Map<string, number>();
  for (const line of those) counts.set(line, (counts.get(line) ?? 0) + 1);
  return these.filter((line) => {
    const left = counts.get(line) ?? 0;
    counts.set(line, left - 1);
    return left <= 0;
  });
}
