import { FleetlensError } from "../../core/error";
import { rejectUnknownOptions } from "../../core/options";
import { isWorkbook, sheetsOf } from "../../core/table/workbook";
import { titleOf } from "../../network/topology/formats/text-file";
import { checkFileSize } from "../../network/topology/limits";
import { addTrafficFile, addTrafficSheet } from "../../tuning/traffic/from-files";
import { Matrix } from "../../tuning/traffic/matrix";
import {
  addPairTable,
  PAIR_LAYOUT,
  TRAFFIC_OPTIONS,
  trafficFromRows,
  type TrafficOptions,
} from "../../tuning/traffic/pair-table";
import type { Traffic } from "../../tuning/traffic/traffic";
import { expand, tablesAmong } from "../files/expand";
import { holdFile } from "../tables/hold-file";
import { isLocation, type Source } from "../tables/read-tables";

/**
 * Reads a traffic matrix from a table or from Open MPI's monitoring output. Several files add up, and
 * a folder stands for its `.prof` files, or else its tables.
 */
export async function readTraffic(source: Source, options: TrafficOptions = {}): Promise<Traffic> {
  rejectUnknownOptions(options, TRAFFIC_OPTIONS);
  const items: unknown = isLocation(source) ? [source] : source;
  if (!Array.isArray(items) || !items.every(isLocation))
    return trafficFromRows(items as object[], options);
  let matrix: Matrix | undefined;
  for (const location of await expand(items.includes("") ? [] : items, runIn)) {
    const file = await holdFile(location, options, checkFileSize);
    matrix ??= new Matrix(titleOf(file).replace(/\.\d+\.prof$/, ""));
    if (isWorkbook(file.bytes)) {
      // In a square matrix, an error that was read as an empty cell would pass for 0.
      const sheets = await sheetsOf(file.name, file.bytes, { keepsErrors: true });
      addTrafficSheet(matrix, file.name, sheets, options);
    } else if (!file.tables) addTrafficFile(matrix, file, options);
    else for (const table of await file.tables(PAIR_LAYOUT)) addPairTable(matrix, table);
  }
  if (!matrix)
    throw new FleetlensError("Give the traffic as a path, a URL, or an array of those or of rows.");
  return matrix.finish();
}

function runIn(files: readonly string[], folder: string): string[] {
  const profiles = files.filter((name) => name.endsWith(".prof"));
  if (new Set(profiles.map((name) => name.replace(/(?:\.\d+)?\.prof$/, ""))).size > 1) {
    const cause = "This folder has the .prof files of several runs. Name the files of one.";
    throw new FleetlensError(cause, { file: folder });
  }
  return profiles.length > 0 ? profiles : tablesAmong(files);
}
