import { shortNames } from "../../../../kernel-lib/src/browser";
import { button } from "../shared/dom";
import type { NetworkSession } from "./session";

/** A node's short name, which leads to the node and shows the whole name on hover. */
export function nodeLink(session: NetworkSession, node: number): HTMLButtonElement {
  const { topology } = session;
  const link = button(shortNames(topology)[node], topology.nodes[node].name, () =>
    session.visit({ element: "nodes", index: node }),
  );
  return Object.assign(link, { className: "fl-node-link", role: "link" });
}
