// What counts as a table. The kernel asks this of every cell's value, so it imports nothing.

/** A DataFrame or a Series of danfo, by its own fields: a column can hide `index` or `values`. */
export interface DanfoData {
  readonly $isSeries: boolean;
  readonly $index: readonly (string | number)[];
  readonly $columns: readonly unknown[];
  readonly $data: readonly unknown[];
}

function has(value: unknown, ...fields: string[]): boolean {
  return typeof value === "object" && value !== null && fields.every((field) => field in value);
}

export const isDanfo = (value: unknown): value is DanfoData =>
  has(value, "$isSeries", "$index", "$columns", "$data");

export const looksLikeHistory = (value: unknown): boolean =>
  has(value, "series", "metrics", "jobids");

export const looksLikeResult = (value: unknown): boolean =>
  has(value, "history", "settings", "toCsv");
