import {
  countOf,
  openNetworkPayload,
  type NetworkPayload,
} from "../../../../kernel-lib/src/browser";
import { KnobPanel } from "../knobs/knob-panel";
import { element } from "../shared/dom";
import type { Widget } from "../shared/widget";
import { followStream } from "./follow-stream";
import { createNetworkViewer } from "./viewer";

const NO_KERNEL = "These are its last saved frames. Run its cell to start it again.";
const KEEP_ALL = "The option record of watch keeps every frame.";
const NOT_RENEWED =
  "Findings and jobs are those that the stream began with. Its frames do not renew them.";

/** Shows a payload's frames and, once it is connected, those of its stream. */
export function mount(payload: NetworkPayload): Widget {
  const { topology, frames, overlays } = openNetworkPayload(payload);
  const viewer = createNetworkViewer({ ...payload, topology, frames, overlays });
  const lack = element("div");
  if (payload.stream) {
    const age = overlays.list || overlays.jobs.length > 0 ? NOT_RENEWED : "";
    viewer.addBelow(element("div", { className: "fl-stream-notes fl-muted" }, lack, age));
  }
  const knobs =
    payload.knobs && new KnobPanel(viewer, topology, payload.knobs, payload.look.counter);
  return {
    node: viewer.node,
    addAction: (...action) => viewer.addAction(...action),
    keep: knobs && ((onWork) => knobs.keep(onWork)),
    connect(connection) {
      let isFed = false;
      const onBatch = (missed: number): void => {
        isFed = true;
        const text =
          missed > 0
            ? `This view lacks ${countOf(missed, "frame")} of the stream. ${KEEP_ALL}`
            : "";
        if (lack.textContent !== text) lack.textContent = text;
      };
      const onEnd = (): void => {
        if (!isFed) lack.textContent = savedLack((payload.stream?.count ?? 0) - frames.length);
      };
      if (connection) void followStream(viewer, topology, connection, onBatch).then(onEnd);
      else {
        viewer.setStatus({ state: "ended", message: NO_KERNEL });
        onEnd();
      }
      void knobs?.follow(connection);
    },
    dispose() {
      knobs?.dispose();
      viewer.dispose();
    },
  };
}

/** An output is renewed only now and then, so it cannot know of the stream's very last frames. */
function savedLack(earlier: number): string {
  const lost = earlier > 0 ? `${countOf(earlier, "earlier frame")}, and any` : "any frames";
  return `This view shows the saved output, which lacks ${lost} that came after it. ${KEEP_ALL}`;
}
