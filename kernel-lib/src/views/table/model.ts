import { range } from "d3-array";
import { countOf, formatCount, formatNumber } from "../../core/format";
import { compareNaturally } from "../../core/names";
import { toCsvLine, type CsvCell } from "../../core/table/write-csv";
import { DAY } from "../../core/time/zones";

export const COLUMN_TYPES = ["text", "number", "time"] as const;

export interface TableColumn {
  readonly title: string;
  readonly type: (typeof COLUMN_TYPES)[number];
  /** It labels the rows of a DataFrame, and does not count as one of its columns. */
  readonly isIndex?: boolean;
}

/**
 * A time is in milliseconds since 1970, UTC. Null is a missing value. Among numbers, a string is an
 * integer with more digits than a number holds.
 */
export type Cell = string | number | null;

/** What any view gives to have rows drawn, in a picture or in the page. */
export interface Table {
  readonly columns: readonly TableColumn[];
  readonly rows: readonly (readonly Cell[])[];
  /** How many more rows there were, after these. */
  readonly leftOut: number;
  readonly columnsLeftOut?: number;
  readonly synthetic: boolean;
}

export interface Sorting {
  readonly column: number;
  readonly descending: boolean;
}

const DIGITS = 6;

/** The indexes of the rows in order. */
export function sortedRows({ columns, rows }: Table, sorting?: Sorting): number[] {
  if (!sorting) return range(rows.length);
  const { column, descending } = sorting;
  return [
    ...sortedOrder(rows.length, (row) => rows[row][column], columns[column].type, descending),
  ];
}

/** Missing values and NaN come last either way, and ties keep their order. */
export function sortedOrder(
  length: number,
  cellAt: (row: number) => Cell,
  type: TableColumn["type"],
  descending: boolean,
): Uint32Array {
  const order = new Uint32Array(length).map((_, row) => row);
  const keys = sortKeys(Array.from(order, cellAt), type);
  const sign = descending ? -1 : 1;
  return order.sort(
    (a, b) =>
      sign * (keys[a] - keys[b]) ||
      Number(Number.isNaN(keys[a])) - Number(Number.isNaN(keys[b])) ||
      a - b,
  );
}

/** A number for each cell. Texts are slow to compare, so each is ranked only once. */
function sortKeys(cells: readonly Cell[], type: TableColumn["type"]): Float64Array {
  const keyed = (keyOf: (cell: Cell) => number): Float64Array =>
    new Float64Array(cells.length).map((_, row) => keyOf(cells[row]));
  if (!cells.some((cell) => typeof cell === "string")) return keyed((cell) => Number(cell ?? NaN));
  const exact = (cell: Cell): bigint | number =>
    typeof cell === "string" ? BigInt(cell) : Number(cell);
  const distinct = [...new Set(cells)].filter((cell) => cell !== null && !Number.isNaN(cell));
  distinct.sort((a, b) =>
    type === "text" ? compareNaturally(String(a), String(b)) : exact(a) < exact(b) ? -1 : 1,
  );
  const ranks = new Map(distinct.map((cell, rank) => [cell, rank]));
  return keyed((cell) => ranks.get(cell) ?? NaN);
}

export function headingOf({ title, type }: TableColumn): string {
  return type === "time" ? `${title} (UTC)` : title;
}

/** How each column is written. Its times are all as precise as the finest of them needs. */
export function cellWriters({ columns, rows }: Table): ((cell: Cell) => string)[] {
  return columns.map(({ type }, column) => {
    const write =
      type === "time" ? timeWriter(rows.map((row) => Number(row[column]))) : writeNumber;
    return (cell) => {
      if (typeof cell === "number") return write(cell);
      return (type === "number" ? cell?.replace("-", "−") : cell) ?? "";
    };
  });
}

/** No digit before the point is rounded away, since a whole number may be a job's id. */
function writeNumber(value: number): string {
  if (Object.is(value, -0)) return "−0";
  if (Number.isSafeInteger(value)) return String(value).replace("-", "−");
  const whole = Math.abs(value) < 1e12 ? Math.trunc(Math.abs(value)).toString().length : 0;
  const text = formatNumber(value, Math.max(DIGITS, whole));
  // 0.9999999 must not pass for exactly 1.
  return /^−?\d+$/.test(text) ? value.toPrecision(Math.max(DIGITS, whole)).replace("-", "−") : text;
}

function timeWriter(times: readonly number[]): (time: number) => string {
  const areWhole = (unit: number): boolean => times.every((time) => time % unit === 0);
  const ending = areWhole(DAY)
    ? "T00:00:00.000Z"
    : areWhole(60_000)
      ? ":00.000Z"
      : areWhole(1000)
        ? ".000Z"
        : "Z";
  return (time) => new Date(time).toISOString().slice(0, -ending.length).replace("T", " ");
}

/** Of the data, however much of it is stored. */
export function sizeOf(table: Table): { rows: number; columns: number } {
  const { columns, rows, leftOut, columnsLeftOut = 0 } = table;
  return {
    rows: rows.length + leftOut,
    columns: columns.filter(({ isIndex }) => !isIndex).length + columnsLeftOut,
  };
}

/** `25 rows, 4 columns` */
export function describeSize(table: Table): string {
  const { rows, columns } = sizeOf(table);
  return `${countOf(rows, "row")}, ${countOf(columns, "column")}`;
}

/** Empty if every row is there. */
export function describeLeftOut({ rows, leftOut }: Table): string {
  if (leftOut === 0) return "";
  return (
    `Only the first ${formatCount(rows.length)} of ${countOf(rows.length + leftOut, "row")} are ` +
    `stored. Sorting and the CSV file leave out the other ${formatCount(leftOut)}.`
  );
}

/** Empty if every column is there. */
export function describeColumnsLeftOut({ columnsLeftOut }: Table): string {
  if (!columnsLeftOut) return "";
  return (
    `The table and the CSV file leave out the last ${countOf(columnsLeftOut, "column")}. ` +
    "To choose others, use table(data, { columns })."
  );
}

/** The lines of a CSV file, with every digit. */
export function csvWriter(
  columns: Table["columns"],
  synthetic: boolean,
): { header: string; lineOf: (row: readonly Cell[]) => string } {
  const isLabelled = synthetic && !columns.some(({ title }) => title === "synthetic");
  const written = (cell: Cell, column: number): CsvCell => {
    if (cell !== null && columns[column].type === "time") return new Date(cell).toISOString();
    return Object.is(cell, -0) ? "-0" : cell;
  };
  const lineOf = (cells: CsvCell[], label: CsvCell): string => {
    const line = toCsvLine(isLabelled ? [...cells, label] : cells);
    // Readers skip a blank line, and a missing value in a lone column would lose its row.
    return line === "\n" ? '""\n' : line;
  };
  const titles = columns.map(({ title }) => title);
  return { header: lineOf(titles, "synthetic"), lineOf: (row) => lineOf(row.map(written), true) };
}

/** The stored rows, in the order that is given. */
export function tableCsv({ columns, rows, synthetic }: Table, order: readonly number[]): string {
  const { header, lineOf } = csvWriter(columns, synthetic);
  return header + order.map((row) => lineOf(rows[row])).join("");
}
