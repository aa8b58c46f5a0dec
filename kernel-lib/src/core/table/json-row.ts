import { quote } from "../error";

export type Cells = Record<string, unknown>;

const DEEPEST = 32;
/** Groups whose members are columns in their own right, as exporters write them. */
const BARE_GROUPS = new Set(["labels", "tags", "fields", "metrics"]);
/** An item with such a field is a measurement of its own, and not a cell of the row around it. */
const OF_A_ROW = /^(?:node|host|time|date|cpu$|gpu$)/i;
/** Stands for a list of objects in a cell. */
export const NESTED_LIST = "[…]";

// JSON.parse would round a 64-bit counter, and refuse the NaN that Python writes.
const NEEDS_QUOTES = /[:,[\s]-?(?:\d{16}|NaN|Infinity)/;
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"?|-?\d[\d.eE+-]*|NaN|-?Infinity/g;
const INEXACT = /^-?(?:\d{16,}|NaN|Infinity)$/;

/** The cells of one object, with `a.b` for a nested field; or why it is no row. */
export function parseJsonRow(text: string): Cells | string {
  const exact = NEEDS_QUOTES.test(text)
    ? text.replace(TOKEN, (token) => (INEXACT.test(token) ? `"${token}"` : token))
    : text;
  let row: unknown;
  try {
    row = JSON.parse(exact);
  } catch {
    return `${quote(text.trim().replace(/\s+/g, " "))} is not valid JSON.`;
  }
  if (!isObject(row)) return 'A row must be an object, such as {"node": "1", "power": 95}.';
  return flattened(row);
}

export function flattened(row: Cells): Cells | string {
  if (Object.values(row).every(isPlain)) return row;
  const cells = new Map<string, unknown>();
  return flatten(row, "", cells, 0) ?? Object.fromEntries(cells);
}

const NUMBER_FIELD = /"([^"\\]*(?:\\.[^"\\]*)*)"(?:\s*:\s*(-?\d[\d.eE+-]*))?/g;

/** Quotes the numbers of some columns, so that the version 12.20 does not become 12.2. */
export function withLabelsQuoted(text: string, columns: readonly string[]): string {
  if (columns.length === 0 || !/\.\d*0\b/.test(text)) return text;
  return text.replace(NUMBER_FIELD, (field, key: string, number?: string) =>
    number && columns.some((column) => column === key || column.endsWith(`.${key}`))
      ? `"${key}":"${number}"`
      : field,
  );
}

/** Returns the cause, if it fails. */
function flatten(
  object: Cells,
  prefix: string,
  into: Map<string, unknown>,
  depth: number,
): string | undefined {
  if (depth > DEEPEST) return `The row is nested past the limit of ${DEEPEST} levels.`;
  for (const [key, value] of Object.entries(object)) {
    const name = prefix + key;
    const named = namedValues(value);
    if (named) {
      const twice = named.find(([own]) => into.has(own));
      if (twice) return `Two fields of the row are named ${quote(twice[0])}.`;
      for (const [own, cell] of named) into.set(own, cell);
    } else if (isObject(value)) {
      const cause = flatten(value, BARE_GROUPS.has(name) ? "" : `${name}.`, into, depth + 1);
      if (cause !== undefined) return cause;
    } else if (into.has(name)) {
      return `Two fields of the row are named ${quote(name)}.`;
    } else {
      into.set(name, Array.isArray(value) ? listed(value) : value);
    }
  }
  return undefined;
}

/** A list such as `[{"name": "tps", "value": 300, "unit": "tx/s"}]` is a column for each name. */
export function namedValues(list: unknown): [column: string, cell: unknown][] | undefined {
  if (!Array.isArray(list) || list.length === 0 || !list.every(isObject)) return undefined;
  const cells = list.flatMap((item): [string, unknown][] => {
    const name = item.name ?? item.metric ?? item.key;
    const unit = item.unit ?? item.units;
    const isOwnRow = Object.keys(item).some((key) => OF_A_ROW.test(key));
    if (typeof name !== "string" || !("value" in item) || !isPlain(item.value) || isOwnRow)
      return [];
    return [[typeof unit === "string" && unit !== "" ? `${name} [${unit}]` : name, item.value]];
  });
  const isDistinct = new Set(cells.map(([name]) => name)).size === list.length;
  return isDistinct ? cells : undefined;
}

/** As a log lists nodes. With commas, [1, 5] would pass for one and a half. */
function listed(items: readonly unknown[]): string {
  return items.every(isPlain) ? items.join("/") : NESTED_LIST;
}

export function isPlain(value: unknown): boolean {
  return typeof value !== "object" || value === null;
}

export function isObject(value: unknown): value is Cells {
  return !isPlain(value) && !Array.isArray(value);
}
