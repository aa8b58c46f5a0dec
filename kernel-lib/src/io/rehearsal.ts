// A thread that draws a throwaway picture and ends. V8 compiles and optimises WebAssembly as it
// runs, and shares that code within the process, so the first real picture need not wait for it.
import { parentPort } from "node:worker_threads";
import { rasterToUrl } from "./png";
import { compileRasteriser, PICTURE_FONT, svgToPng } from "./rasteriser";

const SIDE = 300;

/** It has each kind of mark that the figures have. */
function sample(): string {
  const pixels = new Uint8ClampedArray(SIDE * SIDE * 4).map((_, at) => (at * (at >> 12)) & 255);
  const url = rasterToUrl({ width: SIDE, height: SIDE, pixels });
  const rows = Array.from(
    { length: 20 },
    (_, row) => `<g transform="translate(6.5,${row * 15})">
      <text font-family="${PICTURE_FONT}, sans-serif" font-size="10px" text-anchor="end" x="150"
        font-weight="${row ? "normal" : "bold"}">node-${row}: a label · 0.5</text>
      <line x2="${SIDE}" stroke="#fff" stroke-opacity="0.7"/>
      <path d="M4,0A4,4,0,1,1,-4,0A4,4,0,1,1,4,0L200,9Z" fill="#07b" stroke="#111" stroke-width="1.2"/>
    </g>`,
  );
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${SIDE}" height="${SIDE}">
    <rect width="${SIDE}" height="${SIDE}" fill="#fff"/>
    <image href="${url}" x="6" width="${SIDE}" height="${SIDE}" image-rendering="optimizeSpeed"/>
    ${rows.join("")}
  </svg>`;
}

// The code lasts only while some thread holds the module.
parentPort?.postMessage(compileRasteriser());
void svgToPng(sample());
