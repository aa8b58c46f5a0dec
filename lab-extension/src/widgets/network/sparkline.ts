import { extentOf, formatValue } from "../../../../kernel-lib/src/browser";
import { element } from "../shared/dom";

const SVG = "http://www.w3.org/2000/svg";

/** A small line of values, broken at NaN, with a mark at `current`. */
export function sparkline(title: string, values: readonly number[], current: number): HTMLElement {
  const { min, max } = extentOf(Float64Array.from(values));
  const x = (index: number): number => (100 * index) / (values.length - 1);
  const y = (value: number): number => (max > min ? 95 - (90 * (value - min)) / (max - min) : 50);
  const line = values.map((value, index) => {
    if (Number.isNaN(value)) return "";
    const continues = index > 0 && !Number.isNaN(values[index - 1]);
    return `${continues ? "L" : "M"}${x(index)} ${y(value)}h0`;
  });
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("viewBox", "0 0 100 100");
  svg.setAttribute("preserveAspectRatio", "none");
  for (const outline of [`M${x(current)} 0v100`, line.join("")]) {
    svg.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", outline);
  }
  const range = Number.isNaN(min) ? "no values" : `${formatValue(min)} to ${formatValue(max)}`;
  const caption = element("span", { className: "fl-muted" }, `${title}: ${range}`);
  return element("div", { className: "fl-sparkline" }, svg, caption);
}
