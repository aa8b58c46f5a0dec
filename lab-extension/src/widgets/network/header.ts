import { countOf, SYNTHETIC_LABEL } from "../../../../kernel-lib/src/browser";
import { element, warningBox } from "../shared/dom";
import type { NetworkSession, Panel } from "./session";

const STATE_WORDS = { live: "Live", stale: "Stale", ended: "Stopped" };

/** The title, the size of the machine, and the state of its stream. */
export function createHeader(
  session: NetworkSession,
  title: string,
  isSynthetic: () => boolean,
): Panel {
  const { nodes, links } = session.topology;
  const size = `${countOf(nodes.length, "node")}, ${countOf(links.length / 2, "cable")}`;
  const synthetic = element("strong", { className: "fl-synthetic", hidden: true }, SYNTHETIC_LABEL);
  const status = element("span", { className: "fl-status", role: "status" });
  const node = element(
    "div",
    { className: "fl-header" },
    element("strong", { className: "fl-title" }, title),
    element("span", { className: "fl-muted" }, size),
    synthetic,
    status,
  );
  return {
    node,
    refresh() {
      const { state, message } = session.state().status ?? {};
      const text = [state && STATE_WORDS[state], message].filter(Boolean).join(": ");
      synthetic.hidden = !isSynthetic();
      status.dataset.state = state ?? "";
      if (status.textContent !== text) status.textContent = text;
    },
  };
}

/** What the topology's reader and the frame's source have to say, and any other notes. */
export function createNotes({ topology, reel }: NetworkSession, others: readonly string[]): Panel {
  const node = element("div", { className: "fl-notes" });
  let listed = "";
  return {
    node,
    refresh() {
      const notes = [...(reel.current?.notes ?? []), ...topology.warnings, ...others];
      if (notes.join() === listed) return;
      listed = notes.join();
      node.replaceChildren(...notes.flatMap((note) => warningBox([note])));
    },
  };
}
