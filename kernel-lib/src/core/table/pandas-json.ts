import { isTimeLike } from "./cell-looks";
import { isObject, isPlain, type Cells } from "./json-row";
import { asTuple, levelsOf } from "./pandas-names";
import type { Layout } from "./table";

/** The rows of what `to_json` writes with the orient "split", "columns" or "index". */
export function pandasRows(document: Cells, layout: Layout): Cells[] | undefined {
  return (
    splitRows(document) ??
    keyedRows(document, layout) ??
    seriesRows(document) ??
    listedRows(document)
  );
}

/** An index has no name in these orients, so its cells must tell what it is. */
function indexCells(label: unknown): Cells {
  const levels = typeof label === "string" ? (levelsOf(label) ?? [label]) : [label].flat();
  return Object.fromEntries(levels.map((level, at) => [`Unnamed: ${at}`, level]));
}

function splitRows({ columns, name, index, data }: Cells): Cells[] | undefined {
  if (!Array.isArray(data) || !(Array.isArray(columns) || Array.isArray(index))) return undefined;
  const names = (Array.isArray(columns) ? (columns as unknown[]) : [name ?? "value"]).map(
    columnName,
  );
  const rows = (data as unknown[]).map((row) => [row].flat());
  if (!rows.every((row) => row.length === names.length && row.every(isPlain))) return undefined;
  return rows.map((row, at) => ({
    ...(Array.isArray(index) && indexCells(index[at])),
    ...Object.fromEntries(names.map((column, place) => [column, row[place]])),
  }));
}

function columnName(label: unknown): string {
  return Array.isArray(label) ? asTuple(label.map(String)) : String(label);
}

const isOfIndex = (key: string): boolean =>
  /^\d+$/.test(key) || (levelsOf(key) ?? [key]).some(isTimeLike);

/** An object of objects, one level of which has the columns for keys and the other the index. */
function keyedRows(document: Cells, layout: Layout): Cells[] | undefined {
  const outer = Object.entries(document);
  const isFlat = (entry: [string, unknown]): entry is [string, Cells] =>
    isObject(entry[1]) && Object.values(entry[1]).every(isPlain);
  if (outer.length === 0 || !outer.every(isFlat)) return undefined;
  const [outerKeys, innerKeys] = [Object.keys(document), Object.keys(outer[0][1])];
  // Unlike a row with groups of fields, a table has the same keys in each.
  const isRegular = outer.every(([, inner]) => innerKeys.some((key) => Object.hasOwn(inner, key)));
  const leans = (keys: readonly string[]): number =>
    Number(keys.every(isOfIndex)) - Number(keys.some((key) => layout.recognises(key)));
  const lean = leans(outerKeys) - leans(innerKeys);
  if (!isRegular || lean === 0) return undefined;
  if (lean > 0) return outer.map(([label, cells]) => ({ ...indexCells(label), ...cells }));
  const labels = new Set(outer.flatMap(([, inner]) => Object.keys(inner)));
  return Array.from(labels, (label) => ({
    ...indexCells(label),
    ...Object.fromEntries(outer.map(([column, inner]) => [column, inner[label]])),
  }));
}

/** A list for each column, as from `to_dict("list")`. */
function listedRows(document: Cells): Cells[] | undefined {
  const columns = Object.entries(document);
  const isList = (entry: [string, unknown]): entry is [string, unknown[]] =>
    Array.isArray(entry[1]) && entry[1].every(isPlain);
  if (columns.length < 2 || !columns.every(isList)) return undefined;
  if (new Set(columns.map(([, cells]) => cells.length)).size > 1) return undefined;
  return columns[0][1].map((_, row) =>
    Object.fromEntries(columns.map(([name, cells]) => [name, cells[row]])),
  );
}

function seriesRows(document: Cells): Cells[] | undefined {
  const entries = Object.entries(document);
  const isSeries = entries.every(([key, value]) => isOfIndex(key) && isPlain(value));
  if (!isSeries || entries.length === 0) return undefined;
  return entries.map(([label, value]) => ({ ...indexCells(label), value }));
}
