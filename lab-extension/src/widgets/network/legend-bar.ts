import {
  colourStops,
  ELEMENTS,
  formatValue,
  legendOf,
  needsOf,
  type Element,
  type Scale,
} from "../../../../kernel-lib/src/browser";
import { element, slider, swatch } from "../shared/dom";
import type { NetworkSession, Panel } from "./session";

export const ELEMENT_TITLES: Readonly<Record<Element, string>> = { nodes: "Nodes", links: "Links" };

/** The two colour scales. The handles on each hide the values beyond them. */
export function createLegendBar(session: NetworkSession): Panel {
  const rows = ELEMENTS.map((kind) => legendRow(session, kind));
  const meaning = element("div", { className: "fl-meaning fl-muted" });
  const node = element(
    "div",
    { className: "fl-legends fl-needs-webgl" },
    ...rows.map((r) => r.node),
    meaning,
  );
  return {
    node,
    refresh(picture) {
      for (const row of rows) row.refresh(picture);
      const { counter } = picture.shown;
      const lack = session.reel.current && needsOf(session.topology, session.state().look.counter);
      meaning.textContent = (counter ? counter.meaning : lack) ?? "";
      meaning.hidden = meaning.textContent === "";
    },
  };
}

function legendRow(session: NetworkSession, kind: Element): Panel {
  let scale: Scale | undefined;
  const handle = (end: 0 | 1, side: string): HTMLInputElement => {
    const input = slider({ min: 0, max: 1, step: 0.01 }, (weight) => {
      const { filters } = session.state();
      const ends: [number, number] = [...(filters.bounds[kind] ?? [-Infinity, Infinity])];
      ends[end] = weight === end || !scale ? (end ? Infinity : -Infinity) : scale.valueAt(weight);
      const bounds = { ...filters.bounds, [kind]: ends.some(Number.isFinite) ? ends : undefined };
      session.update({ filters: { ...filters, bounds } });
    });
    input.title = input.ariaLabel = `Hide ${kind} ${side}`;
    return input;
  };
  const handles = [handle(0, "below"), handle(1, "above")];
  const strip = element("span", { className: "fl-strip" }, ...handles);
  const [low, high] = [element("span", { className: "fl-low" }), element("span")];
  const notes = element("span", { className: "fl-muted" });
  const title = element("strong", {}, ELEMENT_TITLES[kind]);
  const node = element("div", { className: "fl-legend" }, title, low, strip, high, notes);

  return {
    node,
    refresh({ shown, theme }) {
      scale = shown[kind];
      node.hidden = !scale;
      if (!scale || !shown.counter) return;
      const legend = legendOf(shown.counter, kind, scale);
      const bounds = session.state().filters.bounds[kind] ?? [-Infinity, Infinity];
      const limits = bounds.flatMap((value, end) => {
        const isSet = Number.isFinite(value);
        handles[end].valueAsNumber = isSet && scale ? scale.weight(value) : end;
        return isSet ? `hidden ${end ? "above" : "below"} ${formatValue(value)}` : [];
      });
      strip.style.background = `linear-gradient(to right, ${colourStops(scale, theme).join()})`;
      low.textContent = legend.low;
      high.textContent = legend.high;
      notes.replaceChildren(
        [legend.remark, ...limits].filter(Boolean).join(", "),
        ...legend.gaps.flatMap(({ colour, label }) => [swatch(colour), label]),
      );
    },
  };
}
