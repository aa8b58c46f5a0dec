import { readBytes, type TableFile } from "../../core/table/read-bytes";
import type { Layout, Table } from "../../core/table/table";
import { historyFromTables } from "./from-tables";
import type { History } from "./history";
import { checkHistoryOptions, type HistoryOptions } from "./options";
import { changelogLayout, outlierLayout } from "./read-logs";
import { measurementLayout, reshaped } from "./reshape";

export interface BytesOptions extends HistoryOptions {
  readonly changelog?: TableFile;
  readonly outliers?: TableFile;
}

/** A history from files that are already in memory. */
export function historyFromBytes(file: TableFile, options: BytesOptions = {}): History {
  checkHistoryOptions(options);
  const read = (source: TableFile | undefined, layout: Layout, sheetWord?: string): Table[] =>
    source ? readBytes(source, layout, { ...options, sheetWord }) : [];
  const tables = {
    measurements: reshaped(read(file, measurementLayout(options)), options),
    changelog: read(options.changelog, changelogLayout, "change"),
    outliers: read(options.outliers, outlierLayout, "outlier"),
  };
  return historyFromTables(tables, options);
}
