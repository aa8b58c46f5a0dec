// The installed package, in the front ends and browsers that a site may have.
import { existsSync, readFileSync, rmSync } from "node:fs";
import path from "node:path";
import type { Browser, Page } from "playwright-core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { toCsv } from "../../kernel-lib/src/core/table/write-csv";
import { writeInFolder } from "../../kernel-lib/src/io/files/write";
import { openBrowser } from "../support/browser";
import { hasFirefox, launchFirefox } from "../support/firefox";
import { writeNotebook } from "../support/jupyter";
import { actionsOn, waitForLab } from "../support/lab";
import { networkIn } from "../support/network";
import { scratchFolder } from "../support/notebooks";
import { overviewIn } from "../support/overview";
import { hasConda, newestJupyter, oldestJupyter } from "../support/place-environments";
import {
  makeSite,
  startHub,
  startOwnServer,
  type PlaceServer,
  type Site,
} from "../support/place-servers";
import { CHANGELOG, incidentRows } from "../support/triage";

const startLab = (site: Site) => startOwnServer(site, "jupyterlab");
const startNotebook = (site: Site) => startOwnServer(site, "notebook");

const PLACES = [
  { name: "JupyterHub under a base URL", jupyter: newestJupyter, start: startHub },
  { name: "Notebook 7", jupyter: newestJupyter, start: startNotebook },
  { name: "JupyterLab 4.0", jupyter: oldestJupyter, start: startLab },
  { name: "Firefox", jupyter: newestJupyter, start: startLab },
];

const CELLS = [
  `import { detect, overview, readHistory, show, torus, triage, watch } from "fleetlens";
const history = await readHistory("stats.csv", { synthetic: true });
await show(overview(detect(history, { metric: "temperature" })));`,
  `let reads = 0;
const nodes = Array.from({ length: 27 }, (_, node) => node);
const read = async () => ({ label: "read " + ++reads, counters: { load: { nodes } } });
const stream = await watch(torus([3, 3, 3]), { name: "a probe", read }, { intervalSeconds: 1 });`,
  `await triage(history, { changelog: "changes.csv", outliers: "outliers.csv" });`,
  `[{ node: "a", watts: 9 }, { node: "b", watts: 10 }]`,
];

function furnish(home: string) {
  const write = (file: string, text: string) => writeInFolder(path.join(home, file), text);
  const rows = incidentRows();
  write("stats.csv", toCsv(Object.keys(rows[0]), rows.map(Object.values)));
  write("changes.csv", CHANGELOG);
  write("topology.conf", "SwitchName=leaf Nodes=n[1-3]\n");
  write(
    ".jupyter/lab/user-settings/fleetlens/overview.jupyterlab-settings",
    '{"confidence":0.999}',
  );
  writeNotebook(path.join(home, "work.ipynb"), CELLS);
}

/** Jupyter's front ends have errors of their own. Ours name our files or plugins. */
function recordOurErrors(page: Page, errors: string[]) {
  // On a busy machine, JupyterLab warns that every plugin is slow.
  const isOurs = (text: string) =>
    /fleetlens/.test(text) && !/(ms|too long) to activate/.test(text);
  const record = (text: string) => isOurs(text) && errors.push(text);
  page.on("pageerror", ({ message, stack }) => record(`${message}\n${stack}`));
  page.on("console", (message) => {
    if (["error", "warning"].includes(message.type()))
      record(`${message.text()} ${message.location().url}`);
  });
}

