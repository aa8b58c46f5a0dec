import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import path from "node:path";
import { chromium } from "playwright-core";

// The headless shell has no browser around its pages, so it takes less of the processor.
const NAMES = [
  "chromium-headless-shell",
  "chromium",
  "chromium-browser",
  "google-chrome",
  "google-chrome-stable",
];
const USUAL_PLACES = [
  "/Applications/Chromium.app/Contents/MacOS/Chromium",
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  "/opt/google/chrome/chrome",
  "/snap/bin/chromium",
  "C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe",
];

// Ubuntu's chromium-browser can be a stub that only says to install a snap.
const works = (file) =>
  existsSync(file) && (process.platform === "win32" || spawnSync(file, ["--version"]).status === 0);

/** The path of a Chromium or Chrome, if there is one. */
export function findChromium() {
  if (process.env.FLEETLENS_CHROMIUM) return [process.env.FLEETLENS_CHROMIUM].find(works);
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const onPath = NAMES.flatMap((name) => folders.map((folder) => path.resolve(folder, name)));
  return [...onPath, ...USUAL_PLACES, chromium.executablePath()].find(works);
}
