import { toCss } from "../shared/colour";
import type { Raster, Surface } from "../shared/drawing";
import { marks, type Part } from "../shared/marks";
import { drawSketch } from "./overlay/draw-sketch";
import type { Sketch } from "./overlay/sketch";
import { linesOf, lowered } from "./label-placement";
import { LABEL_SIZE, type Scene } from "./still-scene";

/** A word from `paintValues` for each node and each link. */
export interface Paint {
  readonly nodes: Uint32Array;
  readonly links: Uint32Array;
  /** Goes over them, and under the labels. */
  readonly sketch?: Sketch;
}

/** Vega takes seconds over more shapes than this, so they become one image. */
const MOST_SHAPES = 8000;
/** With fewer pixels than this to a node, its links cannot be told from it. */
export const LEAST_ZOOM_FOR_LINKS = 4;

const bytesOf = (words: Uint32Array): Uint8Array => new Uint8Array(words.buffer);

export function drawPicture(scene: Scene, paint: Paint, top: number, surface: Surface): Part {
  const { width, height } = scene;
  const shapes =
    paint.nodes.length + paint.links.length <= MOST_SHAPES
      ? drawShapes(scene, paint, top, surface.theme.mutedText)
      : [
          marks("image", "network", [{ url: surface.rasterToUrl(rasterise(scene, paint)) }], {
            x: 0,
            y: top,
            width,
            height,
          }),
        ];
  const placed = scene.labels.map((label) => lowered(label, top));
  const labels = placed.flatMap(linesOf);
  const leaders = placed.flatMap(({ leader }) => (leader ? { ...leader } : []));
  const style = { align: "center", baseline: "middle", fontSize: LABEL_SIZE };
  const halo = { stroke: surface.theme.background, strokeWidth: 3, strokeJoin: "round" };
  return {
    marks: [
      ...shapes,
      ...(paint.sketch ? drawSketch(paint.sketch, top) : []),
      marks("rule", "leader", leaders, { stroke: surface.theme.mutedText, strokeWidth: 0.6 }),
      marks("text", "halo", labels, { ...style, ...halo }),
      marks("text", "label", labels, style),
    ],
    height,
  };
}

/** Indices from the quietest to the busiest, so that what matters is drawn over the rest. */
function byEmphasis(words: Uint32Array): number[] {
  const bytes = bytesOf(words);
  const buckets = Array.from({ length: 256 }, (): number[] => []);
  words.forEach((_, index) => buckets[bytes[4 * index + 3]].push(index));
  return buckets.flat();
}

function drawShapes(scene: Scene, paint: Paint, top: number, outline: string): object[] {
  const colourOf = (words: Uint32Array, index: number): string => {
    const [red, green, blue] = bytesOf(words).subarray(4 * index);
    return toCss([red, green, blue]);
  };
  const links = byEmphasis(paint.links).map((link) => {
    const { x, y, x2, y2 } = scene.link(link);
    return { x, y: y + top, x2, y2: y2 + top, stroke: colourOf(paint.links, link) };
  });
  const nodes = Array.from(paint.nodes, (_, node) => {
    const { xc, yc, size } = scene.node(node);
    return { xc, yc: yc + top, width: size, height: size, fill: colourOf(paint.nodes, node) };
  });
  return [
    marks("rule", "link", links, { strokeWidth: scene.linkWidth }),
    marks("rect", "node", nodes, { stroke: outline, strokeWidth: 0.7, strokeOpacity: 0.5 }),
  ];
}

function rasterise(scene: Scene, paint: Paint): Raster {
  // Twice the pixels smooth the slanted lines.
  const density = 2;
  const [width, height] = [scene.width * density, scene.height * density];
  const words = new Uint32Array(width * height);
  const square = (x: number, y: number, size: number, word: number): void => {
    const side = Math.max(1, Math.round(size * density));
    const [left, top] = [Math.round(x * density - side / 2), Math.round(y * density - side / 2)];
    for (let row = top; row < top + side; row++) {
      for (let column = left; column < left + side; column++) words[row * width + column] = word;
    }
  };
  const hasLinks = scene.zoom >= LEAST_ZOOM_FOR_LINKS;
  for (const link of hasLinks ? byEmphasis(paint.links) : []) {
    const { x, y, x2, y2 } = scene.link(link);
    const steps = Math.ceil(Math.hypot(x2 - x, y2 - y) * density);
    for (let step = 0; step < steps; step++) {
      const share = step / steps;
      square(x + (x2 - x) * share, y + (y2 - y) * share, scene.linkWidth, paint.links[link]);
    }
  }
  for (const node of byEmphasis(paint.nodes)) {
    const { xc, yc, size } = scene.node(node);
    square(xc, yc, hasLinks ? size : Math.max(size, scene.zoom + 0.5 / density), paint.nodes[node]);
  }
  const pixels = new Uint8ClampedArray(words.buffer);
  for (let alpha = 3; alpha < pixels.length; alpha += 4) if (pixels[alpha] > 0) pixels[alpha] = 255;
  return { width, height, pixels };
}
