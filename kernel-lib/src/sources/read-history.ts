import { historyFromTables } from "../history/from-tables";
import type { History } from "../history/history";
import { changelogLayout, outlierLayout } from "../history/logs";
import { MeasurementLayout } from "../history/measurement-layout";
import { checkOptions, type HistoryOptions } from "../history/options";
import { badOption } from "../table/options";
import { readTables, type Source } from "./read-tables";

export interface ReadOptions extends HistoryOptions {
  /** The dates from which nodes are expected to be at a new level. */
  readonly changelog?: Source;
  /** The jobs whose measurements are kept out of every reference. */
  readonly outliers?: Source;
  /** The longest that one download may take. 300 by default. */
  readonly timeoutSeconds?: number;
}

const LONGEST_TIMEOUT_SECONDS = 86_400;

/**
 * Reads measurements and their two logs from files, URLs or rows.
 *
 * @example
 * const history = await readHistory("stats.csv", { changelog: "changes.csv" });
 */
export async function readHistory(source: Source, options: ReadOptions = {}): Promise<History> {
  checkOptions(options, ["timeoutSeconds"]);
  const { timeoutSeconds: seconds = 1 } = options;
  if (typeof seconds !== "number" || !(seconds > 0 && seconds <= LONGEST_TIMEOUT_SECONDS)) {
    throw badOption("timeoutSeconds", seconds, "a number above 0 and up to 86400");
  }
  // The logs are small, so a fault in one shows before the long read starts.
  const changelog = await readTables(
    "changelog",
    options.changelog ?? [],
    changelogLayout,
    options,
  );
  const outliers = await readTables("outlier log", options.outliers ?? [], outlierLayout, options);
  const layout = new MeasurementLayout(options);
  const measurements = await readTables("measurements", source, layout, options);
  return historyFromTables({ measurements, changelog, outliers }, options);
}
