import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import type * as Native from "@resvg/resvg-js";
import type * as Wasm from "@resvg/resvg-wasm";

type Rasteriser = (svg: string) => Buffer;

// A font of our own, because cluster front-ends often have none.
export const PICTURE_FONT = "DejaVu Sans Condensed";
const FONT_FILES = ["DejaVuSansCondensed.ttf", "DejaVuSansCondensed-Bold.ttf"].map((file) =>
  require.resolve(`dejavu-fonts-ttf/ttf/${file}`),
);

const load = createRequire(__filename);
let chosen: Promise<Rasteriser> | undefined;

export async function svgToPng(svg: string): Promise<Buffer> {
  return (await (chosen ??= choose()))(svg);
}

/** The native build is optional, and some processors have none. */
async function choose(): Promise<Rasteriser> {
  try {
    return nativeRasteriser();
  } catch {
    return wasmRasteriser();
  }
}

export function nativeRasteriser(): Rasteriser {
  const { Resvg } = load("@resvg/resvg-js") as typeof Native;
  const font = { fontFiles: FONT_FILES, loadSystemFonts: false, defaultFontFamily: PICTURE_FONT };
  return (svg) => new Resvg(svg, { font, logLevel: "off" }).render().asPng();
}

/** The same pictures, of which the first takes five times as long. */
export async function wasmRasteriser(): Promise<Rasteriser> {
  const { initWasm, Resvg } = load("@resvg/resvg-wasm") as typeof Wasm;
  await initWasm(readFileSync(require.resolve("@resvg/resvg-wasm/index_bg.wasm")));
  const fontBuffers = FONT_FILES.map((file) => readFileSync(file));
  return (svg) => {
    const parsed = new Resvg(svg, { font: { fontBuffers, defaultFontFamily: PICTURE_FONT } });
    const image = parsed.render();
    const png = Buffer.from(image.asPng());
    image.free();
    parsed.free();
    return png;
  };
}
