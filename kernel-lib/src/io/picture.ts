import { drawStill } from "../views/registry";
import type { Drawing } from "../views/shared/drawing";
import { DARK_THEME, LIGHT_THEME } from "../views/shared/theme";
import type { Payload } from "../views/shared/view";
import { rasterToUrl } from "./png";
import { PICTURE_FONT, svgToPng } from "./rasteriser";
import { loadVega, loadVegaLite } from "./vega";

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
  const vega = loadVega();
  const compiled = language === "vega" ? spec : loadVegaLite().compile(spec as never).spec;
  const view = new vega.View(vega.parse(compiled), { renderer: "none" });
  try {
    return await view.toSVG();
  } finally {
    view.finalize();
  }
}

export async function toPng(drawing: Drawing): Promise<Buffer> {
  return svgToPng(await toSvg(drawing));
}
