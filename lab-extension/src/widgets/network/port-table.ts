import {
  adaptersBeside,
  describeRate,
  describeValue,
  formatCount,
  linksOf,
  nodeOf,
  shortNames,
  type Target,
} from "../../../../kernel-lib/src/browser";
import { element, swatch } from "../shared/dom";
import { colourOf } from "./hot-list";
import { nodeLink } from "./node-link";
import type { NetworkSession, Panel } from "./session";

const MOST_PORTS = 130;
/** Beside a longer name there is no room for the values, so they take a second line. */
const LONGEST_BESIDE_VALUES = 12;

/** The cables of a node or a link's sender, and those of its host's other adapters. */
export function createPortTable(session: NetworkSession, target: Target): Panel {
  const { topology } = session;
  const { links, nodes } = topology;
  const adapters = adaptersBeside(topology, nodeOf(topology, target));
  const ports = adapters.flatMap((node) => linksOf(topology, node));
  const listed = ports.slice(0, MOST_PORTS);
  const cell = (className: string, ...content: (Node | string)[]): HTMLElement =>
    element("span", { className, role: "cell" }, ...content);

  const values: { link: number; text: Text; sample: HTMLElement }[] = [];
  const valueCell = (link: number): HTMLElement => {
    const [text, sample] = [new Text(), swatch("")];
    values.push({ link, text, sample });
    return cell("fl-value", text, sample);
  };
  const rows = listed.map((link) => {
    const [sender, port] = [links.from[link], links.portNames[links.port[link]]];
    const { device } = nodes[sender];
    const rate = links.rates?.[link];
    const isSelected =
      target.index === (target.element === "links" ? link : adapters.length > 1 && sender);
    return element(
      "div",
      { role: "row", ariaCurrent: String(isSelected) },
      cell("", adapters.length > 1 && device ? `${device}[${port}]` : port),
      cell("", nodeLink(session, links.to[link])),
      cell("fl-muted fl-rate", rate ? describeRate(rate) : ""),
      cell("fl-traffic", valueCell(link), valueCell(links.reverse[link])),
    );
  });
  const headings = element(
    "div",
    { role: "row", className: "fl-muted" },
    cell("", "port"),
    cell("", "to"),
    cell("fl-rate", links.rates ? "rate" : ""),
    cell("fl-traffic", cell("fl-value", "out"), cell("fl-value", "in")),
  );
  const rest = ports.length - listed.length;
  const node = element(
    "div",
    { className: "fl-ports", role: "table", ariaLabel: "Ports", hidden: ports.length === 0 },
    headings,
    ...rows,
    ...(rest > 0 ? [element("p", { className: "fl-muted" }, `and ${formatCount(rest)} more`)] : []),
  );
  const names = shortNames(topology);
  const hasLongNames = listed.some((link) => names[links.to[link]].length > LONGEST_BESIDE_VALUES);
  node.classList.toggle("fl-two-lines", hasLongNames || links.rates !== undefined);

  let isScrolled = false;
  return {
    node,
    refresh({ shown, shades }) {
      const counted = shown.counter?.links;
      node.classList.toggle("fl-no-traffic", !counted);
      for (const { link, text, sample } of counted ? values : []) {
        text.data = describeValue(counted, link, "");
        sample.style.background = colourOf(shades, { element: "links", index: link });
      }
      if (isScrolled) return;
      const current = rows.find(({ ariaCurrent }) => ariaCurrent === "true");
      node.scrollTop = (current?.offsetTop ?? 0) - node.clientHeight / 2;
      isScrolled = true;
    },
  };
}
