import { statSync } from "node:fs";
import { DETECTED_ENCODINGS } from "../../core/table/encodings";
import type { TableOptions } from "../../core/table/options";
import type { Layout, Table } from "../../core/table/table";
import { timeSpellingOf, withEntries, type History } from "../../fleet/history/history";
import { LogWarnings } from "../../fleet/history/log-warnings";
import {
  changelogLayout,
  changesOf,
  outlierLayout,
  outliersOf,
} from "../../fleet/history/read-logs";
import { ScopeResolver } from "../../fleet/history/scopes";
import type { Dismissal } from "../../fleet/incidents/dismissals";
import { pathOf, resolvePath } from "../files/files";
import { isUrl } from "../http/urls";
import { readTables } from "../tables/read-tables";

export interface LogPaths extends TableOptions {
  readonly changelog?: string | URL;
  readonly outliers?: string | URL;
}

/** The history with each log that is named read again. A file that is not there yet has no entries. */
export async function withLogs(history: History, logs: LogPaths): Promise<History> {
  const options = logOptions(history, logs);
  const read = async (what: string, location: string | URL, layout: Layout): Promise<Table[]> =>
    isUnwritten(location)
      ? []
      : readTables(what, location, { ...layout, cannotSkip: true }, options);
  // The load has warned of unknown names already, and only it knew what a selection left out.
  const warnings = new LogWarnings();
  const scopes = new ScopeResolver(history.series, false, warnings);
  let { changes, outliers } = history;
  if (logs.changelog !== undefined) {
    changes = changesOf(await read("changelog", logs.changelog, changelogLayout), scopes);
  }
  if (logs.outliers !== undefined) {
    const tables = await read("outlier log", logs.outliers, outlierLayout);
    outliers = outliersOf(tables, scopes, history, options, warnings);
  }
  return withEntries(history, { changes, outliers });
}

/** Reads a file of dismissals once, and gives its entries in the names of any history. */
export async function readDismissals(
  location: string,
  options: TableOptions,
): Promise<(history: History) => Dismissal[]> {
  const layout = { ...changelogLayout, cannotSkip: true };
  const tables = await readTables("dismissals", location, layout, options);
  return ({ series }) => changesOf(tables, new ScopeResolver(series, false, new LogWarnings()));
}

/** Unless told otherwise, logs are read in the zone and the encoding given for the history. */
export function logOptions(
  history: History | undefined,
  { timeZone, dateOrder, encoding, skipBadRows }: TableOptions,
): TableOptions {
  // An encoding that is never detected was given.
  encoding ??= history?.report?.files
    .map((file) => file.encoding)
    .find((name) => name !== undefined && !DETECTED_ENCODINGS.includes(name));
  return {
    timeZone: timeZone ?? timeSpellingOf(history).timeZone,
    dateOrder,
    encoding,
    skipBadRows,
  };
}

function isUnwritten(location: string | URL): boolean {
  if (isUrl(location)) return false;
  try {
    return !statSync(resolvePath(pathOf(location)), { throwIfNoEntry: false });
  } catch {
    // Reading it explains the fault.
    return false;
  }
}
