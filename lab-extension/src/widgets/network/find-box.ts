import {
  compressHostlist,
  formatCount,
  focusOn,
  neighbourhood,
  searchNodes,
  type Focus,
  type Target,
} from "../../../../kernel-lib/src/browser";
import { element } from "../shared/dom";
import type { NetworkSession } from "./session";

/**
 * Enter shows all that a name or hostlist stands for, and then steps through it. A part of a name
 * may match anything, so its matches are visited one at a time.
 */
export function createFindBox(session: NetworkSession): HTMLInputElement {
  const { topology } = session;
  const input = element("input", {
    type: "search",
    placeholder: "name, hostlist or GUID",
    className: "fl-find",
  });
  let last: { rank: number; focus: Focus } | undefined;
  input.oninput = () => {
    input.setCustomValidity("");
    last = undefined;
  };
  input.onkeydown = ({ key }) => {
    const text = input.value.trim();
    if (key !== "Enter" || text === "") return;
    const { nodes, isNamed, unknown } = searchNodes(topology, text);
    if (nodes.length === 0) {
      input.setCustomValidity("No node has this in its name or its id.");
      input.reportValidity();
      return;
    }
    const rank = last ? (last.rank + 1) % nodes.length : 0;
    const selected: Target = { element: "nodes", index: nodes[rank] };
    const isSet = isNamed && nodes.length > 1;
    const remarks = [
      !isNamed && nodes.length > 1 && `Match ${rank + 1} of ${formatCount(nodes.length)}.`,
      unknown.length > 0 && `Not in this topology: ${compressHostlist(unknown)}.`,
    ];
    const part = isSet ? neighbourhood(topology, nodes) : focusOn(topology, selected);
    const isShown = isSet && last?.focus === session.state().focus;
    const focus =
      isShown && last ? last.focus : { ...part, caption: remarks.filter(Boolean).join(" ") };
    last = { rank, focus };
    session.update({ selected, focus });
  };
  return input;
}
