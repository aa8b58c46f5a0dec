import { rejectUnknownOptions } from "../../core/options";
import type { TextOptions } from "../../core/table/options";
import { locationLayout, locationRows, type LocationRow } from "../../diagnose/location-table";
import { readTables, type Source } from "../tables/read-tables";

/** Reads a table of where nodes are, for `locate`: a `node` column, and `chassis`, `rack` or the like. */
export async function readLocations(
  source: Source,
  options: TextOptions = {},
): Promise<LocationRow[]> {
  rejectUnknownOptions(options, ["encoding"]);
  return (await readTables("locations", source, locationLayout, options)).flatMap(locationRows);
}
