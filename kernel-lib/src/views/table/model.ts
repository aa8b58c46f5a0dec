import { range } from "d3-array";
import { countOf, formatCount, formatNumber } from "../../core/format";
import { compareNaturally } from "../../core/names";
import { toCsv } from "../../core/table/write-csv";
import { DAY } from "../../core/time/zones";

export const COLUMN_TYPES = ["text", "number", "time"] as const;

export interface TableColumn {
  readonly title: string;
  readonly type: (typeof COLUMN_TYPES)[number];
}

/** A time is in milliseconds since 1970, UTC. Null is a missing value. */
export type Cell = string | number | null;

/** What any view gives to have rows drawn, in a picture or in the page. */
export interface Table {
  readonly columns: readonly TableColumn[];
  readonly rows: readonly (readonly Cell[])[];
  /** How many more rows there were, after these. */
  readonly leftOut: number;
  readonly synthetic: boolean;
}

export interface Sorting {
  readonly column: number;
  readonly descending: boolean;
}

const DIGITS = 6;

/** The indexes of the rows in order. Missing values come last either way, and ties keep their order. */
export function sortedRows({ rows }: Table, sorting?: Sorting): number[] {
  const order = range(rows.length);
  if (!sorting) return order;
  return order.sort((first, second) => {
    const [a, b] = [rows[first][sorting.column], rows[second][sorting.column]];
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    const rising =
      typeof a === "string" ? compareNaturally(a, String(b)) : Math.sign(a - Number(b)) || 0;
    return sorting.descending ? -rising : rising;
  });
}

export function headingOf({ title, type }: TableColumn): string {
  return type === "time" ? `${title} (UTC)` : title;
}

/** How each column is written. Its times are all as precise as the finest of them needs. */
export function cellWriters({ columns, rows }: Table): ((cell: Cell) => string)[] {
  return columns.map(({ type }, column) => {
    const write =
      type === "time" ? timeWriter(rows.map((row) => Number(row[column]))) : writeNumber;
    return (cell) => (typeof cell === "number" ? write(cell) : (cell ?? ""));
  });
}

/** No digit before the point is rounded away, since a whole number may be a job's id. */
function writeNumber(value: number): string {
  if (Number.isSafeInteger(value)) return String(value).replace("-", "−");
  const whole = Math.abs(value) < 1e12 ? Math.trunc(Math.abs(value)).toString().length : 0;
  return formatNumber(value, Math.max(DIGITS, whole));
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

/** `25 rows, 4 columns` */
export function describeSize({ columns, rows, leftOut }: Table): string {
  return `${countOf(rows.length + leftOut, "row")}, ${countOf(columns.length, "column")}`;
}

/** Empty if every row is there. */
export function describeLeftOut({ rows, leftOut }: Table): string {
  if (leftOut === 0) return "";
  return (
    `Only the first ${formatCount(rows.length)} of ${countOf(rows.length + leftOut, "row")} are ` +
    `stored. Sorting and the CSV file leave out the other ${formatCount(leftOut)}.`
  );
}

/** With every digit, and in the order that is given. */
export function tableCsv(table: Table, order: readonly number[]): string {
  const { columns, rows, synthetic } = table;
  const isLabelled = synthetic && !columns.some(({ title }) => title === "synthetic");
  const written = (cell: Cell, column: number): Cell =>
    cell !== null && columns[column].type === "time" ? new Date(cell).toISOString() : cell;
  return toCsv(
    [...columns.map(({ title }) => title), ...(isLabelled ? ["synthetic"] : [])],
    order.map((row) => [...rows[row].map(written), ...(isLabelled ? [true] : [])]),
  );
}