for (const { name, jupyter, start } of PLACES) {
  const isFirefox = name === "Firefox";
  // Notebook 7 gives each document a tab of the browser.
  const hasOneDocument = start === startNotebook;

  describe.skipIf(!hasConda || (isFirefox && !hasFirefox))(name, () => {
    const errors: string[] = [];
    let folder: string, site: Site, server: PlaceServer, browser: Browser, page: Page;
    let app: ReturnType<typeof actionsOn>;

    /** The page on which the document that `action` opens is shown. */
    async function opening(action: () => Promise<unknown>) {
      if (!hasOneDocument) return action().then(() => page);
      const [opened] = await Promise.all([page.context().waitForEvent("page"), action()]);
      return opened;
    }

    async function fromPalette(label: string) {
      await app.execute("apputils:activate-command-palette");
      await page.locator(".lm-CommandPalette-input").fill(label);
      await page.locator(".lm-CommandPalette-item", { hasText: label }).first().click();
    }

    beforeAll(async () => {
      folder = scratchFolder();
      site = await makeSite(await jupyter(), folder);
      furnish(site.home);
      server = await start(site);
      browser = await (isFirefox ? launchFirefox(folder) : openBrowser());
      const context = await browser.newContext({ viewport: { width: 1400, height: 1000 } });
      context.setDefaultTimeout(90_000);
      context.on("page", (opened) => recordOurErrors(opened, errors));
      page = await context.newPage();
      app = actionsOn(page, "");
      await server.visit(page, `${hasOneDocument ? "notebooks" : "lab/tree"}/work.ipynb`);
      await waitForLab(page);
      await page.waitForFunction(
        () => window.jupyterapp.shell.currentWidget?.sessionContext?.kernelDisplayStatus === "idle",
      );
      await app.runAllCells();
    });

    afterAll(async () => {
      await browser?.close();
      await server?.stop();
      rmSync(folder, { recursive: true, force: true });
    });

    test("an overview draws, answers a click, and follows the theme", async () => {
      await app.scrollToCell(0);
      const view = overviewIn(page.locator(".jp-Cell").first().locator(".fl-fleet"));
      expect(await view.caption()).toMatch(/Synthetic data.*tiny/);
      await page.mouse.move(...(await view.pointOn("7", 45.5 / 60)));
      expect(await view.tooltip()).toContain("job45");
      await view.clickRow("7");
      await view.widget
        .locator("svg")
        .getByText(/node 7/)
        .first()
        .waitFor();

      const ink = () => view.widget.locator(".fl-row-label text").first().getAttribute("fill");
      const light = await ink();
      await app.setTheme("dark");
      await expect.poll(ink).not.toBe(light);
    });

    test("triage writes to the log through its kernel", async () => {
      await app.scrollToCell(2);
      const panel = page.locator(".fl-triage");
      await panel.getByRole("button", { name: /31 Jan 2024, nodes 3, 4/ }).click();
      await panel.getByText("No kernel").waitFor({ state: "detached" });
      // Key by key, since several of these are also shortcuts of a notebook.
      await panel.getByLabel("Description").clear();
      await panel.getByLabel("Description").pressSequentially("fan box");
      await panel.getByRole("button", { name: "Accept" }).click();
      await expect
        .poll(() => readFileSync(path.join(site.home, "changes.csv"), "utf8"))
        .toBe(`${CHANGELOG}2024-01-31,tiny,3/4,detected,fan box\n`);
    });

    test("a cell's rows are a table", async () => {
      await app.scrollToCell(3);
      const rows = page.locator(".jp-Cell", { hasText: "watts" }).locator(".fl-table tbody tr");
      await expect
        .poll(() => rows.allInnerTexts())
        .toEqual([expect.stringMatching(/a\s+9/), expect.stringMatching(/b\s+10/)]);
    });

    test("a stream is drawn in 3D and stays live, also in a tab", async () => {
      await app.scrollToCell(1);
      for (const holder of [".jp-Cell", ".fl-tab"]) {
        const view = networkIn(page.locator(`${holder} .fl-network`));
        await view.drawn();
        expect(await view.coverage()).toBeGreaterThan(0.01);
        await expect.poll(view.status).toBe("Live: a probe");
        await expect.poll(view.frame).not.toBe(await view.frame());
        if (holder === ".jp-Cell") await view.widget.getByText("Open in a tab").click();
      }
    });

    test("a demo opens from the palette", async () => {
      await fromPalette("Anomaly Overview (Demo)");
      const view = overviewIn(page.locator(".fl-tab:visible .fl-fleet"));
      expect(await view.caption()).toMatch(/^Synthetic data aspen/);
    });

    test("files open in the viewers, with the user's settings", async () => {
      const open = async (path: string, factory: string, widget: string) =>
        (await opening(() => app.execute("docmanager:open", { path, factory }))).locator(
          `.jp-Document:visible .fl-tab ${widget}`,
        );
      const overview = overviewIn(await open("stats.csv", "fleetlens Overview", ".fl-fleet"));
      expect(await overview.caption()).toMatch(/tiny.* at 99\.9% /);
      const network = networkIn(await open("topology.conf", "fleetlens Network", ".fl-network"));
      await network.drawn();
      expect(await network.coverage()).toBeGreaterThan(0.001);
    });

    test("a template is copied and opened", async () => {
      const shown = await opening(() => fromPalette("Explore a cluster"));
      await shown.locator(".jp-NotebookPanel:visible h1", { hasText: "Explore" }).waitFor();
      expect(existsSync(path.join(site.home, "explore.ipynb"))).toBe(true);
    });

    test("no page had an error of ours", () => expect(errors).toEqual([]));
  });
}
