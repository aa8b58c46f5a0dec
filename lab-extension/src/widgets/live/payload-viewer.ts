import { openNetworkPayload } from "../../../../kernel-lib/src/views/network/payload";
import type { NetworkPayload } from "../../../../kernel-lib/src/views/payload";
import { KnobPanel } from "../knobs/knob-panel";
import { createNetworkViewer } from "../network/viewer";
import type { Widget } from "../widget";
import { followStream } from "./follow-stream";

const NO_KERNEL = "These are its last saved frames. Run its cell to start it again.";

/** Shows a payload's frames and, once it is connected, those of its stream. */
export function createPayloadViewer(payload: NetworkPayload): Widget {
  const { topology, frames } = openNetworkPayload(payload);
  const viewer = createNetworkViewer({ ...payload, topology, frames });
  const knobs =
    payload.knobs && new KnobPanel(viewer, topology, payload.knobs, payload.look.counter);
  return {
    node: viewer.node,
    addAction: (...action) => viewer.addAction(...action),
    connect(connection) {
      if (connection) void followStream(viewer, topology, connection, payload.stream?.count ?? 0);
      else viewer.setStatus({ state: "ended", message: NO_KERNEL });
      void knobs?.follow(connection);
    },
    dispose() {
      knobs?.dispose();
      viewer.dispose();
    },
  };
}
