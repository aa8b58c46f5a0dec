import {
  describeEnd,
  describeRate,
  describeValue,
  type Route,
} from "../../../../../kernel-lib/src/browser";
import { button, element } from "../../shared/dom";
import { reveal } from "../reveal";
import type { NetworkSession, Panel } from "../session";
import type { Inquiry } from "./inquiry";

/** A long row wraps between its two ends, rather than within a name. */
const end = (text: string): HTMLElement => element("span", { className: "fl-end" }, text);

/** The route's cables in order, each with its rate, its value on screen and its findings. */
export function createRoutePanel(session: NetworkSession, inquiry: Inquiry): Panel {
  const node = element("section", { className: "fl-route", ariaLabel: "Route" });
  const close = button("×", "Close the route", () => inquiry.closeRoute());
  close.ariaLabel = close.title;
  let listed: Route | undefined;
  let values: { link: number; node: HTMLElement }[] = [];

  const rowOf = ({ link, ends, rate }: Route["cables"][number]): HTMLElement => {
    const value = element("span", { className: "fl-value" });
    values.push({ link, node: value });
    const facts = [...(rate ? [describeRate(rate)] : []), ...findingsOn(link)].join(" · ");
    const onclick = (): void => session.visit({ element: "links", index: link });
    const row = element(
      "button",
      { type: "button", onclick },
      element("span", {}, end(describeEnd(ends[0])), " ", end(`→ ${describeEnd(ends[1])}`)),
      value,
      element("span", { className: "fl-muted" }, facts),
    );
    return element("li", {}, row);
  };

  const findingsOn = (link: number): string[] => {
    const halves = [link, session.topology.links.reverse[link]];
    return inquiry.marks.findings.flatMap(({ link: marked, severity, kind }, index) =>
      halves.includes(marked ?? -1) ? `${severity} ${index + 1}, ${kind}` : [],
    );
  };

  const list = ({ from, to, modelled, cables, finding, notes }: Route): void => {
    values = [];
    const origin = modelled ? [] : ["The path is real, from the forwarding tables."];
    node.replaceChildren(
      element("header", {}, element("strong", {}, `Route from ${from} to ${to}`), close),
      element("ol", {}, ...cables.map(rowOf)),
      ...(finding
        ? [element("p", { className: "fl-break" }, `${finding.evidence} ${finding.remedy}`)]
        : []),
      element("p", { className: "fl-muted" }, [...origin, ...notes].join(" ")),
    );
  };

  return {
    node,
    refresh({ shown: { counter } }) {
      const { route } = inquiry;
      node.hidden = !route;
      if (route && route !== listed) {
        list(route);
        reveal(node);
      }
      listed = route;
      for (const value of route ? values : []) {
        value.node.textContent = counter?.links
          ? describeValue(counter.links, value.link, counter.unit)
          : "";
      }
    },
  };
}
