import { readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import type { Locator } from "playwright-core";
import { afterAll, beforeAll, expect, test } from "vitest";
import { lesson } from "../../kernel-lib/src";
import { MIME_TYPE } from "../../kernel-lib/src/views/shared/view";
import { writeNotebook } from "../support/jupyter";
import { openLab, type Lab } from "../support/lab";
import { scratchFolder } from "../support/notebooks";
import { savedPayloads } from "../support/saved-payloads";

const VIEWS = {
  lesson: lesson("too-hot").payload,
  ...Object.fromEntries(
    ["overview", "network", "what-if", "table", "triage"].map((name) => [
      name,
      savedPayloads[name],
    ]),
  ),
};
const NAMES = Object.keys(VIEWS);
/** Each of these is a command in a notebook. Enter and space are last, as they may close a part. */
const KEYS = [
  ..."x d d m a z".split(" "),
  ..."ArrowLeft ArrowDown Shift+Home Control+a Control+z Control+Backspace".split(" "),
  ..."Escape Space Enter".split(" "),
];

const folder = scratchFolder();
const file = path.join(folder, "keys.ipynb");
let lab: Lab;

const cellOf = (name: string) =>
  lab.page.locator(".jp-Cell", { has: lab.page.getByText(`"the ${name}"`) });

async function viewOf(name: string): Promise<Locator> {
  await lab.scrollToCell(NAMES.indexOf(name));
  const view = cellOf(name).locator(".fl-widget").first();
  await view.waitFor();
  return view;
}

/** Presses Ctrl+S, and gives JupyterLab's commands since the last call, up to that one. */
async function commandsUntilSave(): Promise<string[]> {
  await lab.page.keyboard.press("Control+s");
  await expect.poll(() => lab.page.evaluate("commandsRun")).toContain("docmanager:save");
  return (await lab.page.evaluate<string[]>("commandsRun.splice(0)")).slice(0, -1);
}

beforeAll(async () => {
  const sources = NAMES.map((name) => `"the ${name}"`);
  const notebook = JSON.parse(readFileSync(writeNotebook(file, sources), "utf8"));
  Object.values(VIEWS).forEach((payload, index) => {
    const data = { [MIME_TYPE]: payload };
    notebook.cells[index].outputs = [{ output_type: "display_data", data, metadata: {} }];
  });
  writeFileSync(file, JSON.stringify(notebook));
  lab = await openLab(folder);
  await lab.openNotebook("keys.ipynb");
  await lab.page.evaluate(`window.commandsRun = [];
    jupyterapp.commands.commandExecuted.connect((_, { id, args }) => {
      if (args._luminoEvent?.type === "keybinding") commandsRun.push(id);
    })`);
});

afterAll(async () => {
  await lab?.stop();
  rmSync(folder, { recursive: true, force: true });
});

test("a slider, a figure and a field act on their keys", async () => {
  const { keyboard } = lab.page;
  const slider = (await viewOf("lesson")).getByRole("slider").first();
  await slider.click();
  const [value, step] = await slider.evaluate((one: HTMLInputElement) => [+one.value, +one.step]);
  await keyboard.press("ArrowLeft");
  await keyboard.press("ArrowLeft");
  expect(Number(await slider.inputValue())).toBeCloseTo(value - 2 * step);

  const overview = await viewOf("overview");
  await overview.locator(".fl-stage svg").waitFor();
  await overview.getByRole("application").press("End");
  expect(await overview.locator(".fl-spoken").first().textContent()).not.toBe("");

  const nodes = overview.getByLabel("Nodes");
  await nodes.clear();
  await nodes.pressSequentially("dahu-[13-16]");
  expect(await nodes.evaluate((box) => box.scrollWidth <= box.clientWidth)).toBe(true);
  for (const key of "axvvzav") await keyboard.press(`Control+${key}`);
  expect(await nodes.inputValue()).toBe("dahu-[13-16]");
  await keyboard.press("Escape");
  expect(await nodes.inputValue()).toBe("");
  expect(await commandsUntilSave()).toEqual([]);
});

test("Enter commits a number field", async () => {
  const view = await viewOf("what-if");
  const trials = view.getByLabel("Trials", { exact: true }).locator("tbody tr");
  const field = view.getByLabel("Ranks per node");
  await trials.first().waitFor();
  const before = await trials.count();
  await field.fill(String(Number(await field.inputValue()) + 3));
  await field.press("Enter");
  await expect.poll(() => trials.count()).toBe(before + 1);
});

test.each(NAMES)("%s: no key on any type of control is a command, but Ctrl+S", async (name) => {
  const view = await viewOf(name);
  const controls = view.locator(":is(input, select, button, summary, [tabindex]):visible");
  await controls.first().waitFor();
  const tried: string[] = [];
  const focusNewType = () =>
    controls.evaluateAll((all: HTMLInputElement[], tried) => {
      const typeOf = (control) => `${control.tagName} ${control.type} ${control.role}`;
      const next = all.find((one) => !one.matches(":disabled") && !tried.includes(typeOf(one)));
      next?.focus();
      return next && typeOf(next);
    }, tried);
  for (let type = await focusNewType(); type; type = await focusNewType()) {
    tried.push(type);
    expect(await commandsUntilSave(), type).toEqual([]);
    for (const key of KEYS) await lab.page.keyboard.press(key);
    // A list that Space has dropped down takes all keys.
    if (type.startsWith("SELECT")) await lab.page.keyboard.press("Escape");
  }
  expect(await commandsUntilSave()).toEqual([]);
  expect(tried).not.toEqual([]);
});

test("the palette opens, and the cell runs, from a field, a figure and a slider", async () => {
  const { page } = lab;
  const nodes = (await viewOf("overview")).getByLabel("Nodes");
  await nodes.press("Control+Shift+c");
  await page.locator(".jp-ModalCommandPalette input:focus").press("Escape");

  const ran = (name: string) => cellOf(name).locator(".jp-OutputArea", { hasText: `the ${name}` });
  await nodes.press("Control+Enter");
  await ran("overview").waitFor();
  await (await viewOf("network")).locator(".fl-viewport").press("Shift+Enter");
  await ran("network").waitFor();
  await (await viewOf("lesson")).getByRole("slider").first().press("Control+Enter");
  await ran("lesson").waitFor();
  expect(lab.pageErrors).toEqual([]);
});
