import path from "node:path";
import { FleetlensError } from "../../core/error";
import { anyText, checkOptions, isRecord, isText, trueOrFalse } from "../../core/options";
import { encode } from "../../core/table/encode";
import { encodingNamed } from "../../core/table/encodings";
import type { SuggestedLogs } from "../../fleet/incidents/suggest";
import { appendedLog } from "../../fleet/logs/append";
import { logCsv, type LogEntry, type LogKind } from "../../fleet/logs/rows";
import { writeNewFiles } from "../files/write";

export interface WriteLogsOptions {
  /** The zone that the logs will be read with. Default: "UTC". */
  readonly timeZone?: string;
  /** The encoding that the logs will be read with. Default: "UTF-8". */
  readonly encoding?: string;
  /** Starts the files' names with "synthetic-". */
  readonly synthetic?: boolean;
}

/** The paths of the two logs, under the names of the options that read them. */
export interface WrittenLogs {
  readonly changelog: string;
  readonly outliers: string;
}

/**
 * Writes a changelog and an outlier log as new files. It replaces nothing, and writes nothing unless
 * both read back as these entries.
 *
 * @example
 * const logs = await writeLogs("logs", suggestLogs(findIncidents(history)));
 * const logged = await readHistory("stats.csv", logs);
 */
export async function writeLogs(
  folder: string,
  logs: SuggestedLogs,
  options: WriteLogsOptions = {},
): Promise<WrittenLogs> {
  return Promise.resolve(writeLogFiles(folder, logs, options));
}

/** A command gives a `remedy` that names its flag. */
export function writeLogFiles(
  folder: string,
  logs: SuggestedLogs,
  options: WriteLogsOptions,
  remedy?: string,
): WrittenLogs {
  if (!isText(folder) || !isRecord(logs) || ![logs.changes, logs.outliers].every(Array.isArray)) {
    throw new FleetlensError("Give writeLogs the path of a folder, then what suggestLogs gives.");
  }
  checkOptions(options, { timeZone: anyText, encoding: anyText, synthetic: trueOrFalse });
  const { timeZone, synthetic } = options;
  const encoding = encodingNamed(options.encoding) ?? "UTF-8";
  const logFile = (kind: LogKind, entries: readonly LogEntry[]): Record<string, Uint8Array> => {
    const name = `${synthetic ? "synthetic-" : ""}suggested-${kind}.csv`;
    const target = { file: path.join(folder, name), kind, options: { timeZone, encoding } };
    const header = encode(logCsv(kind, []), encoding, target.file);
    return { [name]: appendedLog(target, header, entries) };
  };
  const files = { ...logFile("changelog", logs.changes), ...logFile("outliers", logs.outliers) };
  const [changelog, outliers] = writeNewFiles(folder, files, remedy);
  return { changelog, outliers };
}
