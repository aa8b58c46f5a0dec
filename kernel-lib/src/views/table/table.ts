import { checkArgument } from "../../core/arguments";
import { unknownName } from "../../core/names";
import {
  anyText,
  arrayOfNames,
  checkOptions,
  rule,
  trueOrFalse,
  wholeFrom,
} from "../../core/options";
import { takeWithin } from "../shared/pack";
import type { View } from "../shared/view";
import { packRows } from "./codec";
import type { TablePayload } from "./kind";
import { sourceOf, type SourceColumn, type TableSource } from "./source";
import { WholeTable } from "./whole-table";

export interface TableViewOptions {
  /** The fields to show, in order. Default: all of them. */
  readonly columns?: readonly string[];
  readonly title?: string;
  /** Labels the table as showing generated data. A history or a result says so by itself. */
  readonly synthetic?: boolean;
  /** How many rows the output holds, for readers who have no kernel. Default: 1,000. */
  readonly storedRows?: number;
}

const STORED_ROWS = 1000;
const MOST = { columns: 1000, storedRows: 100_000, charactersPerRow: 400 };

const RULES = {
  columns: arrayOfNames,
  title: anyText,
  synthetic: trueOrFalse,
  storedRows: wholeFrom(0, MOST.storedRows),
};

export const TABULAR =
  "an array with an object for each row, a DataFrame, a Series, a history or a result";

const wholeTables = new WeakMap<View, WholeTable>();

/**
 * A table to sort, page through and download, of an array of rows, a DataFrame, a Series, a history
 * or a result. `show` takes those as they are; this is for giving options.
 *
 * @example
 * await show(table(result.rows({ abnormal: true }), { columns: ["node", "time", "score"] }));
 */
export function table(data: object, options: TableViewOptions = {}): View {
  const source = sourceOf(data);
  checkArgument(
    "table",
    data,
    rule(TABULAR, () => source !== undefined),
  );
  checkOptions(options, RULES);
  return tableOf(source as TableSource, options);
}

export function tableOf(source: TableSource, options: TableViewOptions = {}): View {
  const { title = "", synthetic = source.synthetic, storedRows = STORED_ROWS } = options;
  const chosen = chosenColumns(source, options.columns);
  const columns = chosen.slice(0, MOST.columns + Number(chosen.at(0)?.isIndex ?? false));
  const whole = new WholeTable({ length: source.length, columns, synthetic });
  const characters = Math.max(storedRows, STORED_ROWS) * MOST.charactersPerRow;
  const stored = takeWithin(whole.rows(0, storedRows), characters);
  const payload: TablePayload = {
    kind: "table",
    title,
    columns: whole.columns,
    rows: packRows(stored),
    leftOut: source.length - stored.length,
    ...(chosen.length > columns.length && { columnsLeftOut: chosen.length - columns.length }),
    synthetic,
  };
  const view = { payload };
  if (payload.leftOut > 0) wholeTables.set(view, whole);
  return view;
}

/** Every row of a table that stores only some. */
export function wholeTableOf(view: View): WholeTable | undefined {
  return wholeTables.get(view);
}

function chosenColumns(
  { length, columns }: TableSource,
  names: readonly string[] | undefined,
): readonly SourceColumn[] {
  if (!names) return columns;
  const known = new Map(columns.map((column) => [column.name, column]));
  const named = names.map((name) => {
    const column = known.get(name);
    if (!column && length > 0) throw unknownName("column", name, [...known.keys()]);
    return column ?? { name, type: undefined, at: () => null };
  });
  return [...columns.filter(({ isIndex, name }) => isIndex && !names.includes(name)), ...named];
}
