// How the values in a user's rows are read, by every view that takes rows.
import { isDate } from "../../core/time/option";

const ISO_TIME = /^\d{4}-\d\d-\d\d(T[\d:.]+Z)?$/;
/** A Date would drop these digits. */
const BELOW_A_MILLISECOND = /\.\d{3}0*[1-9]/;

export function isMissing(cell: unknown): boolean {
  if (typeof cell !== "object") return cell === undefined || Number.isNaN(cell);
  return cell === null || (isDate(cell) && Number.isNaN(cell.getTime()));
}

export type ColumnType = "number" | "time" | "text";

/** A column is of numbers or of times only if all its values are. */
export function typeOf(cells: readonly unknown[]): ColumnType {
  const present = cells.filter((cell) => !isMissing(cell));
  if (present.every(isNumber)) return "number";
  return present.every(isTime) ? "time" : "text";
}

/** Like `typeOf`, a value at a time, for a table: that keeps every digit of a BigInt or a time. */
export function widenedType(type: ColumnType | undefined, cell: unknown): ColumnType | undefined {
  if (type === "text" || isMissing(cell)) return type;
  const isNumeric = typeof cell === "number" || typeof cell === "bigint";
  const isTooFine = typeof cell === "string" && BELOW_A_MILLISECOND.test(cell);
  const own = isNumeric ? "number" : !isTooFine && isTime(cell) ? "time" : "text";
  return (type ?? own) === own ? own : "text";
}

function isNumber(cell: unknown): boolean {
  return typeof cell === "bigint" ? Number.isSafeInteger(Number(cell)) : typeof cell === "number";
}

/** A Date, or as text a day or a time in UTC, which mean the same everywhere. */
export function isTime(cell: unknown): boolean {
  if (typeof cell !== "string") return isDate(cell);
  // A Date would take 30 February for a day in March.
  return ISO_TIME.test(cell) && new Date(cell).getUTCDate() === Number(cell.slice(8, 10));
}

export function timeOf(cell: unknown): number {
  return new Date(cell as string | Date).getTime();
}

/** An array or an object is spelt out, down to `depth` levels. */
export function textOf(cell: unknown, depth: number = 2): string {
  if (isMissing(cell)) return "";
  if (isDate(cell)) return cell.toISOString();
  // By its tag, since a notebook's cell has classes of its own.
  const tag = Object.prototype.toString.call(cell).slice("[object ".length, -1);
  const { toString } = cell as { toString?: unknown };
  const hasOwnText =
    tag === "Object" && typeof toString === "function" && String(cell) !== "[object Object]";
  if (hasOwnText || !/^(?:Object|Map|Set|\w*Array)$/.test(tag)) return String(cell);
  if (depth === 0) return "…";
  const inner = (item: unknown): string => textOf(item, depth - 1);
  if (tag !== "Object") return Array.from(cell as Iterable<unknown>, inner).join(", ");
  const fields = Object.entries(cell as object).map(([name, item]) => `${name}: ${inner(item)}`);
  return `{${fields.join(", ")}}`;
}
