import { readFileSync, rmSync } from "node:fs";
import path from "node:path";
import type { NotebookPanel } from "@jupyterlab/notebook";
import { afterAll, beforeAll, expect, test } from "vitest";
import type { NetworkPayload } from "../../kernel-lib/src/views/network/kind";
import { commTarget } from "../../kernel-lib/src/views/shared/channel";
import { MIME_TYPE } from "../../kernel-lib/src/views/shared/view";
import { snippets } from "../support/docs";
import { writeNotebook } from "../support/jupyter";
import { openLab, type Lab } from "../support/lab";
import { liveActions } from "../support/live";
import { networkIn } from "../support/network";
import { scratchFolder } from "../support/notebooks";

const folder = scratchFolder();
let lab: Lab;
let live: ReturnType<typeof liveActions>;
let endpoint: string;

const JOB = `import { torus, watch } from "fleetlens";
const calls: string[] = [];
let hot = 100;
const read = async () => {
  const nodes = Array.from({ length: 9 }, (_, node) => (node === 4 ? hot : 20) + Math.random() / 10);
  return { counters: { sent: { unit: "MB/s", nodes } } };
};
const job = await watch(torus([3, 3]), { name: "a probe", read }, {
  intervalSeconds: 0.1, settleSeconds: 0.2, measureSeconds: 2.5, range: { nodes: [0, 100] },
  knobs: {
    order: { choices: ["shuffled", "ring"] },
    threads: { min: 1, max: 8, step: 1, value: 4 },
    broken: { value: false },
  },
  apply: async ({ order, threads, broken }) => {
    calls.push(order.toUpperCase() + threads.toFixed());
    if (broken) throw new Error("<b>No</b> answer from http://me:secret@job/set?token=secret");
    hot = order === "ring" ? 50 : 100;
  },
});`;

const widget = () => lab.page.locator(".jp-NotebookPanel:visible .fl-network");
const knob = (name: string) => widget().locator(".fl-knobs").getByLabel(name, { exact: true });
const apply = () => widget().getByRole("button", { name: "Apply" });
const rows = () =>
  widget().getByLabel("Trials", { exact: true }).locator("tbody tr").allInnerTexts();
const captions = () => widget().locator(".fl-pane:visible figcaption").allInnerTexts();
const calls = () => live.evaluate("calls");

/** The colour at the centre of the live view, where a chosen node is. */
const centreColour = () =>
  widget()
    .locator(".fl-body .fl-viewport")
    .evaluate((canvas: HTMLCanvasElement) => {
      const { data } = canvas
        .getContext("2d")!
        .getImageData(canvas.width >> 1, canvas.height >> 1, 1, 1);
      return [...data.slice(0, 3)];
    });

beforeAll(async () => {
  writeNotebook(path.join(folder, "knobs.ipynb"), [JOB]);
  writeNotebook(
    path.join(folder, "manual.ipynb"),
    snippets("docs/guides/tune-a-running-job.md", "ts"),
  );
  lab = await openLab(folder, { viewport: { width: 1300, height: 1900 } });
  live = liveActions(lab);
  await lab.openNotebook("knobs.ipynb");
  const [[output]] = await lab.runAllCells();
  endpoint = (output.data![MIME_TYPE] as NetworkPayload).stream!.id;
});

afterAll(async () => {
  await lab?.stop();
  rmSync(folder, { recursive: true });
});

test("a knob runs apply in the kernel, and its trial appears with new colours", async () => {
  const view = networkIn(widget().locator(".fl-body"));
  await widget().getByLabel("Flat", { exact: true }).first().check();
  await view.hottest("nodes").first().click();
  await expect.poll(() => live.evaluate("job.frames().length")).toBeGreaterThan(25);
  await expect.poll(() => widget().getAttribute("data-flying")).toBe("false");
  const before = await centreColour();

  await lab.save();
  await knob("order").selectOption("ring");
  await knob("threads").fill("6");
  expect(await calls()).toEqual([]);
  await apply().dblclick({ delay: 50 });
  await expect.poll(rows).toEqual([expect.stringMatching(/ring\s+6\s+off.*−(50|49\.9)% · lower/s)]);
  expect(await calls()).toEqual(["RING6"]);
  const after = await centreColour();
  expect(Math.hypot(...after.map((part, index) => part - before[index]))).toBeGreaterThan(50);
  await expect
    .poll(captions)
    .toEqual([expect.stringMatching(/^Before trial 1/), expect.stringMatching(/^After trial 1/)]);
  expect(
    await widget()
      .locator(".fl-ticks")
      .getByLabel("Trial 1: order shuffled → ring, threads 4 → 6")
      .count(),
  ).toBe(1);
});

test("a failed apply shows its error as text, and leaves the last good setting", async () => {
  await knob("order").selectOption("shuffled");
  await knob("broken").check();
  await apply().click();
  expect(await widget().locator(".fl-error").innerText()).toBe(
    "apply failed: <b>No</b> answer from http://job/set",
  );
  expect([await knob("order").inputValue(), await knob("broken").isChecked()]).toEqual([
    "ring",
    false,
  ]);
  expect(await live.evaluate("job.settings()")).toEqual({
    order: "ring",
    threads: 6,
    broken: false,
  });
});

