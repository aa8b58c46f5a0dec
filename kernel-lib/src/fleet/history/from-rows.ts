import { FleetlensError } from "../../core/error";
import { readObjects } from "../../core/table/read-objects";
import type { Layout, Table } from "../../core/table/table";
import { historyFromTables } from "./from-tables";
import type { History } from "./history";
import { checkHistoryOptions, type HistoryOptions } from "./options";
import { changelogLayout, outlierLayout } from "./read-logs";
import { measurementLayout, reshaped } from "./reshape";

export interface RowsOptions extends HistoryOptions {
  /** Rows with `date`, `cluster`, `node`, `type` and `description`, or a history's `changes`. */
  readonly changelog?: readonly object[];
  /** Rows with `cluster`, `node`, `jobid` and `description`, or a history's `outliers`. */
  readonly outliers?: readonly object[];
}

/** A history from an object per row. Cells may be text, numbers or dates. */
export function historyFromRows(rows: readonly object[], options: RowsOptions = {}): History {
  checkHistoryOptions(options);
  const read = (name: string, source: unknown, layout: Layout): Table[] => {
    if (!Array.isArray(source)) throw new FleetlensError(`Give the ${name} as an array of rows.`);
    return source.length === 0 ? [] : [readObjects(name, source, layout, options)];
  };
  const tables = {
    measurements: reshaped(read("measurements", rows, measurementLayout(options)), options),
    changelog: read("changelog", options.changelog ?? [], changelogLayout),
    outliers: read("outlier log", options.outliers ?? [], outlierLayout),
  };
  return historyFromTables(tables, options);
}
