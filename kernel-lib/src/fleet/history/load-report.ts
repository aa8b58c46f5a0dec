import { group } from "d3-array";
import { checkArgument } from "../../core/arguments";
import { quote } from "../../core/error";
import { countOf, formatCount } from "../../core/format";
import type { Table, ValueColumn } from "../../core/table/table";
import type { HistoryTables } from "./from-tables";
import { aHistory, type History, type Metric } from "./history";
import type { HistoryOptions } from "./options";
import type { Part } from "./part";
import { logRoleOf } from "./read-logs";
import { JOINED } from "./time-of-day";
import { whyUnread } from "./unread-columns";

/** What a load did. */
export interface LoadReport {
  readonly files: readonly FileReport[];
  /** Rows that repeat an earlier one, in any file, and count once. */
  readonly repeatedRows: number;
  /** By metric, the rows of the history that lack it. */
  readonly missing: Readonly<Record<string, number>>;
}

export interface FileReport {
  readonly name: string;
  readonly content: "measurements" | "changelog" | "outlier log";
  readonly format?: string;
  readonly separator?: string;
  readonly encoding?: string;
  readonly timeFormat?: string;
  /** The zone of times that name none. */
  readonly timeZone: string;
  /** The option `dateOrder`, if it was given. */
  readonly dateOrder?: "dmy" | "mdy";
  /** Without those that were left out. */
  readonly rowsRead: number;
  readonly leftOut: readonly { readonly reason: string; readonly rows: number }[];
  /** `use` is a role such as "node", or "metric", "series key", "tag", "failure" or "not read". */
  readonly columns: readonly {
    readonly name: string;
    readonly use: string;
    /** Why it was not read. */
    readonly reason?: string;
  }[];
}

/** `history.report` for a person to read. */
export function describeLoad(history: History): string {
  checkArgument("describeLoad", history, aHistory);
  const { report, length, series } = history;
  const total = `${countOf(length, "measurement")} in ${formatCount(series.length)} series.`;
  if (!report) return total;
  const missing = Object.entries(report.missing)
    .filter(([, count]) => count > 0)
    .map(([name, count]) => `${formatCount(count)} of ${quote(name)}`);
  return [
    ...report.files.flatMap(describeFile),
    total,
    ...(report.repeatedRows > 0
      ? [`Counted once: ${countOf(report.repeatedRows, "repeated row")}.`]
      : []),
    `Missing values: ${missing.join(", ") || "none"}.`,
  ].join("\n");
}

function describeFile(file: FileReport): string[] {
  const { format, encoding, separator, timeFormat } = file;
  const storage = [format, encoding, separator && `separator ${quote(separator)}`].filter(Boolean);
  const byUse = group(file.columns, ({ use, reason }) => reason ?? use);
  const facts = [
    ...(storage.length > 0 ? [`format: ${storage.join(", ")}`] : []),
    ...(timeFormat ? [`times: ${timeFormat}; ${file.timeZone} where no zone is named`] : []),
    ...file.leftOut.map(({ reason, rows }) => `left out: ${countOf(rows, "row")} (${reason})`),
    ...Array.from(byUse.values(), (all) => {
      const [{ use, reason }] = all;
      const names = all.map(({ name }) => quote(name)).join(", ");
      return `${use}: ${names}${reason ? `, since ${reason}` : ""}`;
    }),
  ];
  return [
    `${file.name.replace(/\p{C}/gu, "?")} (${file.content}): ${countOf(file.rowsRead, "row")} read`,
    ...facts.map((fact) => `  ${fact}`),
  ];
}

export function makeReport(
  parts: readonly Part[],
  logs: Omit<HistoryTables, "measurements">,
  { metrics, repeatedRows }: { metrics: readonly Metric[]; repeatedRows: number },
  options: HistoryOptions,
): LoadReport {
  const { timeZone = "UTC", dateOrder } = options;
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
    ...(dateOrder && { dateOrder }),
    rowsRead: table.length,
    leftOut: Array.from(table.leftOut ?? [], ([reason, rows]) => ({ reason, rows })),
    columns: table.header.map((name, column) => {
      const own = table.columns[column];
      const use = own.kind === "skip" ? undefined : useOf(table, column);
      if ("reason" in own && own.reason === JOINED) return { name, use: "time of day" };
      if (use !== undefined || content !== "measurements") return { name, use: use ?? "not read" };
      return { name, use: "not read", reason: whyUnread(table, column, options) };
    }),
    ...table.asStored,
  });
  return {
    files: [
      ...parts.flatMap((part) =>
        ofEachFile(
          part.table,
          report(part.table, "measurements", (_, at) => useIn(part, at)),
        ),
      ),
      ...logs.changelog.map((table) => report(table, "changelog", logRoleOf)),
      ...logs.outliers.map((table) => report(table, "outlier log", logRoleOf)),
    ],
    repeatedRows,
    missing: Object.fromEntries(metrics.map(({ name, values }) => [name, countMissing(values)])),
  };
}

function ofEachFile({ files, length, placeOf }: Table, whole: FileReport): FileReport[] {
  if (!files) return [whole];
  const rows = new Map<string | undefined, number>();
  for (let row = 0; row < length; row++) {
    const { file } = placeOf(row);
    rows.set(file, (rows.get(file) ?? 0) + 1);
  }
  return files.map((name) => ({ ...whole, name, rowsRead: rows.get(name) ?? 0 }));
}

function useIn(part: Part, column: number): string | undefined {
  const { roles, keyColumns, tagColumns, failureColumn } = part;
  if (tagColumns.includes(column)) return "tag";
  if (part.openColumns.includes(column)) return undefined;
  if (column === failureColumn) return "failure";
  if (keyColumns.includes(column)) return "series key";
  if (part.statusColumns.includes(column) && part.table.columns[column].kind === "text")
    return "failure";
  if (column === roles.metric) return "metric name";
  const role = Object.entries(roles).find(([, index]) => index === column)?.[0];
  const own = part.table.columns[column];
  const isEmpty = own.kind === "number" && own.values.every(Number.isNaN);
  return role ?? (roles.value === undefined && !isEmpty ? "metric" : undefined);
}

function countMissing(values: Float64Array): number {
  let count = 0;
  for (let row = 0; row < values.length; row++) if (Number.isNaN(values[row])) count++;
  return count;
}
