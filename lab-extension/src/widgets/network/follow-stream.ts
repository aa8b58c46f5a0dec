import {
  decodeBatch,
  FRAMES_METHOD,
  messageOf,
  type Position,
  type Topology,
} from "../../../../kernel-lib/src/browser";
import type { Connection } from "../shared/connection";
import { sleep } from "../shared/sleep";
import type { NetworkViewer } from "./viewer-types";

/** No screen shows more, and Jupyter's server drops messages past a thousand a second. */
const LEAST_PERIOD_MS = 30;
const RETRY_MS = 1000;

/**
 * Feeds a viewer until the stream or the line ends. The kernel's frames take the place of the saved
 * ones, which are fewer. `onBatch` hears how many of the stream's frames the viewer never got.
 */
export async function followStream(
  viewer: Pick<NetworkViewer, "push" | "replace" | "setStatus">,
  topology: Topology,
  connection: Connection,
  onBatch: (missed: number) => void,
): Promise<void> {
  let position: Position = { count: 0 };
  let missed = 0;
  while (connection.closeReason === undefined) {
    try {
      const { frames, ...next } = decodeBatch(
        topology,
        await connection.request(FRAMES_METHOD, position),
      );
      const start = performance.now();
      onBatch((missed += next.count - position.count - frames.length));
      const first = position.count === 0 ? frames.at(0) : undefined;
      if (first) viewer.replace(first, []);
      position = next;
      viewer.setStatus(next.status);
      await Promise.all(frames.slice(first ? 1 : 0).map((frame) => viewer.push(frame)));
      if (next.status.state === "ended") return;
      const rest = start + LEAST_PERIOD_MS - performance.now();
      if (rest > 0) await sleep(rest);
    } catch (error) {
      if (!isOpen(connection)) break;
      viewer.setStatus({ state: "stale", message: messageOf(error) });
      position = { count: position.count };
      await sleep(RETRY_MS);
    }
  }
  viewer.setStatus({ state: "ended", message: connection.closeReason ?? "" });
}

function isOpen(connection: Connection): boolean {
  return connection.closeReason === undefined;
}
