import type { Frame } from "../../../../kernel-lib/src/counters/frame";
import { FrameBuilder } from "../../../../kernel-lib/src/counters/frame-builder";
import { simulated } from "../../../../kernel-lib/src/counters/simulated";
import { torus } from "../../../../kernel-lib/src/topology/generators";
import { createNetworkViewer } from "../network/viewer";
import type { Widget } from "../widget";
import { sleep } from "../sleep";

const INTERVAL_MS = 250;

/** A viewer whose counters are simulated in the page, with no kernel. */
export async function createSimulatedTorus(): Promise<Widget> {
  const topology = torus([8, 8, 8]);
  const [source, builder] = [simulated(topology), new FrameBuilder(topology)];
  const life = new AbortController();
  const read = async (): Promise<Frame> =>
    builder.build({ time: Date.now(), ...(await source.read(life.signal)) });

  const viewer = createNetworkViewer({ topology, frames: [await read()], look: {} });
  viewer.setStatus({ state: "live", message: source.name });
  const run = async (): Promise<void> => {
    for (await sleep(INTERVAL_MS); !life.signal.aborted; await sleep(INTERVAL_MS)) {
      await viewer.push(await read());
    }
  };
  void run();
  return {
    node: viewer.node,
    dispose() {
      life.abort();
      viewer.dispose();
    },
  };
}
