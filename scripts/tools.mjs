// What tests and benchmarks need besides the package. Call these after `setUp`.
import { fail, installWithApt, node, step } from "./shell.mjs";

export async function provideJupyterLab() {
  const launcher = await import("../kernel-lib/dist/jupyter/jupyterlab.js");
  const { program, version } = await launcher.provideJupyterLab().catch((error) => {
    if (error.name === "FleetlensError") fail(error.message);
    throw error;
  });
  console.error(`▸ Using JupyterLab ${version}, ${program}`);
}

const installWithPlaywright = () =>
  node(["node_modules/playwright-core/cli.js", "install", "--no-shell", "chromium"]);

export async function provideChromium() {
  const { findChromium } = await import("./chromium.mjs");
  const chosen = process.env.FLEETLENS_CHROMIUM;
  if (chosen && !findChromium()) fail(`FLEETLENS_CHROMIUM is ${chosen}, which does not run.`);
  if (!findChromium() && process.getuid?.() === 0) {
    step("Installing Chromium with apt", () =>
      installWithApt(["chromium-headless-shell", "fonts-dejavu-core"]),
    );
  }
  if (!findChromium()) step("Downloading Chromium with Playwright", installWithPlaywright);
  const program = findChromium();
  if (!program) {
    fail(
      "The browser tests need Chromium or Chrome. Install one (on Debian: sudo apt install " +
        "chromium), or set FLEETLENS_CHROMIUM to its path.",
    );
  }
  console.error(`▸ Using ${program}`);
}

/** The peer of the mapping search. Without it, that benchmark says that it is skipped. */
export async function provideScotch() {
  const { findPrograms } = await import("../kernel-lib/dist/jupyter/programs.js");
  const has = (program) => findPrograms(program).length > 0;
  if (!has("scotch_gmap") && process.getuid?.() === 0 && has("apt-get")) {
    step("Installing Scotch with apt", () => installWithApt(["scotch"]));
  }
}
