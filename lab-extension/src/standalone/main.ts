// The entry of the script that brings the widgets to a page with no JupyterLab.
import { createWidget } from "../widgets/mount";
import { followColourScheme } from "./colour-scheme";
import { embeddedJson, mountLazily } from "./lazy-mount";
import { startReport } from "./report";

function start(): void {
  followColourScheme();
  for (const host of document.querySelectorAll<HTMLElement>(".fl-embed")) {
    mountLazily(host, () => createWidget(embeddedJson(host)));
  }
  startReport();
}

if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", start);
else start();
