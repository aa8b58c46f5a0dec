import { readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { barePage } from "../support/bare-page";
import { contentOf } from "../support/browser";
import { writeNotebook } from "../support/jupyter";
import { openLab, type Lab } from "../support/lab";
import { scratchFolder } from "../support/notebooks";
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

const alarmsIn = (panel) => async () => parseInt(await panel.locator(".fl-alarms").innerText());

test("an accepted incident is a line of the log and clears its alarms, until it is undone", async () => {
  const changelog = path.join(folder, "changes.csv");
  writeFileSync(changelog, CHANGELOG);
  writeFileSync(path.join(folder, "rows.json"), JSON.stringify(incidentRows()));
  writeNotebook(path.join(folder, "triage.ipynb"), [
    `import { readHistory, triage } from "fleetlens";
const history = await readHistory("rows.json", { synthetic: true });
await triage(history, { changelog: "changes.csv", outliers: "outliers.csv" });`,
  ]);
  await lab.openNotebook("triage.ipynb");
  await lab.runAllCells();
  const panel = lab.page.locator(".fl-triage");
  const alarms = alarmsIn(panel);
  await panel.getByRole("button", { name: /31 Jan 2024, nodes 3, 4/ }).click();
  await panel.locator(".fl-highlight").waitFor();
  await panel.getByText("No kernel").waitFor({ state: "detached" });
  const ofAll = await alarms();
  await panel.getByLabel("Nodes", { exact: true }).fill("3-4");
  await expect.poll(alarms).toBeLessThan(ofAll);
  const before = await alarms();
  expect(before).toBeGreaterThan(0);

  await panel.getByLabel("Description").fill("fans failed");
  await panel.getByRole("button", { name: "Accept" }).click();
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
  const download = page.waitForEvent("download");
  await panel.getByRole("button", { name: "Download new outliers" }).click();
  expect(String(await contentOf(await download))).toContain("tiny,7,job45,door open");
  expect(errors).toEqual([]);
});
