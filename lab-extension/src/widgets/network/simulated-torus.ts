import { FrameBuilder, simulated, torus, type Frame } from "../../../../kernel-lib/src/browser";
import { sleep } from "../shared/sleep";
import type { Widget } from "../shared/widget";
import { createNetworkViewer } from "./viewer";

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
