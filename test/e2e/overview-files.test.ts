import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { afterAll, beforeAll, expect, test } from "vitest";
import { toCsv } from "../../kernel-lib/src/core/table/write-csv";
import { notebooksFolder } from "../../kernel-lib/src/jupyter/locations";
import { notebooksIn } from "../../kernel-lib/src/jupyter/notebooks";
import { MIME_TYPE } from "../../kernel-lib/src/views/shared/view";
import { openLab, type Lab } from "../support/lab";
import { scratchFolder } from "../support/notebooks";
import { overviewIn } from "../support/overview";
import { xlsx } from "../support/table-files";

const MARKUP = "<img src=x onerror=window.ran=1>";
const SAVED = path.join(__dirname, "../views/fixtures/outputs-v1.ipynb");
const folder = scratchFolder();
let lab: Lab;

const write = (name: string, content: string | Uint8Array) =>
  writeFileSync(path.join(folder, name), content);
const currentView = () => overviewIn(lab.page.locator(".fl-tab:visible .fl-fleet"));
const openInOverview = (file: string) =>
  lab.execute("docmanager:open", { path: lab.pathOf(file), factory: "fleetlens Overview" });

beforeAll(async () => {
  const rows = ["n10", "n2", MARKUP].flatMap((node) =>
    Array.from({ length: 30 }, (_, day) => [
      node,
      new Date(Date.UTC(2024, 0, day + 1)).toISOString(),
      50 + (day % 3) + (node === "n2" && day === 29 ? 40 : 0),
    ]),
  );
  const header = ["node", "time", "a.b[0]"];
  const records = rows.map((row) => Object.fromEntries(header.map((key, at) => [key, row[at]])));
  write("stats.csv", toCsv(header, rows));
  write("stats.xlsx", xlsx({ stats: [header, ...rows] }));
  write("stats.json", JSON.stringify(records));
  write("stats.jsonl.gz", gzipSync(records.map((record) => JSON.stringify(record)).join("\n")));
  write("changes.csv", `date,cluster,node,type,description\n2024-01-04,all,all,x,${MARKUP}\n`);
  // Neither is a log, nor casts doubt on the one that is.
  write("CHANGELOG.txt", "Version 2\nRuns faster.\n");
  write("outlier-settings.json", '{ "threshold": 3 }');
  write("broken.csv", "node,time,speed\na,2024-01-01,1\na,2024-01-02,2\na,someday,3\n");
  copyFileSync(SAVED, path.join(folder, "saved.ipynb"));
  const notebook = JSON.parse(readFileSync(SAVED, "utf8"));
  notebook.cells[0].outputs[0].data[MIME_TYPE].history.deflated = "AAAA";
  write("damaged.ipynb", JSON.stringify({ ...notebook, cells: notebook.cells.slice(0, 1) }));
  lab = await openLab(folder, { settings: { "fleetlens:overview": { confidence: 0.999 } } });
});

afterAll(async () => {
  await lab?.stop();
  rmSync(folder, { recursive: true, force: true });
});

test("the launcher opens the demo, labelled synthetic, with its eight clusters", async () => {
  await lab.page.locator(".jp-LauncherCard", { hasText: "Anomaly Overview" }).click();
  const view = currentView();
  expect(await view.caption()).toMatch(/^Synthetic data aspen/);
  const clusters = await view.widget.getByLabel("Cluster").locator("option").allTextContents();
  expect(clusters).toHaveLength(8);
  await view.choose("Cluster", clusters[3]);
  await expect.poll(view.caption).toContain(clusters[3]);
});

test("Open With shows a CSV with the log beside it, and keeps its text as text", async () => {
  const { page } = lab;
  await page.locator(".jp-DirListing-item", { hasText: "stats.csv" }).click({ button: "right" });
  await page.locator(".lm-Menu-itemLabel", { hasText: "Open With" }).click();
  await page.locator(".lm-Menu-itemLabel", { hasText: "fleetlens Overview" }).click();
  const view = currentView();
  await expect.poll(view.caption).toMatch(/a\.b\[0\] · brutal anomalies at 99\.9% 1 of /);
  expect(await view.texts("row-label")).toEqual([MARKUP, "n2", "n10"]);

  await view.clickRow(MARKUP);
  await expect.poll(() => view.texts("change-label")).toEqual([MARKUP]);
  await page.mouse.move(...(await view.pointOn(MARKUP, 0.7)));
  expect(await view.tooltip()).toContain(MARKUP);
  expect(await view.widget.locator("img").count()).toBe(0);

  await view.choose("Confidence", "99%");
  await view.widget.getByRole("application").press("+");
  await expect.poll(view.caption).toMatch(/at 99% From 2024-01-/);
  const period = /From .* UTC:/.exec(await view.caption())![0];
  await page.getByLabel("Changelog").selectOption({ label: "none" });
  await expect.poll(() => view.count("change")).toBe(0);
  expect(await view.caption()).toContain(`at 99% ${period}`);
  expect(await view.caption()).toContain(`node ${MARKUP}`);
  const figure = view.widget.getByRole("img", { name: "brutal anomalies at 99%" });
  expect(await figure.count()).toBe(1);
});

