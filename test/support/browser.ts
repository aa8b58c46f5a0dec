import { buffer } from "node:stream/consumers";
import { chromium, type Browser, type Download } from "playwright-core";
import { findChromium } from "../../scripts/chromium.mjs";
import { sharedServices } from "./services";

const UNWANTED_FEATURES = [
  // Even with no window, these load for every page, which takes over a second.
  "WebUIOmniboxPopup",
  "WebUIOmniboxAimPopup",
  // This list takes the place of Playwright's, so it repeats those that matter here.
  "AimEnabled",
  "AvoidUnnecessaryBeforeUnloadCheckSync",
  "DestroyProfileOnBrowserClose",
  "HttpsUpgrades",
  "LensOverlay",
  "MediaRouter",
  "NetworkTimeServiceQuerying",
  "OptimizationHints",
  "PaintHolding",
  "PreconnectToSearch",
];

/**
 * Headless Chromium, with WebGL in software so that it draws the same on any machine. The page
 * itself is painted without that emulated GPU, which would be several times slower.
 */
export function launchOptions() {
  const executablePath = findChromium();
  if (!executablePath) {
    throw new Error('No Chromium was found. Run "npm test" once, or set FLEETLENS_CHROMIUM.');
  }
  return {
    executablePath,
    args: [
      "--disable-gpu",
      "--enable-unsafe-swiftshader",
      "--disable-quic",
      `--disable-features=${UNWANTED_FEATURES.join()}`,
    ],
  };
}

/** The Chromium that the tests share, where `close` ends only one's own pages, or else a new one. */
export function openBrowser(): Promise<Browser> {
  const address = sharedServices()?.browser;
  return address ? chromium.connect(address) : chromium.launch(launchOptions());
}

export const contentOf = async (download: Download) => buffer(await download.createReadStream());
