import { readdirSync } from "node:fs";
import path from "node:path";
import { build } from "esbuild";
import type { Browser } from "playwright-core";
import type { View } from "../../kernel-lib/src";
import { projectRoot } from "./shared";

const ENTRY = `
  export { createWidget } from "./lab-extension/src/widgets/mount";
  export { createNetworkViewer } from "./lab-extension/src/widgets/network/viewer";
  export { openNetworkPayload } from "./kernel-lib/src/views/network/payload";
  export { torus } from "./kernel-lib/src/network/topology/generators";
  export { decodeFrame, encodeFrame } from "./kernel-lib/src/views/network/frames-codec";`;

const COLOURS = {
  light: { background: "#fff", raised: "#fff", hover: "#eee", text: "#212121", grid: "#e0e0e0" },
  dark: { background: "#111", raised: "#212121", hover: "#424242", text: "#eee", grid: "#424242" },
};

let bundle: Promise<string> | undefined;

/** A page with the widgets as `window.widgets`, and no JupyterLab. */
export async function barePage(
  browser: Browser,
  { dark = false, webGl = true, width = 1100 } = {},
) {
  bundle ??= build({
    stdin: { contents: ENTRY, resolveDir: projectRoot },
    bundle: true,
    write: false,
    globalName: "widgets",
  }).then(({ outputFiles }) => outputFiles[0].text);

  const page = await browser.newPage({ viewport: { width, height: 800 } });
  const errors: string[] = [];
  page.on("pageerror", ({ message }) => errors.push(message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  const colours = { ...COLOURS[dark ? "dark" : "light"], "muted-text": "#808080", border: "#999" };
  const others = {
    accent: "#1976d2",
    warning: "#f57c00",
    "warning-text": "#c06800",
    font: "sans-serif",
  };
  const variables = Object.entries({ ...colours, ...others }).map(([n, v]) => `--fl-${n}: ${v};`);
  await page.addStyleTag({
    content: `body { ${variables.join("")} background: ${colours.background} }`,
  });
  const styles = path.join(projectRoot, "lab-extension/style");
  for (const name of readdirSync(styles)
    .filter((name) => name !== "index.css")
    .sort()
    .reverse()) {
    await page.addStyleTag({ path: path.join(styles, name) });
  }
  if (!webGl) {
    await page.evaluate(() => {
      const { getContext } = HTMLCanvasElement.prototype;
      HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
        return kind === "2d" ? getContext.call(this, kind, ...rest) : null;
      };
    });
  }
  await page.addScriptTag({ content: await bundle });

  return {
    page,
    errors,
    /** Replaces the widget on the page, which scripts know as `window.widget`. */
    async mount({ payload }: View) {
      await page.evaluate(async (payload) => {
        window.widget?.dispose();
        window.widget = await window.widgets.createWidget(payload);
        document.body.replaceChildren(window.widget.node);
      }, payload);
      return page.locator(".fl-widget").first();
    },
  };
}
