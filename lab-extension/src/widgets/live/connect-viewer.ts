import { unpackTopology } from "../../../../kernel-lib/src/views/network/topology-codec";
import { parsePayload } from "../../../../kernel-lib/src/views/parse-payload";
import type { Connection } from "../connection";
import type { NetworkViewer } from "../network/viewer-types";
import { followStream } from "./follow-stream";

/** Brings to life a viewer that was made from `input`, the payload of a stream. */
export async function connectViewer(
  viewer: NetworkViewer,
  input: unknown,
  connection: Connection | undefined,
): Promise<void> {
  const payload = parsePayload(input);
  if (payload.kind !== "network" || !payload.stream) return;
  if (!connection) {
    const message = "These are its last saved frames. Run its cell to start it again.";
    return viewer.setStatus({ state: "ended", message });
  }
  await followStream(
    viewer,
    unpackTopology(payload.topology),
    connection,
    payload.stream.count ?? 0,
  );
}
