import { quote } from "../support/error";
import { countOf, formatCount } from "../support/format";
import type { History } from "./history";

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
  /** Without those that were left out. */
  readonly rowsRead: number;
  readonly leftOut: readonly { readonly reason: string; readonly rows: number }[];
  /** `use` is a role such as "node", or "metric", "series key" or "not read". */
  readonly columns: readonly { readonly name: string; readonly use: string }[];
}

/** `history.report` for a person to read. */
export function describeLoad({ report, length, series }: History): string {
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
  const byUse = new Map<string, string[]>();
  for (const { name, use } of file.columns) {
    byUse.set(use, [...(byUse.get(use) ?? []), quote(name)]);
  }
  const facts = [
    ...(storage.length > 0 ? [`format: ${storage.join(", ")}`] : []),
    ...(timeFormat ? [`times: ${timeFormat}; ${file.timeZone} where no zone is named`] : []),
    ...file.leftOut.map(({ reason, rows }) => `left out: ${countOf(rows, "row")} (${reason})`),
    ...Array.from(byUse, ([use, names]) => `${use}: ${names.join(", ")}`),
  ];
  return [
    `${file.name.replace(/\p{C}/gu, "?")} (${file.content}): ${countOf(file.rowsRead, "row")} read`,
    ...facts.map((fact) => `  ${fact}`),
  ];
}
