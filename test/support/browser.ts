import { chromium, type Browser } from "playwright-core";
import { findChromium } from "../../scripts/chromium.mjs";

/**
 * Headless Chromium, with WebGL in software so that it draws the same on any machine. The page
 * itself is painted without that emulated GPU, which would be several times slower.
 */
export function launchBrowser(): Promise<Browser> {
  const executablePath = findChromium();
  if (!executablePath) {
    throw new Error('No Chromium was found. Run "npm test" once, or set FLEETLENS_CHROMIUM.');
  }
  return chromium.launch({
    executablePath,
    args: ["--disable-gpu", "--enable-unsafe-swiftshader", "--disable-quic"],
  });
}
