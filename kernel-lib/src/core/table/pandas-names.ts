/** What pandas and R call the index of a table when it has no name. */
export const isUnnamed = (name: string): boolean =>
  /^(?:|Unnamed: \d+|__index_level_\d+__)$/.test(name);

/** What `reset_index` and the JSON orient "table" call it. */
export const isIndexName = (name: string): boolean => /^(?:index|level_\d)$/.test(name);

const TUPLE_ITEM = /'([^']*)'|"([^"]*)"|(?<=[(, ])(-?\d[\d.]*)(?=[,)])/g;

/** The levels of a MultiIndex label, which Parquet and JSON hold as Python prints a tuple. */
export function levelsOf(label: string): string[] | undefined {
  if (!/^\(.*,.*\)$/.test(label)) return undefined;
  const items = label.replace(/, tz='[^']*'|, freq='[^']*'/g, "").matchAll(TUPLE_ITEM);
  const levels = Array.from(items, (item) => item.at(1) ?? item.at(2) ?? item[3]);
  return levels.length > 1 ? levels : undefined;
}

export function asTuple(levels: readonly string[]): string {
  return `(${levels.map((level) => `'${level}'`).join(", ")})`;
}
