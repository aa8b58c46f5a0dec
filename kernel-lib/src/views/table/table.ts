import { checkArgument } from "../../core/arguments";
import { FleetlensError } from "../../core/error";
import { formatCount } from "../../core/format";
import { unknownName } from "../../core/names";
import {
  anyText,
  arrayOfNames,
  checkOptions,
  isRecord,
  rule,
  trueOrFalse,
} from "../../core/options";
import { isMissing, textOf, timeOf, typeOf } from "../shared/cells";
import { takeWithin } from "../shared/pack";
import type { View } from "../shared/view";
import { packRows } from "./codec";
import type { TablePayload } from "./kind";
import type { Cell, TableColumn } from "./model";

export interface TableViewOptions {
  /** The fields to show, in order. Default: all of them. */
  readonly columns?: readonly string[];
  readonly title?: string;
  /** Labels the table as showing generated data. Pass `history.synthetic`. */
  readonly synthetic?: boolean;
}

/** What a notebook stores of one table. */
const MOST = { rows: 10_000, columns: 1000, characters: 4e6 };

const someRows = rule(
  "an array with an object for each row, such as result.rows() gives",
  (rows) => Array.isArray(rows) && rows.findIndex((row) => !isRecord(row)) < 0,
);

/**
 * A table to sort, page through and download. It stores the first 10,000 rows, or as many as make
 * 4 million characters, and says how many it left out.
 *
 * @example
 * await show(table(result.rows({ abnormal: true }), { columns: ["node", "time", "score"] }));
 */
export function table(rows: readonly object[], options: TableViewOptions = {}): View {
  checkArgument("table", rows, someRows);
  checkOptions(options, { columns: arrayOfNames, title: anyText, synthetic: trueOrFalse });
  const first = rows
    .slice(0, MOST.rows)
    .map((row) => new Map<string, unknown>(Object.entries(row)));
  const columns = namesOf(first, options.columns).map((title) => ({
    title,
    type: typeOf(first.map((row) => row.get(title))),
  }));

  const cells = first.map((row) => columns.map(({ title, type }) => cellOf(row.get(title), type)));
  const stored = takeWithin(cells, MOST.characters);
  const payload: TablePayload = {
    kind: "table",
    title: options.title ?? "",
    columns,
    rows: packRows(stored),
    leftOut: rows.length - stored.length,
    synthetic: options.synthetic ?? false,
  };
  return { payload };
}

function namesOf(
  rows: readonly ReadonlyMap<string, unknown>[],
  chosen: readonly string[] | undefined,
): readonly string[] {
  const known = new Set(rows.flatMap((row) => [...row.keys()]));
  const unknown = chosen?.find((name) => !known.has(name));
  if (unknown !== undefined && rows.length > 0) throw unknownName("column", unknown, [...known]);
  const names = chosen ?? [...known];
  if (names.length <= MOST.columns) return names;
  throw new FleetlensError(
    `A table takes at most ${formatCount(MOST.columns)} columns, not ` +
      `${formatCount(names.length)}. Choose some with the option columns.`,
  );
}

function cellOf(value: unknown, type: TableColumn["type"]): Cell {
  if (isMissing(value)) return null;
  return type === "text" ? textOf(value) : type === "time" ? timeOf(value) : Number(value);
}
