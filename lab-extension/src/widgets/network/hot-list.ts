import {
  describeValue,
  hottest,
  nameOf,
  onlyLit,
  shortNameOf,
  toCss,
  type Element,
  type Shades,
  type Target,
} from "../../../../kernel-lib/src/browser";
import { element, swatch } from "../shared/dom";
import type { NetworkSession, Panel } from "./session";

const LISTED = 8;

export function colourOf(shades: Shades, { element: kind, index }: Target): string {
  const [red, green, blue, emphasis] = new Uint8Array(shades[kind].buffer, index * 4, 4);
  return emphasis === 0 ? "transparent" : toCss([red, green, blue]);
}

/** The hottest nodes or links in sight. Each flies the camera there. */
export function createHotList(session: NetworkSession, kind: Element): Panel {
  let targets: Target[] = [];
  // The buttons stay and their text changes, since a replaced one would lose a click or the focus.
  const rows = Array.from({ length: LISTED }, (_, rank) => {
    const parts = { sample: swatch(""), name: element("span"), value: element("span") };
    const onclick = (): void => session.visit(targets[rank]);
    const row = element("button", { type: "button", className: "fl-row", onclick });
    row.append(parts.sample, parts.name, parts.value);
    return { row, ...parts };
  });
  const title = `Hottest ${kind}`;
  const unit = element("span", { className: "fl-muted" });
  const node = element(
    "section",
    { className: "fl-hottest", ariaLabel: title },
    element("header", {}, element("strong", {}, title), unit),
    ...rows.map(({ row }) => row),
  );
  return {
    node,
    refresh({ shown, shades, marks }) {
      const among = marks?.light ? onlyLit(marks.light, shades) : shades;
      targets = hottest(shown, kind, among, LISTED).map((index) => ({ element: kind, index }));
      node.hidden = targets.length === 0;
      unit.textContent = shown.counter?.unit ?? "";
      rows.forEach(({ row, sample, name, value }, rank) => {
        const target = targets.at(rank);
        row.hidden = !target;
        if (!target) return;
        row.title = nameOf(session.topology, target);
        name.textContent = shortNameOf(session.topology, target);
        sample.style.background = colourOf(shades, target);
        value.textContent = describeValue(shown.counter?.[kind], target.index, "");
      });
    },
  };
}
