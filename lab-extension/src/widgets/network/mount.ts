import { openNetworkPayload, type NetworkPayload } from "../../../../kernel-lib/src/browser";
import { KnobPanel } from "../knobs/knob-panel";
import type { Widget } from "../shared/widget";
import { followStream } from "./follow-stream";
import { createNetworkViewer } from "./viewer";

const NO_KERNEL = "These are its last saved frames. Run its cell to start it again.";

/** Shows a payload's frames and, once it is connected, those of its stream. */
export function mount(payload: NetworkPayload): Widget {
  const { topology, frames, overlays } = openNetworkPayload(payload);
  const viewer = createNetworkViewer({ ...payload, topology, frames, overlays });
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
