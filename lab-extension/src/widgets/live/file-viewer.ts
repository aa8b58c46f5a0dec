import { isBoxfish, readBoxfishRun } from "../../../../kernel-lib/src/counters/boxfish";
import { framesFromBytes } from "../../../../kernel-lib/src/counters/from-bytes";
import type { NamedBytes } from "../../../../kernel-lib/src/history/from-bytes";
import { topologyFromBytes } from "../../../../kernel-lib/src/topology/parse";
import {
  isStreamFile,
  StreamFileReader,
  type SavedStream,
} from "../../../../kernel-lib/src/views/network/stream-file";
import { warningBox } from "../dom";
import { createNetworkViewer } from "../network/viewer";
import type { Widget } from "../widget";

export interface NetworkFiles {
  /** A topology, a Boxfish meta file or a saved stream. Its content says which. */
  readonly file: NamedBytes;
  /** A recording to colour it with, in place of any frames of its own. */
  readonly counters?: NamedBytes;
  readonly openBeside: (name: string) => Promise<NamedBytes>;
}

export async function createFileViewer(files: NetworkFiles): Promise<Widget> {
  const { topology, frames, title, warnings } = await readNetwork(files);
  const viewer = createNetworkViewer({
    topology,
    frames: files.counters ? framesFromBytes(topology, files.counters) : frames,
    // A recording is played from its start.
    look: { frame: 0 },
    title,
  });
  viewer.node.prepend(...warningBox(warnings));
  return viewer;
}

async function readNetwork({ file, openBeside }: NetworkFiles): Promise<SavedStream> {
  if (isStreamFile(file.bytes)) {
    const reader = new StreamFileReader(file.name);
    reader.push(file.bytes);
    return reader.finish();
  }
  if (isBoxfish(file.bytes)) return { ...(await readBoxfishRun(file, openBeside)), warnings: [] };
  return { topology: topologyFromBytes(file), frames: [], warnings: [] };
}
