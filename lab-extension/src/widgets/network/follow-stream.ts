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

/** Feeds a viewer that has seen `count` of a stream's frames, until the stream or the line ends. */
export async function followStream(
  viewer: Pick<NetworkViewer, "push" | "setStatus">,
  topology: Topology,
  connection: Connection,
  count: number,
): Promise<void> {
  let position: Position = { count };
  while (connection.closeReason === undefined) {
    try {
      const { frames, ...next } = decodeBatch(
        topology,
        await connection.request(FRAMES_METHOD, position),
      );
      const start = performance.now();
      position = next;
      viewer.setStatus(next.status);
      await Promise.all(frames.map((frame) => viewer.push(frame)));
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
