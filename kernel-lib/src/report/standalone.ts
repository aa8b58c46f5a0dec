import { readFile } from "node:fs/promises";
import path from "node:path";
import { FleetlensError } from "../core/error";
import { extensionFolder } from "../jupyter/locations";
import { BUILD_THE_PACKAGE } from "../jupyter/parts";
import { jsonElement, markup } from "./html";

export interface StandaloneAssets {
  /** A classic script, for anywhere in the page. */
  readonly script: string;
  readonly style: string;
}

/** The widgets for a page with no JupyterLab. Both texts are safe to inline. */
export async function standaloneAssets(): Promise<StandaloneAssets> {
  const [script, style] = await Promise.all([readBuilt("main.js"), readBuilt("main.css")]);
  // esbuild has escaped the closing tags; after "<!--", a parser may skip the real one.
  return { script: script.replaceAll("<!--", "\\x3C!--"), style };
}

/** HTML for one widget, which the standalone script mounts. */
export function embedPayload(payload: unknown): string {
  return markup`<div class="fl-embed">${jsonElement(payload)}</div>`.text;
}

async function readBuilt(name: string): Promise<string> {
  try {
    return await readFile(path.join(extensionFolder, "standalone", name), "utf8");
  } catch {
    throw new FleetlensError(`The widgets are not built. ${BUILD_THE_PACKAGE}`);
  }
}