test("the kernel refuses a value that no control would send", async () => {
  const answer = await lab.page.evaluate((target) => {
    const { sessionContext } = window.jupyterapp.shell.currentWidget as NotebookPanel;
    const comm = sessionContext.session!.kernel!.createComm(target);
    return new Promise((resolve) => {
      comm.onMsg = ({ content }) => {
        if (content.data.id === 1) resolve(content.data);
      };
      comm.open();
      comm.send({ type: "request", id: 1, method: "set", params: { threads: 99 } });
    });
  }, commTarget(endpoint));
  expect(answer).toMatchObject({
    type: "error",
    message: expect.stringMatching(/from 1 to 8.*not 99/),
  });
  expect(await calls()).toHaveLength(2);
});

async function savedKnobs() {
  await lab.save();
  const { cells } = JSON.parse(readFileSync(path.join(folder, "knobs.ipynb"), "utf8"));
  const { knobs }: NetworkPayload = cells[0].outputs[0].data[MIME_TYPE];
  return knobs!;
}
const savedStates = async () => (await savedKnobs()).state.trials.map(({ state }) => state);

test("a reload applies nothing, a held Enter once, a save has the trials on screen, and any two can be compared", async () => {
  await expect.poll(lab.workspace).toContain("knobs.ipynb");
  await lab.reload();
  await expect.poll(() => apply().isEnabled()).toBe(true);
  expect(await knob("order").inputValue()).toBe("ring");
  await lab.openNotebook("knobs.ipynb");
  expect(await savedStates()).toEqual(["measured", "failed"]);
  expect(await calls()).toHaveLength(2);

  await knob("order").selectOption("shuffled");
  // A second `down` is a key's repeat, and comes once the knobs are free again.
  await knob("threads").focus();
  await lab.page.keyboard.down("Enter");
  await expect.poll(rows).toHaveLength(3);
  await widget().locator(".fl-knobs input:enabled:focus").waitFor();
  await lab.page.keyboard.down("Enter");
  await lab.page.keyboard.up("Enter");
  expect(await savedStates()).toHaveLength(3);
  await expect.poll(async () => (await rows())[2]).toMatch(/higher/);
  expect(await savedStates()).toEqual(["measured", "failed", "measured"]);
  expect(await calls()).toEqual(["RING6", "SHUFFLED6", "SHUFFLED6"]);
  for (const trial of [1, 3]) await widget().getByLabel(`Compare trial ${trial}`).check();
  await expect
    .poll(captions)
    .toEqual([expect.stringMatching(/^After trial 1/), expect.stringMatching(/^After trial 3/)]);
});

test("with no kernel the knobs are disabled, and the saved trials show", async () => {
  const savedMeans = async () => (await savedKnobs()).means.map(({ trial }) => trial);
  await expect.poll(savedMeans, { interval: 500 }).toEqual([1, 3]);
  await lab.shutDownKernels();
  await expect.poll(() => apply().isDisabled()).toBe(true);
  expect(await widget().locator(".fl-knobs").innerText()).toMatch(/has ended.*run (its|the) cell/i);
  await lab.save();
  await lab.execute("application:close-all");
  await lab.openNotebook("knobs.ipynb", { kernel: false });
  await expect
    .poll(rows)
    .toEqual([/lower/, /failed/, /higher/].map((text) => expect.stringMatching(text)));
  await expect.poll(captions).toHaveLength(2);
  expect(await apply().isDisabled()).toBe(true);
  expect(await widget().locator(".fl-knobs").innerText()).toContain("need their kernel");
});

test("an apply that returns when it is aborted has not taken its value", async () => {
  writeNotebook(path.join(folder, "abort.ipynb"), [
    `import { torus, watch } from "fleetlens";
const job = await watch(torus([3, 3]), undefined, {
  knobs: { order: { choices: ["shuffled", "ring"] } },
  applyTimeoutSeconds: 0.2,
  apply: (_, signal) => new Promise((resolve) => signal.addEventListener("abort", resolve)),
});`,
  ]);
  await lab.openNotebook("abort.ipynb");
  await lab.runAllCells();
  await knob("order").selectOption("ring");
  await apply().click();
  await widget().getByText("the last good settings").waitFor();
  expect(await knob("order").inputValue()).toBe("shuffled");
  expect(await widget().locator(".fl-error").innerText()).toContain("all, some or none");
});

test("after a restart, the knobs and their stream say what to do before anything is pressed", async () => {
  await lab.page.evaluate(() =>
    (window.jupyterapp.shell.currentWidget as NotebookPanel).sessionContext.restartKernel(),
  );
  const advice = /kernel.*Run (its|the) cell/;
  expect(await widget().locator(".fl-kernel-notice").innerText()).toMatch(advice);
  expect(await apply().isDisabled()).toBe(true);
  await expect.poll(networkIn(widget()).status).toMatch(advice);
});

test("the manual's example runs", async () => {
  await lab.openNotebook("manual.ipynb");
  await lab.runAllCells();
  await expect.poll(() => apply().isEnabled()).toBe(true);
  expect(lab.pageErrors).toEqual([]);
});
