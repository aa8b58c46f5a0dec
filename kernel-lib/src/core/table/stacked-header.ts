import { isTimeLike, isWord, isNumeral } from "./cell-looks";
import { asTuple } from "./pandas-names";
import { isReadAsItStands } from "./raw-table";
import type { Layout } from "./table";

/** How many first rows of a table it takes to tell. */
export const STACK_ROWS = 12;

type Rows = readonly (readonly string[])[];

/**
 * The header that pandas writes for columns with several levels: a row for each level, and then
 * one that names only the index, if that has names. `rows` is how many rows it takes up.
 */
export function stackedHeader(
  first: Rows,
  layout: Layout,
): { header: string[]; rows: number } | undefined {
  const isData = (row: Rows[number]): boolean =>
    isTimeLike(row[0] ?? "") || (row.some(isNumeral) && row.some(isTimeLike));
  const rows = first.findIndex(isData);
  if (rows < 2) return undefined;
  const width = first[rows].length;
  const filled = first.slice(0, rows).filter((row) => row.some((cell) => cell !== ""));
  const isTitle = (row: Rows[number]): boolean =>
    row.length !== width || row.slice(1).every((cell) => cell === "");
  const head = filled.slice(filled.findIndex((row) => !isTitle(row)));
  if (head.length < 2 || head.some((row) => row.length !== width)) return undefined;
  const last = head[head.length - 1];
  const indexWidth = last.findLastIndex((cell) => cell !== "") + 1;
  const hasIndexRow = head.length > 2 && indexWidth > 0 && indexWidth < width;
  const levels = hasIndexRow ? head.slice(0, -1) : head;
  const start = hasIndexRow ? indexWidth : 1;
  const [upper, lower] = levels;
  // A title or a row of units has neither an empty corner nor a row for the index below it.
  const isIndented = upper[0] === "" && (lower[0] === "" || /^(?:node|host)/i.test(lower[0]));
  const isStack = (hasIndexRow || isIndented) && isWord(upper[start]) && width > 2;
  const isWhole = (row: Rows[number]): boolean => isReadAsItStands(layout, row);
  if (!isStack || (hasIndexRow ? levels : levels.slice(1)).some(isWhole)) return undefined;

  // `reset_index` leaves the lower levels of the time and the node empty.
  if (
    !hasIndexRow &&
    upper.some(
      (name, at) => layout.recognises(name) && lower[at] !== "" && isReadAsItStands(layout, upper),
    )
  )
    return undefined;

  const top = [...levels[0]];
  // A workbook merges the cells of the top level.
  for (let column = start + 1; column < width; column++) top[column] ||= top[column - 1];
  const index = hasIndexRow ? last.slice(0, start) : [""];
  const columns = top.slice(start).map((name, at) => {
    const below = levels.slice(1).map((level) => level[start + at]);
    return [name, ...below].filter((level) => level !== "");
  });
  const dotted = [...index, ...columns.map((names) => names.join("."))];
  // With no node column, one of the levels may be the node.
  const header = isReadAsItStands(layout, dotted)
    ? dotted
    : [...index, ...columns.map((names) => (names.length > 1 ? asTuple(names) : names.join()))];
  return new Set(header.slice(start)).size === width - start ? { header, rows } : undefined;
}
