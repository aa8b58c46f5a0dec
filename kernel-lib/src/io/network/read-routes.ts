import { checkArgument } from "../../core/arguments";
import { FleetlensError } from "../../core/error";
import { countOf } from "../../core/format";
import { aFunction, checkOptions } from "../../core/options";
import { ChunkDecoder } from "../../core/table/decode";
import { DumpScanner } from "../../network/routes/dump-scanner";
import { RoutesFitter } from "../../network/routes/fit";
import type { Routes } from "../../network/routes/routes";
import { titleOf } from "../../network/topology/formats/text-file";
import { aTopology, type Topology } from "../../network/topology/topology";
import { expand } from "../files/expand";
import { followLoad } from "../fleet/load-progress";
import type { OpenInput, SourceOptions } from "../tables/format";
import { isLocation, withInput } from "../tables/read-tables";

export type ReadRoutesOptions = Pick<SourceOptions, "signal" | "onProgress">;

/**
 * Reads the switches' forwarding tables from the output of dump_fts or ibroute, or from OpenSM's
 * opensm-lfts.dump. A folder or a glob stands for its files. They are streamed, whatever their size.
 */
export async function readRoutes(
  topology: Topology,
  source: string | URL | readonly (string | URL)[],
  options: ReadRoutesOptions = {},
): Promise<Routes> {
  checkArgument("readRoutes", topology, aTopology);
  checkOptions(options, { onProgress: aFunction }, ["signal"]);
  const given: unknown[] = [source].flat();
  if (given.length === 0 || given.includes("") || !given.every(isLocation)) {
    throw new FleetlensError("Give the routes as a path, a URL, or an array of those.");
  }
  const fitter = new RoutesFitter(topology);
  const scanner = new DumpScanner(fitter);
  const names: string[] = [];
  await followLoad(options, async (followed) => {
    for (const location of await expand(given, (files) => files)) {
      await withInput(location, followed, async (input) => {
        names.push(titleOf(input));
        scanner.start(input.name);
        for await (const chunk of asPlainText(input)) scanner.push(chunk);
        scanner.end();
      });
    }
  });
  const more = names.length > 1 ? ` and ${countOf(names.length - 1, "more file")}` : "";
  return fitter.finish(names[0] + more);
}

/** What the tools wrote is not decoded, which would take most of the time. UTF-16 has to be. */
async function* asPlainText({ name, start, chunks }: OpenInput): AsyncIterable<Uint8Array> {
  if (start.includes(0x0a) && !start.includes(0)) {
    yield* chunks;
    return;
  }
  const decoder = new ChunkDecoder(name, undefined);
  for await (const chunk of chunks) yield Buffer.from(decoder.decode(chunk));
  yield Buffer.from(decoder.decode());
}