test.each(["stats.xlsx", "stats.json", "stats.jsonl.gz"])("Open With reads %s", async (name) => {
  const offered = await lab.page.evaluate(
    (name) => window.jupyterapp.docRegistry.preferredWidgetFactories(name).map((one) => one.name),
    name,
  );
  expect(offered).toContain("fleetlens Overview");
  await openInOverview(name);
  await lab.page.locator(`.lm-mod-current[title*="${name}"]`).waitFor();
  await expect.poll(currentView().caption).toMatch(/a\.b\[0\] · brutal anomalies at 99\.9% 1 of /);
});

test("a bad file gives its line and cause", async () => {
  await openInOverview("broken.csv");
  const message = await lab.page.locator(".fl-tab:visible .fl-error").innerText();
  expect(message).toMatch(/broken\.csv, line 4.*someday/);
  expect(message).toContain(
    "the option skipBadRows. To give an option, read the file in a notebook.",
  );
});

test("the launcher and the palette have the course under that word", async () => {
  const { page } = lab;
  await lab.execute("launcher:create");
  await page.locator(".jp-LauncherCard:visible", { hasText: /^Course/ }).waitFor();
  await lab.execute("apputils:activate-command-palette");
  await page.locator(".jp-ModalCommandPalette input").fill("course");
  await page.locator(".lm-CommandPalette-item", { hasText: "How fleetlens decides" }).waitFor();
  await page.keyboard.press("Escape");
});

test("Settings gives the default confidence with all its digits", async () => {
  await lab.execute("settingeditor:open", { query: "fleetlens" });
  await lab.page.locator(".jp-PluginList-entry", { hasText: "fleetlens" }).click();
  const form = lab.page.locator(".jp-SettingsForm", { hasText: "Probability bands" });
  await form.locator(".jp-FormGroup-default").waitFor({ state: "attached" });
  expect(await form.innerText()).toContain("The default is 0.9999.");
  expect(await form.innerText()).not.toContain("Default: 1");
});

test("outputs saved in format 1 are drawn", async () => {
  await lab.openNotebook("saved.ipynb", { kernel: false });
  const cells = lab.page.locator(".jp-NotebookPanel:visible .jp-Cell");
  for (const [index, words] of ["measurements are abnormal", "node b", "latest run"].entries()) {
    await lab.scrollToCell(index);
    await expect
      .poll(() => cells.nth(index).locator(".fl-stage svg").textContent())
      .toContain(words);
  }
});

test("a damaged output says so", async () => {
  await lab.openNotebook("damaged.ipynb", { kernel: false });
  const message = await lab.page.locator(".jp-NotebookPanel:visible .fl-error").innerText();
  expect(message).toContain("This output is damaged");
  expect(lab.pageErrors).toEqual([]);
});

test("templates are copied to the current folder with what they link to, and replace nothing", async () => {
  const mine = path.join(folder, "mine");
  mkdirSync(mine);
  write("mine/anomalies.ipynb", "my own");
  const opened = (name: string) =>
    lab.page.locator(`.lm-mod-current[title*="Path: ${lab.pathOf("mine")}/${name}"]`).waitFor();
  const clickCard = async (title: RegExp) => {
    // With its last tab gone, JupyterLab shows the launcher of the current folder.
    await lab.page.evaluate(() => {
      for (const tab of [...window.jupyterapp.shell.widgets("main")]) tab.dispose();
    });
    await lab.page.locator(".jp-LauncherCard:visible").and(lab.page.getByTitle(title)).click();
  };
  await lab.execute("filebrowser:go-to-path", { path: `/${lab.pathOf("mine")}` });

  await clickCard(/anomalies/);
  await opened("anomalies-2.ipynb");
  expect(readFileSync(path.join(mine, "anomalies.ipynb"), "utf8")).toBe("my own");
  expect(notebooksIn(mine)).toContain("explore.ipynb");

  await clickCard(/learn/);
  await opened("learn/");
  const lessons = (root: string) => notebooksIn(path.join(root, "learn")).sort();
  expect(lessons(mine)).toEqual(lessons(notebooksFolder));
  await lab.page.locator('.jp-Notebook:visible a[href*="1-too-hot"]').first().click();
  await opened("learn/1-too-hot.ipynb");

  // As the palette does it, from inside the course: the unedited copy is opened.
  const before = notebooksIn(mine);
  await lab.execute("filebrowser:go-to-path", { path: `/${lab.pathOf("mine/learn")}` });
  await lab.execute("fleetlens:new-from-template", { template: "learn/1-too-hot.ipynb" });
  expect(notebooksIn(mine)).toEqual(before);
});

// Last, since JupyterLab goes on opening the path in its address for a while after a reload.
test("the tab comes back after a reload", async () => {
  await openInOverview("stats.csv");
  const current = `"current":"fleetlens-overview:${lab.pathOf("stats.csv")}"`;
  await expect.poll(lab.workspace).toContain(current);
  await lab.reload();
  expect(await currentView().caption()).toContain("a.b[0]");
});
