import type { Table, ValueColumn } from "../table/table";
import type { HistoryTables } from "./from-tables";
import type { Metric } from "./history";
import type { FileReport, LoadReport } from "./load-report";
import { logRoleOf } from "./logs";
import type { HistoryOptions } from "./options";
import type { Part } from "./row-keys";

export function makeReport(
  parts: readonly Part[],
  logs: Omit<HistoryTables, "measurements">,
  { metrics, repeatedRows }: { metrics: readonly Metric[]; repeatedRows: number },
  { timeZone = "UTC" }: HistoryOptions,
): LoadReport {
  const report = (
    table: Table,
    content: FileReport["content"],
    useOf: (table: Table, column: number) => string | undefined,
  ): FileReport => ({
    name: table.name,
    content,
    ...table.origin,
    timeFormat: table.columns.find((column): column is ValueColumn => column.kind === "time")
      ?.format,
    timeZone,
    rowsRead: table.length,
    leftOut: Array.from(table.leftOut ?? [], ([reason, rows]) => ({ reason, rows })),
    columns: table.header.map((name, column) => {
      const use = table.columns[column].kind === "skip" ? undefined : useOf(table, column);
      return { name, use: use ?? "not read" };
    }),
    ...table.asStored,
  });
  return {
    files: [
      ...parts.map((part) => report(part.table, "measurements", (_, at) => useIn(part, at))),
      ...logs.changelog.map((table) => report(table, "changelog", logRoleOf)),
      ...logs.outliers.map((table) => report(table, "outlier log", logRoleOf)),
    ],
    repeatedRows,
    missing: Object.fromEntries(metrics.map(({ name, values }) => [name, countMissing(values)])),
  };
}

function useIn({ roles, keyColumns }: Part, column: number): string | undefined {
  if (keyColumns.includes(column)) return "series key";
  if (column === roles.metric) return "metric name";
  const role = Object.entries(roles).find(([, index]) => index === column)?.[0];
  return role ?? (roles.value === undefined ? "metric" : undefined);
}

function countMissing(values: Float64Array): number {
  let count = 0;
  for (let row = 0; row < values.length; row++) if (Number.isNaN(values[row])) count++;
  return count;
}
