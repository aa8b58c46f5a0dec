import path from "node:path";
import { checkArgument } from "../core/arguments";
import { checkOptions, isText, oneOf, rule, wholeFrom, type Rules } from "../core/options";
import { writeWhole } from "../io/files/write";
import { drawPicture, toPng, toSvg, type PictureOptions } from "../io/picture";
import { parsePayload } from "../views/registry";
import { aView } from "../views/shared/validate";
import type { Payload, View } from "../views/shared/view";
import { markup, Markup } from "./html";
import { inlineScript, page } from "./page";
import { embedPayload, standaloneAssets } from "./standalone";

/** How a picture is drawn. A page follows its reader's window and colour scheme instead. */
export interface SaveOptions {
  /** In pixels. Default: 900. */
  readonly width?: number;
  /** Default: "light". */
  readonly theme?: "light" | "dark";
}

const RULES: Rules = { width: wholeFrom(300, 4000), theme: oneOf(["light", "dark"]) };

type Format = (
  payload: Payload,
  options: PictureOptions,
  title: string,
) => Promise<string | Uint8Array>;

const FORMATS: Readonly<Record<string, Format>> = {
  ".png": (payload, options) => toPng(drawPicture(payload, options)),
  ".svg": (payload, options) => toSvg(drawPicture(payload, options)),
  ".html": toPage,
};

const endingOf = (file: string): string => path.extname(file).toLowerCase();
const aFile = rule(
  "the path of a file that ends in .png, .svg or .html, after the view",
  (file) => isText(file) && endingOf(file) in FORMATS,
);

/**
 * Writes a view as a picture, or as one interactive page. It needs no kernel and no browser.
 *
 * @example
 * await saveView(overview(result), "overview.png");
 */
export async function saveView(view: View, file: string, options: SaveOptions = {}): Promise<void> {
  checkArgument("saveView", view, aView);
  checkArgument("saveView", file, aFile);
  checkOptions(options, RULES);
  const format = FORMATS[endingOf(file)];
  await writeWhole(file, await format(parsePayload(view.payload), options, path.parse(file).name));
}

async function toPage(payload: Payload, options: PictureOptions, title: string): Promise<string> {
  const { script, style } = await standaloneAssets();
  // Mail clients and file previews run no script.
  const drawing = drawPicture(payload, options);
  const picture = `data:image/png;base64,${(await toPng(drawing)).toString("base64")}`;
  const body = markup`<noscript><img src="${picture}" alt="${drawing.description}"></noscript>
    ${new Markup(embedPayload(payload))}`;
  return page({ generator: "fleetlens", title, style, script: inlineScript(script), body });
}
