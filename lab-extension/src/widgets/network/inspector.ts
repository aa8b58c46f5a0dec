import {
  counterOf,
  describeValue,
  linksOf,
  nodeOf,
  targetDetails,
  type Target,
} from "../../../../kernel-lib/src/browser";
import { button, element, swatch } from "../shared/dom";
import { factList } from "../shared/tooltip";
import { colourOf } from "./hot-list";
import type { NetworkSession, Panel, Picture } from "./session";
import { sparkline } from "./sparkline";

const MOST_PORTS = 130;
const RECENT_FRAMES = 120;

/** The selected node or link: its values, its recent history, and the node's ports. */
export function createInspector(session: NetworkSession): Panel {
  const title = element("strong");
  const close = button("×", "Close", () => session.update({ selected: undefined }));
  close.ariaLabel = "Close";
  const body = element("div");
  const node = element(
    "section",
    { className: "fl-inspector", ariaLabel: "Selection" },
    element("header", {}, title, close),
    body,
  );
  return {
    node,
    refresh(picture) {
      const { selected } = session.state();
      node.hidden = !selected;
      if (!selected) return;
      const details = targetDetails(session.topology, session.reel.current, selected);
      title.textContent = details.title;
      body.replaceChildren(
        factList(details.facts),
        ...historyOf(session, selected, picture),
        portsOf(session, selected, picture),
      );
    },
  };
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

function portsOf({ topology }: NetworkSession, target: Target, picture: Picture): HTMLElement {
  const { links, nodes } = topology;
  const values = picture.shown.counter?.links;
  const valueOf = (index: number): HTMLElement =>
    element(
      "span",
      { className: "fl-value" },
      ...(values
        ? [
            describeValue(values, index, ""),
            swatch(colourOf(picture.shades, { element: "links", index })),
          ]
        : []),
    );
  const ports = linksOf(topology, nodeOf(topology, target));
  const cells = ports.slice(0, MOST_PORTS).flatMap((link) => {
    const { name } = nodes[links.to[link]];
    const isSelected = target.element === "links" && target.index === link;
    return [
      element(isSelected ? "strong" : "span", {}, links.portNames[links.port[link]]),
      element("span", { title: name }, name),
      valueOf(link),
      valueOf(links.reverse[link]),
    ];
  });
  const headings = ["port", "to", ...(values ? ["out", "in"] : ["", ""])].map((text, column) =>
    element("span", { className: column < 2 ? "fl-muted" : "fl-muted fl-value" }, text),
  );
  const more = ports.length > MOST_PORTS ? [`+${ports.length - MOST_PORTS}`] : [];
  return element(
    "div",
    { className: "fl-ports", hidden: ports.length === 0 },
    ...headings,
    ...cells,
    ...more,
  );
}
