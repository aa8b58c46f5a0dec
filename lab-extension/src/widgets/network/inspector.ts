import { counterOf, targetDetails, type Target } from "../../../../kernel-lib/src/browser";
import { button, element } from "../shared/dom";
import { factList } from "../shared/tooltip";
import { nodeLink } from "./node-link";
import { createPortTable } from "./port-table";
import { reveal } from "./reveal";
import type { NetworkSession, Panel, Picture } from "./session";
import { sparkline } from "./sparkline";

const RECENT_FRAMES = 120;

/** The selected node or link: its values, its recent history, and the node's ports. */
export function createInspector(session: NetworkSession): Panel {
  const title = element("strong", { tabIndex: -1 });
  const close = button("×", "Close", () => session.update({ selected: undefined }));
  close.ariaLabel = "Close";
  const [facts, ports] = [element("div"), element("div")];
  const node = element(
    "section",
    { className: "fl-inspector", ariaLabel: "Selection" },
    element("header", {}, title, close),
    facts,
    ports,
  );

  // The links are made once for each selection, since a replaced one would lose a click.
  let shown: { target: Target; table: Panel } | undefined;
  const show = (target: Target): void => {
    const hadFocus = node.contains(document.activeElement);
    shown = { target, table: createPortTable(session, target) };
    title.replaceChildren(...titleOf(session, target));
    ports.replaceChildren(shown.table.node);
    // The link that led here is gone, so the keyboard goes on from the new title.
    if (hadFocus) title.focus();
    reveal(node);
  };
  return {
    node,
    refresh(picture) {
      const { selected } = session.state();
      node.hidden = !selected;
      if (!selected) return;
      if (selected !== shown?.target) show(selected);
      const details = targetDetails(session.topology, session.reel.current, selected);
      facts.replaceChildren(factList(details.facts), ...historyOf(session, selected, picture));
      shown?.table.refresh(picture);
    },
  };
}

function titleOf(session: NetworkSession, { element: kind, index }: Target): (Node | string)[] {
  const { nodes, links } = session.topology;
  if (kind === "nodes") return [nodes[index].name];
  const end = (link: number): (Node | string)[] => [
    nodeLink(session, links.from[link]),
    ` [${links.portNames[links.port[link]]}]`,
  ];
  return [...end(index), element("br"), "→ ", ...end(links.reverse[index])];
}

function historyOf({ reel }: NetworkSession, target: Target, { shown }: Picture): HTMLElement[] {
  const { counter } = shown;
  const first = Math.max(Math.min(reel.frames.length - RECENT_FRAMES, reel.index - 10), 0);
  const recent = reel.frames.slice(first, first + RECENT_FRAMES);
  if (!counter || recent.length < 2) return [];
  const values = recent.map(
    (frame) => counterOf(frame, counter.name)?.[target.element]?.values[target.index] ?? NaN,
  );
  return [sparkline(`${counter.name}, ${recent.length} frames`, values, reel.index - first)];
}
