import { button, element } from "../shared/dom";
import type { NetworkSession } from "./session";
import type { Staging } from "./staging";

const CLOSE_UP = "Close-up: the nodes are moved apart.";

/** Says over the picture that it shows only a part, and leads back to the whole. */
export function createFocusBar(session: NetworkSession): {
  readonly node: HTMLElement;
  show(staging: Staging): void;
} {
  const words = element("span", { className: "fl-muted", role: "status" });
  const back = button("Show all", "Show the whole machine again", () => session.resetView());
  const node = element("div", { className: "fl-controls fl-focus-bar", hidden: true }, back, words);
  return {
    node,
    show({ focus, isCloseUp }) {
      node.hidden = !focus;
      const text = [focus?.caption, isCloseUp && CLOSE_UP].filter(Boolean).join(" ");
      // A screen reader would repeat it with every live frame.
      if (text !== words.textContent) words.textContent = text;
    },
  };
}
