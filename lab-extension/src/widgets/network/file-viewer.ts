import {
  fabricHealth,
  FleetlensError,
  framesFromBytes,
  isBoxfish,
  isStreamFile,
  NO_OVERLAYS,
  overlaysOf,
  readBoxfishRun,
  StreamFileReader,
  topologyFromBytes,
  unpacked,
  type NamedBytes,
  type Overlays,
  type SavedStream,
  type Topology,
} from "../../../../kernel-lib/src/browser";
import { warningBox } from "../shared/dom";
import type { Widget } from "../shared/widget";
import { createNetworkViewer } from "./viewer";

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
    overlays: findingsIn(topology),
  });
  viewer.node.prepend(...warningBox(warnings));
  return viewer;
}

/** A scan of an InfiniBand fabric lists its findings, or says why it cannot be judged. */
function findingsIn(topology: Topology): Overlays {
  if (!topology.survey) return NO_OVERLAYS;
  try {
    return overlaysOf(topology, { findings: fabricHealth(topology) });
  } catch (error) {
    if (!(error instanceof FleetlensError)) throw error;
    return { ...NO_OVERLAYS, notes: [`Its cables were not checked. ${error.message}`] };
  }
}

function holdsStream({ name, bytes }: NamedBytes): boolean {
  for (const piece of unpacked(name, bytes)) if (piece.length > 0) return isStreamFile(piece);
  return false;
}

async function readNetwork({ file, openBeside }: NetworkFiles): Promise<SavedStream> {
  if (holdsStream(file)) {
    const reader = new StreamFileReader(file.name);
    for (const piece of unpacked(file.name, file.bytes)) reader.push(piece);
    return reader.finish();
  }
  if (isBoxfish(file.bytes)) return { ...(await readBoxfishRun(file, openBeside)), warnings: [] };
  return { topology: topologyFromBytes(file), frames: [], warnings: [] };
}
