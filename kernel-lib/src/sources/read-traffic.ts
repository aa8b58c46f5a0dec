import { readdir } from "node:fs/promises";
import path from "node:path";
import { FleetlensError } from "../support/error";
import { compareNaturally, rejectUnknownOptions } from "../support/names";
import { titleOf } from "../topology/formats/text-file";
import { addTrafficFile } from "../traffic/from-files";
import { Matrix } from "../traffic/matrix";
import { TRAFFIC_OPTIONS, trafficFromRows, type TrafficOptions } from "../traffic/pair-table";
import type { Traffic } from "../traffic/traffic";
import { resolvePath } from "./files";
import { isLocation, type Source } from "./read-tables";
import { readWhole } from "./read-topology";

/**
 * Reads a traffic matrix from CSV or from Open MPI's monitoring output. Several files add up, and
 * a folder stands for the `.prof` files in it.
 */
export async function readTraffic(source: Source, options: TrafficOptions = {}): Promise<Traffic> {
  rejectUnknownOptions(options, TRAFFIC_OPTIONS);
  const items: unknown = isLocation(source) ? [source] : source;
  if (!Array.isArray(items) || !items.every(isLocation))
    return trafficFromRows(items as object[], options);
  let matrix: Matrix | undefined;
  for (const location of (await Promise.all(items.map(filesAt))).flat()) {
    const file = await readWhole("traffic", location);
    matrix ??= new Matrix(titleOf(file).replace(/\.\d+\.prof$/, ""));
    addTrafficFile(matrix, file, options);
  }
  if (!matrix)
    throw new FleetlensError("Give the traffic as a path, a URL, or an array of those or of rows.");
  return matrix.finish();
}

async function filesAt(location: string | URL): Promise<(string | URL)[]> {
  if (typeof location !== "string" || location === "") return [location];
  // What is not a folder is tried as a file, which explains any fault.
  const names = await readdir(resolvePath(location)).catch(() => []);
  const profiles = names.filter((name) => name.endsWith(".prof")).sort(compareNaturally);
  if (new Set(profiles.map((name) => name.replace(/(?:\.\d+)?\.prof$/, ""))).size > 1) {
    const cause = "This folder has the .prof files of several runs. Name the files of one.";
    throw new FleetlensError(cause, { file: location });
  }
  return profiles.length > 0 ? profiles.map((name) => path.join(location, name)) : [location];
}
