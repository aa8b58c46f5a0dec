import { FleetlensError, quote } from "../../core/error";
import { theOption } from "../../core/options";
import { isUnnamed } from "../../core/table/pandas-names";
import type { Table } from "../../core/table/table";
import { MeasurementLayout } from "./measurement-layout";
import type { HistoryOptions } from "./options";
import { splitUnit } from "./units";

export const NOT_ASKED_FOR = "other metrics were asked for";

/** Why a column of measurements has no use, as a clause that can follow "since". */
export function whyUnread(table: Table, at: number, options: HistoryOptions): string {
  const [name, column] = [table.header[at], table.columns[at]];
  if (column.kind === "skip" && column.reason !== undefined) return column.reason;
  if (options.ignoreColumns?.includes(name)) {
    return `${theOption("ignoreColumns", "--ignore-column")} names it`;
  }
  if (isUnnamed(name)) return "it has no name of its own";
  if (column.kind === "number") {
    return column.values.every(Number.isNaN)
      ? "all of its values are missing"
      : "a table in long form has its numbers in the value column";
  }
  const kinds = new MeasurementLayout(options).plan(table.header, { file: table.name });
  return kinds[at] === "skip"
    ? "its name is that of a time, a node or a job, and another column gives that"
    : NOT_ASKED_FOR;
}

/** Says why a column that is there is no metric. Does nothing if there is no such column. */
export function refuseUnread(
  metric: string,
  tables: readonly Table[],
  options: HistoryOptions,
): void {
  for (const table of tables) {
    const { header, name: file } = table;
    const at = header.findIndex((name) => splitUnit(name).name === metric);
    if (at < 0) continue;
    const { roles } = new MeasurementLayout(options).usesOf(header, { file });
    const role = Object.entries(roles).find(([, column]) => column === at)?.[0];
    const column = table.columns[at];
    if (!role && column.kind === "text") continue;
    const reason = role ? `it is the ${role} column` : whyUnread(table, at, options);
    const place = column.kind === "skip" ? column.example?.place : undefined;
    throw new FleetlensError(`${quote(metric)} is no metric, since ${reason}.`, place ?? { file });
  }
}
