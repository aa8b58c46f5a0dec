import { locationLayout, locationRows, type LocationRow } from "../../diagnose/location-table";
import { readTables, type Source } from "../tables/read-tables";

/** Reads a table of where nodes are, for `locate`: a `node` column, and `chassis`, `rack` or the like. */
export async function readLocations(source: Source): Promise<LocationRow[]> {
  return (await readTables("locations", source, locationLayout, {})).flatMap(locationRows);
}
