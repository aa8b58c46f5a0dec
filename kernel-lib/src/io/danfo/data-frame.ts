import { FleetlensError, quote } from "../../core/error";
import { isDanfo } from "../../core/tabular";
import { isDate } from "../../core/time/option";
import type { Result } from "../../fleet/detect/detect";
import { historyFromRows, type RowsOptions } from "../../fleet/history/from-rows";
import { describePart, type History, type Series } from "../../fleet/history/history";
import type { ColumnType } from "../../views/shared/cells";
import { RESULT_FIELDS, sourceOf } from "../../views/table/source";
import { loadDanfo, type DataFrame } from "./danfo";

interface Column {
  readonly name: string;
  readonly type?: ColumnType;
  readonly cells: readonly unknown[];
}

/** danfo makes each column a property of the frame, and these would hide ones it cannot do without. */
const RESERVED = /^(?:columns|values|index|dtypes|shape|axis|config|ndim|size|then|\$[a-z].*)$/;

/**
 * A danfo DataFrame with a row per measurement, or per row given. Names stay text, times become
 * ISO 8601 text in UTC, and a missing number is NaN.
 *
 * @example
 * const frame = await toDataFrame(result.rows({ abnormal: true }));
 * frame.groupby(["node"]).agg({ score: ["count", "max"] });
 */
export async function toDataFrame(data: History | Result | readonly object[]): Promise<DataFrame> {
  const columns = columnsOf(data);
  const names = columns.map(({ name }) => name);
  const unfit = names.find((name, index) => RESERVED.test(name) || names.indexOf(name) < index);
  if (unfit !== undefined) {
    throw new FleetlensError(`A DataFrame cannot take the column ${quote(unfit)}. Rename it.`);
  }
  const dtypes = columns.map(typeOf);
  // Not null, which danfo's grouped sums and comparisons quietly take for 0.
  const missing = dtypes.map((dtype) => (dtype === "float32" ? NaN : null));
  const rows = Array.from({ length: columns.at(0)?.cells.length ?? 0 }, (_, row) =>
    columns.map(({ cells }, column) => cells[row] ?? missing[column]),
  );
  const danfo = await loadDanfo();
  return new danfo.DataFrame(rows, { columns: names, dtypes });
}

function columnsOf(data: unknown): Column[] {
  const isArray = Array.isArray(data);
  // No rows is most often a filter that found nothing, and the next cell asks for its columns.
  if (isArray && data.length === 0) return RESULT_FIELDS.map((name) => ({ name, cells: [] }));
  // An array that stands for a row has its positions as fields.
  const spread = (row: unknown): unknown => (Array.isArray(row) ? Object.assign({}, row) : row);
  const source = isDanfo(data) ? undefined : sourceOf(isArray ? data.map(spread) : data);
  if (!source) {
    throw new FleetlensError("toDataFrame takes a history, a result, or an array of objects.");
  }
  const columns = source.columns.map((column) => ({ ...column, cells: [] as unknown[] }));
  // Row by row, since a result works out a whole row at once.
  for (let row = 0; row < source.length; row++) {
    for (const { at, cells } of columns) {
      const cell = at(row);
      cells.push(isDate(cell) ? cell.toJSON() : cell);
    }
  }
  return columns;
}

/** Left to guess, danfo takes `007` for a number. Its "float32" columns hold full doubles. */
function typeOf({ type, cells }: Column): string {
  if (type === "text" && cells.every((cell) => cell === null)) return "string";
  const allAre = (type: string): boolean =>
    cells.every((cell) => cell === null || cell === undefined || typeof cell === type);
  if (allAre("number")) return "float32";
  return allAre("boolean") ? "boolean" : "string";
}

/** A history from a DataFrame whose columns are those of a measurements file. */
export function fromDataFrame(
  frame: { readonly columns: readonly string[]; readonly values: readonly unknown[] },
  options: RowsOptions = {},
): History {
  const { columns, values } = Object(frame) as Partial<typeof frame>;
  if (!columns || !values?.every(Array.isArray)) {
    throw new FleetlensError("fromDataFrame takes a DataFrame. For rows, use historyFromRows.");
  }
  const rows = values.map((cells) =>
    Object.fromEntries(columns.map((name, column) => [name, cells[column] as unknown])),
  );
  const history = historyFromRows(rows, options);
  // Not a copy, which would lose the load report.
  return Object.assign(history, { series: withOwnWords(history.series, rows) });
}

/** `toDataFrame` calls a whole node CPU 0, and has the words for any other part in `part`. */
function withOwnWords(
  series: readonly Series[],
  rows: readonly Record<string, unknown>[],
): readonly Series[] {
  const words = new Map(rows.map(({ cpu, part }) => [cpu, part]));
  const isWhole = series.every(({ cpu, part }) => cpu === "0" && part === undefined);
  return series.map((one) => {
    const given = words.get(one.cpu);
    const part = typeof given === "string" ? given : isWhole ? "" : undefined;
    return part === undefined || part === describePart(one) ? one : { ...one, part };
  });
}
