// The entry of the script that brings the widgets to a page with no JupyterLab.
import { createWidget } from "../widgets/mount";
import type { Widget } from "../widgets/shared/widget";
import { followColourScheme } from "./colour-scheme";
import { embeddedJson, mountLazily } from "./lazy-mount";
import { startReport } from "./report";

async function createWithoutKernel(payload: unknown): Promise<Widget> {
  const widget = await createWidget(payload);
  const { stream, endpoint } = payload as { stream?: unknown; endpoint?: unknown };
  if (stream ?? endpoint) widget.connect?.(undefined);
  return widget;
}

function start(): void {
  followColourScheme();
  for (const host of document.querySelectorAll<HTMLElement>(".fl-embed")) {
    mountLazily(host, () => createWithoutKernel(embeddedJson(host)));
  }
  startReport();
}

if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", start);
else start();
