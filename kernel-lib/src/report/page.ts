import { createHash } from "node:crypto";
import { markup, Markup, type Content } from "./html";

export interface Script {
  /** What the content security policy must allow. */
  readonly source: string;
  readonly element: Markup;
}

export function inlineScript(script: string): Script {
  return {
    source: `'sha256-${createHash("sha256").update(script).digest("base64")}'`,
    element: markup`<script>${new Markup(script)}</script>`,
  };
}

interface Page {
  readonly generator: string;
  readonly title: string;
  readonly style: string;
  readonly script: Script;
  readonly body: Content;
}

/** How a page starts. */
export function opening(generator: string): Markup {
  return markup`<!doctype html>
    <html lang="en"><head><meta name="generator" content="${generator}">`;
}

/** A whole page that can load nothing from elsewhere. */
export function page({ generator, title, style, script, body }: Page): string {
  // Vega's tooltips add a style element. No style can load anything but a data: image.
  const policy =
    `default-src 'none'; script-src ${script.source}; style-src 'unsafe-inline'; ` +
    "img-src data: blob:; base-uri 'none'; form-action 'none'";
  return markup`${opening(generator)}
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <link rel="icon" href="data:,">
    <title>${title}</title>
    <style>${new Markup(style)}</style></head>
    <body class="fl-site">${body}${script.element}</body></html>
    `.text;
}
