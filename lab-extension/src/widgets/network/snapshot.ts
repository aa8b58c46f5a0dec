import { colourStops, ELEMENTS, legendOf } from "../../../../kernel-lib/src/browser";
import { element } from "../shared/dom";
import { ELEMENT_TITLES } from "./legend-bar";
import type { Picture } from "./session";

const LINE = 22;
const STRIP = 160;

/** The canvas with two lines of caption above and the legends below, so that it stands alone. */
export function snapshot(
  source: HTMLCanvasElement,
  captions: readonly [string, string],
  picture: Picture,
): HTMLCanvasElement {
  const { shown, theme } = picture;
  const ratio = source.width / source.clientWidth;
  const canvas = element("canvas", {
    width: source.width,
    height: source.height + 5 * LINE * ratio,
  });
  const context = canvas.getContext("2d");
  if (!context) return source;
  context.fillStyle = theme.background;
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.drawImage(source, 0, Math.round(2.5 * LINE * ratio));
  context.scale(ratio, ratio);
  context.font = `12px ${theme.font}`;
  context.textBaseline = "middle";

  let [x, y] = [0, 0];
  const write = (text: string): void => {
    context.fillStyle = theme.text;
    context.fillText(text, x, y, source.clientWidth - x - 10);
    x += context.measureText(text).width + 8;
  };
  const block = (fill: string | CanvasGradient, width: number): void => {
    context.fillStyle = fill;
    context.fillRect(x, y - 5, width, 10);
    x += width + 6;
  };
  captions.forEach((caption, row) => {
    [x, y] = [10, (row + 0.75) * LINE];
    write(caption);
  });
  ELEMENTS.forEach((kind, row) => {
    const scale = shown[kind];
    if (!scale || !shown.counter) return;
    const { low, high, remark, gaps } = legendOf(shown.counter, kind, scale);
    [x, y] = [10, source.clientHeight + (row + 3.25) * LINE];
    write(`${ELEMENT_TITLES[kind]}  ${low}`);
    const gradient = context.createLinearGradient(x, 0, x + STRIP, 0);
    const stops = colourStops(scale, theme);
    stops.forEach((stop, index) => gradient.addColorStop(index / (stops.length - 1), stop));
    block(gradient, STRIP);
    write(`${high}  ${remark}`);
    for (const { colour, label } of gaps) {
      block(colour, 10);
      write(label);
    }
  });
  return canvas;
}
