import { statSync } from "node:fs";
import type { TableOptions } from "../../core/table/options";
import type { Layout, Table } from "../../core/table/table";
import { timeZoneOf, withEntries, type History } from "../../fleet/history/history";
import { LogWarnings } from "../../fleet/history/log-warnings";
import {
  changelogLayout,
  changesOf,
  outlierLayout,
  outliersOf,
} from "../../fleet/history/read-logs";
import { ScopeResolver } from "../../fleet/history/scopes";
import { pathOf, resolvePath } from "../files/files";
import { isUrl } from "../http/urls";
import { readTables } from "../tables/read-tables";

export interface LogPaths extends TableOptions {
  readonly changelog?: string | URL;
  readonly outliers?: string | URL;
}

/** The history with each log that is named read again. A file that is not there yet has no entries. */
export async function withLogs(history: History, logs: LogPaths): Promise<History> {
  const options = readingOptions(history, logs);
  const read = async (what: string, location: string | URL, layout: Layout): Promise<Table[]> =>
    isUnwritten(location) ? [] : readTables(what, location, layout, options);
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

/** Times that name no zone are, unless told otherwise, in the zone that the history was loaded with. */
export function readingOptions(
  history: History | undefined,
  { timeZone, dateOrder, skipBadRows }: TableOptions,
): TableOptions {
  return { timeZone: timeZone ?? timeZoneOf(history), dateOrder, skipBadRows };
}

function isUnwritten(location: string | URL): boolean {
  if (isUrl(location)) return false;
  try {
    const stats = statSync(resolvePath(pathOf(location)), { throwIfNoEntry: false });
    return !stats || (stats.isFile() && stats.size === 0);
  } catch {
    // Reading it explains the fault.
    return false;
  }
}
