import { FleetlensError } from "../../core/error";
import { checkOptions, numberFrom, withoutNulls } from "../../core/options";
import { RecentFrames } from "../../network/counters/recent-frames";
import { StreamFileReader, type SavedStream } from "../../views/network/stream-file";
import { openFile } from "../files/files";
import { gunzipped } from "../files/gunzip";

export interface ReadStreamOptions {
  /** Keeps only this many of the last frames. Default: all. */
  readonly keepFrames?: number;
}

/** Reads what `watch` recorded, even while it is still being written. */
export async function readStream(
  file: string,
  options: ReadStreamOptions = {},
): Promise<SavedStream> {
  checkOptions(withoutNulls(options), { keepFrames: numberFrom(1, Infinity) });
  if (typeof file !== "string") throw new FleetlensError("readStream takes the path of a file.");
  const { name, chunks } = openFile(file);
  const frames = new RecentFrames(options.keepFrames ?? Infinity, Infinity);
  const reader = new StreamFileReader(name, frames);
  for await (const bytes of gunzipped(name, chunks)) reader.push(bytes);
  return reader.finish();
}
