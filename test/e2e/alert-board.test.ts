import { readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { savedBoard } from "../../kernel-lib/src/views/alerts/open-board";
import { pack } from "../../kernel-lib/src/views/shared/pack";
import { speedRows } from "../support/alert-board";
import { barePage } from "../support/bare-page";
import { writeNotebook } from "../support/jupyter";
import { openLab, type Lab } from "../support/lab";
import { scratchFolder } from "../support/notebooks";
import { screenshotForDocs } from "../support/overview";
import { savedPayloads } from "../support/saved-payloads";
import { dahu, hasShared } from "../support/shared";

const folder = scratchFolder();
let lab: Lab;
beforeAll(async () => {
  lab = await openLab(folder, { viewport: { width: 1400, height: 1400 } });
});
afterAll(async () => {
  await lab?.stop();
  rmSync(folder, { recursive: true, force: true });
});

const read = (name: string) => readFileSync(path.join(folder, name), "utf8");
const titleIn = (board) => () => board.locator(".fl-alert-card .fl-heading").innerText();
const notebook = () =>
  lab.page.evaluate(() => {
    const { content } = window.jupyterapp.shell.currentWidget;
    return { cells: content.widgets.length, active: content.activeCellIndex };
  });

test("alerts are chosen, acknowledged and accepted in a notebook, until its kernel restarts", async () => {
  const fate = (node, day) => ((node === 3 && day >= 50) || (node === 9 && day >= 35) ? 0.5 : 1);
  writeFileSync(path.join(folder, "rows.json"), JSON.stringify(speedRows(fate)));
  writeNotebook(path.join(folder, "board.ipynb"), [
    `import { alertBoard, readHistory } from "fleetlens";
const history = await readHistory("rows.json", { synthetic: true });
await alertBoard(history, { state: "state.json", changelog: "changes.csv" });`,
    "",
  ]);
  await lab.openNotebook("board.ipynb");
  await lab.runAllCells();
  const { keyboard } = lab.page;
  const board = lab.page.locator(".fl-alerts");
  const title = titleIn(board);
  await board.getByText("Synthetic data").waitFor();

  await board.getByRole("row", { name: /cn3/ }).click();
  const before = await notebook();
  await keyboard.type("ab");
  await keyboard.press("ArrowDown");
  await expect.poll(title).toContain("node cn9");
  await board.getByRole("option", { name: /cn9/, selected: true }).focus();
  await keyboard.press("ArrowUp");
  await expect.poll(title).toContain("node cn3");
  await board.getByRole("row", { name: /cn3/, selected: true }).waitFor();

  // Each of these letters is one of the notebook's commands.
  await board.getByLabel("Reason").click();
  await keyboard.type("bad dimm, added");
  await keyboard.press("Enter");
  await board.getByText("Acknowledged in state.json.").waitFor();
  expect(read("state.json")).toContain("bad dimm, added");

  await board.getByRole("option", { name: /cn9/ }).click();
  await board.getByLabel("Reason").fill("capped");
  await board.getByRole("button", { name: "Accept the new level" }).dblclick({ delay: 150 });
  await board.getByText("1 open fault on 1 node, 1 acknowledged.").waitFor();
  await keyboard.type("b");
  expect(read("changes.csv").match(/accepted/g)).toHaveLength(1);
  expect(await notebook()).toEqual(before);

  await lab.save();
  await expect.poll(lab.workspace).toContain("board.ipynb");
  await lab.reload();
  await board.getByRole("row", { name: /bad dimm/ }).click();
  await board.getByRole("button", { name: "Remove acknowledgement" }).click();
  await board.getByText("1 open fault on 1 node.").waitFor();

  await lab.page.evaluate(() =>
    window.jupyterapp.shell.currentWidget.sessionContext.restartKernel(),
  );
  await board.getByText("Its kernel was restarted. Run its cell again.").waitFor();
  expect(await board.getByRole("button", { name: "Acknowledge", exact: true }).count()).toBe(0);
  await board.getByRole("option", { name: /cn9/ }).click();
  await board.locator(".fl-alert-plot svg", { hasText: "node cn9" }).waitFor();
  expect(lab.pageErrors).toEqual([]);
});

test("a saved board is explored with no kernel", async () => {
  const { mount, errors } = await barePage(lab.browser);
  const board = await mount({ payload: savedPayloads["alert board"] });
  await board.getByText("To acknowledge or accept an alert, run this board's cell.").waitFor();
  await board.getByRole("option", { name: /resolved/ }).click();
  await board.locator(".fl-alert-plot svg", { hasText: /resolved.*node cn5/ }).waitFor();
  await board.getByRole("row", { name: /cn1, cn2/ }).click();
  await board.getByLabel("Node", { exact: true }).selectOption("cn2");
  await expect
    .poll(() => board.locator(".fl-alert-plot svg").textContent())
    .toMatch(/^(?!.*node cn1).*node cn2/);
  expect(errors).toEqual([]);
});

test("the keyboard turns the pages of many alerts, and a plot that was not saved says so", async () => {
  const saved = savedPayloads["alert board"];
  const { alerts, ...rest } = savedBoard(saved);
  const many = Array.from({ length: 40 }, (_, index) => ({
    ...alerts[0],
    id: `${index}`,
    who: `node <i>${index}`,
  }));
  const { page, mount, errors } = await barePage(lab.browser);
  const board = await mount({ payload: { ...saved, board: pack({ ...rest, alerts: many }) } });
  await board.getByRole("option", { name: "node <i>0:" }).click();
  for (const key of ["PageDown", "PageDown", "ArrowUp"]) await page.keyboard.press(key);
  await board.getByRole("option", { name: "node <i>29:" }).and(page.locator(":focus")).waitFor();
  await board.getByRole("row", { name: "<i>29", selected: true }).press("End");
  await board.getByRole("option", { name: "node <i>39:", selected: true }).waitFor();
  await board.getByText("This plot was not saved").waitFor();
  expect(errors).toEqual([]);
});

test.skipIf(!hasShared)("the board draws dahu's loss of frequency", async () => {
  writeNotebook(path.join(folder, "dahu.ipynb"), [
    `import { alertBoard, readHistory } from "fleetlens";
const history = await readHistory(${JSON.stringify(dahu.measurements)});
const metrics = ["mean_frequency", "mean_temperature"];
await alertBoard(history, { metrics, state: "dahu.json", changelog: "dahu.csv" });`,
  ]);
  await lab.openNotebook("dahu.ipynb");
  await lab.runAllCells();
  const board = lab.page.locator(".fl-alerts:visible");
  await board.getByRole("row", { name: /all \d+ nodes mean_frequency down/ }).click();
  await board.locator(".fl-alert-plot svg", { hasText: "median and range" }).waitFor();
  await board.getByLabel("Reason").waitFor();
  await screenshotForDocs(board, "alert-board");
});
