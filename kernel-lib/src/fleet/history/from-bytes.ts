import type { NamedBytes } from "../../core/table/gzip";
import { readDelimited } from "../../core/table/read-delimited";
import type { Layout, Table } from "../../core/table/table";
import { historyFromTables } from "./from-tables";
import type { History } from "./history";
import { MeasurementLayout } from "./measurement-layout";
import { checkHistoryOptions, type HistoryOptions } from "./options";
import { changelogLayout, outlierLayout } from "./read-logs";

export interface BytesOptions extends HistoryOptions {
  readonly changelog?: NamedBytes;
  readonly outliers?: NamedBytes;
}

/** A history from delimited text, gzipped or not, that is already in memory. */
export function historyFromBytes(file: NamedBytes, options: BytesOptions = {}): History {
  checkHistoryOptions(options);
  const read = (source: NamedBytes | undefined, layout: Layout): Table[] =>
    source ? [readDelimited(source, layout, options)] : [];
  const tables = {
    measurements: read(file, new MeasurementLayout(options)),
    changelog: read(options.changelog, changelogLayout),
    outliers: read(options.outliers, outlierLayout),
  };
  return historyFromTables(tables, options);
}
