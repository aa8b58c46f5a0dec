// Vitest's global set-up for test/e2e/: one JupyterLab and one Chromium for all the files.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { chromium } from "playwright-core";
import { launchOptions } from "./browser";
import { jupyterLab } from "./jupyter";
import { startLabServer } from "./lab-server";
import { announceServices } from "./services";

export default async function setUp() {
  const quickPython = [path.join(__dirname, "quick-python"), process.env.PYTHONPATH ?? []];
  process.env.PYTHONPATH = quickPython.flat().join(path.delimiter);

  const lab = await jupyterLab();
  const browser = await chromium.launchServer({ ...launchOptions(), host: "127.0.0.1" });
  const root = mkdtempSync(path.join(tmpdir(), "fleetlens-lab-root-"));
  const { baseUrl, token, stop } = await startLabServer(root);
  const scratch = mkdtempSync(path.join(tmpdir(), "fleetlens-shared-"));
  const server = { baseUrl, token, root };
  announceServices({ lab, server, browser: browser.wsEndpoint(), scratch });

  return async () => {
    await Promise.all([browser.close(), stop()]);
    for (const folder of [root, scratch]) rmSync(folder, { recursive: true, force: true });
  };
}
