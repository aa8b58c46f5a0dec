import { copyFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import type { NotebookPanel } from "@jupyterlab/notebook";
import { afterAll, beforeAll, expect, test } from "vitest";
import { barePage } from "../support/bare-page";
import { contentOf } from "../support/browser";
import { writeNotebook } from "../support/jupyter";
import { openLab, type Lab } from "../support/lab";
import { scratchFolder } from "../support/notebooks";
import { screenshotForDocs } from "../support/overview";
import { dahu, hasShared } from "../support/shared";
import { CHANGELOG, incidentRows } from "../support/triage";

const folder = scratchFolder();
let lab: Lab;
beforeAll(async () => {
  lab = await openLab(folder, { viewport: { width: 1500, height: 1300 } });
});
afterAll(async () => {
  await lab?.stop();
  rmSync(folder, { recursive: true, force: true });
});

/** The kernel answers between the two clicks. */
const SLOWLY = { delay: 200 };
const read = (file: string) => readFileSync(path.join(folder, file), "utf8");
const rowsOf = (file: string) => read(file).trim().split("\n").slice(1);
const inView = () => lab.page.locator(".fl-triage:visible");
const named = (name: string | RegExp) => inView().getByRole("button", { name });
const alarmsIn = (panel) => async () => parseInt(await panel.locator(".fl-alarms").innerText());

test("an accepted incident is a line of the log and clears its alarms, until it is undone", async () => {
  const changelog = path.join(folder, "changes.csv");
  writeFileSync(changelog, CHANGELOG);
  writeFileSync(path.join(folder, "outliers.csv"), "");
  writeFileSync(path.join(folder, "rows.json"), JSON.stringify(incidentRows()));
  writeNotebook(path.join(folder, "triage.ipynb"), [
    `import { readHistory, triage } from "fleetlens";
const history = await readHistory("rows.json", { synthetic: true, outliers: "outliers.csv" });
await triage(history, { changelog: "changes.csv", outliers: "outliers.csv" });`,
  ]);
  await lab.openNotebook("triage.ipynb");
  await lab.runAllCells();
  const panel = lab.page.locator(".fl-triage");
  const alarms = alarmsIn(panel);
  await panel.getByRole("button", { name: /31 Jan 2024, nodes 3, 4/ }).click();
  await panel.locator(".fl-highlight").waitFor();
  const ofAll = await alarms();
  await panel.getByLabel("Nodes", { exact: true }).fill("3-4");
  await expect.poll(alarms).toBeLessThan(ofAll);
  const before = await alarms();
  expect(before).toBeGreaterThan(0);

  await panel.getByLabel("Description").fill("fans failed");
  await panel.getByRole("button", { name: "Accept" }).dblclick(SLOWLY);
  await panel.getByText("Explained by: fans failed").waitFor();
  expect(readFileSync(changelog, "utf8")).toBe(
    `${CHANGELOG}2024-01-31,tiny,3/4,detected,fans failed\n`,
  );
  await expect.poll(alarms).toBe(0);

  await panel.getByRole("button", { name: "Undo" }).click();
  await expect.poll(alarms).toBe(before);
  expect(readFileSync(changelog, "utf8")).toBe(CHANGELOG);
  expect(lab.pageErrors).toEqual([]);
});

test("a double click acts once, its outcome is in sight, and a dismissal outlasts the cell", async () => {
  const panel = inView();
  await lab.page.setViewportSize({ width: 1500, height: 600 });
  await panel.getByLabel("Nodes", { exact: true }).fill("");
  await named(/15 Feb 2024, node 7/).click();
  await named("Dismiss").dblclick(SLOWLY);
  await panel.getByText("Dismissed: added 1 row to dismissed-incidents.csv.").waitFor();
  expect(await panel.locator(".fl-incident-card:focus-within").count()).toBe(1);

  const highlight = panel.locator(".fl-highlight");
  await highlight.scrollIntoViewIfNeeded();
  const cell = (await highlight.boundingBox())!;
  await lab.page.mouse.click(cell.x + cell.width / 2, cell.y + cell.height / 2);
  await panel.getByText("Mark by hand").click();
  await named(/as an outlier/).dblclick(SLOWLY);
  await panel.getByText("Added 1 row to outliers.csv.").waitFor();
  expect([rowsOf("outliers.csv").length, rowsOf("dismissed-incidents.csv").length]).toEqual([1, 1]);
  await named("Undo").dblclick(SLOWLY);
  await panel.getByText("Removed 1 row from outliers.csv.").waitFor();

  await panel.getByLabel("Changed nodes").fill("99");
  await named("Mark as a change").evaluate((node) => node.scrollIntoView({ block: "start" }));
  await named("Mark as a change").click();
  const isInSight = (node: Element) => {
    const { x, y, width, height } = node.getBoundingClientRect();
    return node.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  };
  await expect.poll(() => panel.locator(".fl-error").evaluate(isInSight)).toBe(true);

  await lab.page.setViewportSize({ width: 1500, height: 1300 });
  await lab.runAllCells();
  await panel.getByText("Dismissed (1)").waitFor();
  expect(await panel.locator(".fl-error").count()).toBe(0);
  expect(lab.pageErrors).toEqual([]);
});

type Context = NotebookPanel["sessionContext"];
const withKernel = async (act: (context: Context) => unknown) => {
  const context = await lab.page.evaluateHandle(
    () => (window.jupyterapp.shell.currentWidget as NotebookPanel).sessionContext,
  );
  await context.evaluate(act);
};

test("when the kernel is restarted, triage says so and nothing looks done", async () => {
  await lab.runAllCells();
  await named(/31 Jan 2024, nodes 3, 4/).click();
  await named("Accept").click();
  await inView().getByText("Added 1 row to changes.csv.").waitFor();
  await named("Undo").click();
  await inView().getByText("Removed 1 row from changes.csv.").waitFor();

  await withKernel((context) => context.restartKernel());
  const notice = inView().locator(".fl-kernel-notice");
  await notice.waitFor();
  expect(await notice.innerText()).toMatch(/^Its kernel was restarted. Run its cell again/);
  await named("Accept").click();
  await inView().getByText("Nothing was written.").waitFor();
  expect(await inView().getByText("Explained").filter({ visible: true }).count()).toBe(0);
  expect(read("changes.csv")).toBe(CHANGELOG);
});

test.each<[string, (context: Context) => unknown]>([
  [
    "is restarted from another page",
    async ({ session }) => {
      const { baseUrl, token } = session.serverSettings;
      const headers = { Authorization: `token ${token}` };
      await fetch(`${baseUrl}api/kernels/${session.kernel.id}/restart`, {
        method: "POST",
        headers,
      });
      // That page greets the new process.
      const other = session.kernel.clone();
      await other.info;
      other.dispose();
    },
  ],
  [
    "dies",
    ({ session }) => void session.kernel.requestExecute({ code: "process.kill(process.pid, 9)" }),
  ],
  ["is changed", async (context) => void (await context.changeKernel({ name: "fleetlens" }))],
  ["is shut down", (context) => context.shutdown()],
])("when the kernel %s, triage says so", async (how, act) => {
  copyFileSync(path.join(folder, "triage.ipynb"), path.join(folder, `${how}.ipynb`));
  await lab.openNotebook(`${how}.ipynb`);
  await lab.runAllCells();
  await named(/31 Jan 2024, nodes 3, 4/).click();
  const notice = inView().locator(".fl-kernel-notice");
  expect(await notice.textContent()).toBe("");
  await withKernel(act);
  // The words are the page's or the kernel's last, whichever come first.
  await expect.poll(() => notice.textContent()).toMatch(/kernel.* run (its|the) cell/i);
  if (how === "dies")
    await lab.page.locator(".jp-Dialog").getByRole("button", { name: "Ok" }).click();
});

test.skipIf(!hasShared)("the list shows over twenty of dahu's incidents at once", async () => {
  writeNotebook(path.join(folder, "dahu.ipynb"), [
    `import { readHistory, triage } from "fleetlens";
const history = await readHistory(${JSON.stringify(dahu.measurements)}, { cluster: "dahu" });
await triage(history, { changelog: "dahu-changes.csv", outliers: "dahu-outliers.csv" });`,
  ]);
  await lab.page.setViewportSize({ width: 1500, height: 1000 });
  await lab.openNotebook("dahu.ipynb");
  await lab.runAllCells();
  const list = lab.page.locator(".fl-incidents-open:visible");
  await list.getByRole("button", { name: /^27 Nov 2019/ }).click();
  await lab.page.locator(".fl-highlight:visible").first().waitFor();
  const shown = await list.evaluate((node) => {
    const { bottom } = node.getBoundingClientRect();
    const entries = [...node.querySelectorAll("button")];
    return entries.filter((entry) => entry.getBoundingClientRect().bottom <= bottom).length;
  });
  expect(shown).toBeGreaterThanOrEqual(21);
  await lab.page.setViewportSize({ width: 1500, height: 1600 });
  await lab.page.mouse.move(0, 0);
  await screenshotForDocs(inView(), "triage");
});

test("with no kernel, a cell marked as an outlier is offered as a download", async () => {
  const { page, mount, errors } = await barePage(lab.browser);
  const saved = readFileSync(path.join(__dirname, "../views/fixtures/triage-v1.json"), "utf8");
  const panel = await mount({ payload: JSON.parse(saved) });
  await panel.getByRole("button", { name: /15 Feb 2024, node 7/ }).click();
  const cell = (await panel.locator(".fl-highlight").boundingBox())!;
  const before = await alarmsIn(panel)();
  await page.mouse.click(cell.x + cell.width / 2, cell.y + cell.height / 2);
  await panel.getByText("Mark by hand").click();
  await panel.getByLabel("Reason").fill("door open");
  await panel.getByRole("button", { name: "Mark node 7, job job45 as an outlier" }).click();
  await expect.poll(alarmsIn(panel)).toBe(before - 1);
  await panel.getByText("Not written to any file: 1 decision").waitFor();
  expect(await panel.locator(".fl-incidents-explained").textContent()).toContain(
    "Not written: 15 Feb",
  );
  const download = page.waitForEvent("download");
  await panel.getByRole("button", { name: "Download new outliers" }).click();
  expect(String(await contentOf(await download))).toContain("tiny,7,job45,door open");
  expect(errors).toEqual([]);
});
