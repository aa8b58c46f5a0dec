import { readFileSync } from "node:fs";
import { initWasm, Resvg } from "@resvg/resvg-wasm";

/** Node has this, but only the DOM's types declare it. */
declare const WebAssembly: { Module: new (code: Uint8Array) => object };

// A font of our own, because cluster front-ends often have none.
export const PICTURE_FONT = "DejaVu Sans Condensed";
const FONT_FILES = ["DejaVuSansCondensed.ttf", "DejaVuSansCondensed-Bold.ttf"];

let fonts: Promise<Uint8Array[]> | undefined;

export function compileRasteriser(): object {
  return new WebAssembly.Module(readFileSync(require.resolve("@resvg/resvg-wasm/index_bg.wasm")));
}

async function loadRasteriser(): Promise<Uint8Array[]> {
  await initWasm(compileRasteriser());
  return FONT_FILES.map((file) => readFileSync(require.resolve(`dejavu-fonts-ttf/ttf/${file}`)));
}

export async function svgToPng(text: string): Promise<Buffer> {
  const fontBuffers = await (fonts ??= loadRasteriser());
  const svg = new Resvg(text, { font: { fontBuffers, defaultFontFamily: PICTURE_FONT } });
  const image = svg.render();
  const png = Buffer.from(image.asPng());
  image.free();
  svg.free();
  return png;
}
