import { readFile } from "node:fs/promises";
import { initWasm, Resvg } from "@resvg/resvg-wasm";
import { encode } from "fast-png";
import { drawStill } from "../views/registry";
import type { Drawing, Raster } from "../views/shared/drawing";
import { DARK_THEME, LIGHT_THEME } from "../views/shared/theme";
import type { Payload } from "../views/shared/view";

// A font of our own, because cluster front-ends often have none.
const PICTURE_FONT = "DejaVu Sans Condensed";
const FONT_FILES = ["DejaVuSansCondensed.ttf", "DejaVuSansCondensed-Bold.ttf"];

let fonts: Promise<Uint8Array[]> | undefined;

async function loadRasteriser(): Promise<Uint8Array[]> {
  await initWasm(await readFile(require.resolve("@resvg/resvg-wasm/index_bg.wasm")));
  return Promise.all(
    FONT_FILES.map((file) => readFile(require.resolve(`dejavu-fonts-ttf/ttf/${file}`))),
  );
}

export interface PictureOptions {
  readonly width?: number;
  readonly theme?: "light" | "dark";
}

/** A payload as it first appears, for a picture that is made with no browser. */
export function drawPicture(
  payload: Payload,
  { width = 900, theme }: PictureOptions = {},
): Drawing {
  // Whoever opens an SVG file may lack our font.
  const font = `${PICTURE_FONT}, sans-serif`;
  return drawStill(payload, {
    width,
    theme: { ...(theme === "dark" ? DARK_THEME : LIGHT_THEME), font },
    rasterToUrl,
  });
}

export async function toSvg({ language, spec }: Drawing): Promise<string> {
  const vega = await import("vega");
  const compiled =
    language === "vega" ? spec : (await import("vega-lite")).compile(spec as never).spec;
  const view = new vega.View(vega.parse(compiled), { renderer: "none" });
  try {
    return await view.toSVG();
  } finally {
    view.finalize();
  }
}

export async function toPng(drawing: Drawing): Promise<Buffer> {
  const fontBuffers = await (fonts ??= loadRasteriser());
  const svg = new Resvg(await toSvg(drawing), {
    font: { fontBuffers, defaultFontFamily: PICTURE_FONT },
  });
  const image = svg.render();
  const png = Buffer.from(image.asPng());
  image.free();
  svg.free();
  return png;
}

export function rasterToUrl({ width, height, pixels }: Raster): string {
  const png = encode({ width, height, data: pixels }, { zlib: { level: 3 } });
  return `data:image/png;base64,${Buffer.from(png).toString("base64")}`;
}
