import { readFileSync, rmSync } from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import {
  exportMapping,
  fatTree,
  linkLoads,
  mapping,
  optimiseMapping,
  pattern,
  torus,
  whatIf,
} from "../../kernel-lib/src";
import { MIME_TYPE } from "../../kernel-lib/src/views/shared/view";
import { openStudy } from "../../kernel-lib/src/views/tuning/study-codec";
import { barePage } from "../support/bare-page";
import { contentOf } from "../support/browser";
import { writeNotebook } from "../support/jupyter";
import { openLab, type Lab } from "../support/lab";
import { liveActions } from "../support/live";
import { loopbackKernel } from "../support/loopback-kernel";
import { scratchFolder } from "../support/notebooks";
import { screenshotForDocs } from "../support/overview";
import { tuningIn } from "../support/tuning";

const folder = scratchFolder();
let lab: Lab;
beforeAll(async () => {
  lab = await openLab(folder, { viewport: { width: 1400, height: 1500 } });
});
afterAll(async () => {
  await lab?.stop();
  rmSync(folder, { recursive: true, force: true });
});

const machine = torus([4, 4, 4]);
const halo = pattern("halo", { grid: [4, 4, 4] });

async function open(given: Parameters<typeof whatIf>, pageOptions = {}) {
  const { outputs } = loopbackKernel();
  await whatIf(...given);
  const bare = await barePage(lab.browser, pageOptions);
  return { ...bare, panel: tuningIn(await bare.mount({ payload: outputs[0].data[MIME_TYPE] })) };
}

describe("with no kernel", () => {
  test("each change is a trial, which a row shows again", async () => {
    const { page, panel, errors } = await open([machine, halo]);
    const baseline = await panel.picture();
    expect(await panel.rows()).toEqual(["1 halo 4×4×4 default xyz 1 1 1 384 baseline"]);
    expect(await panel.caption()).toContain("not a prediction of run time");

    await panel.choose("Mapping", "random");
    expect(await panel.picture()).not.toBe(baseline);
    await panel.choose("Routing", "shortest");
    await panel.choose("Mapping", "default");
    await panel.control("Ranks per node").fill("4");
    await panel.control("Ranks per node").blur();
    await panel.choose("Traffic", "ring");
    const rows = await panel.rows();
    expect(rows[1]).toMatch(/^2 halo 4×4×4 random xyz 1 \d+ \+\d+% /);
    expect(rows[3]).toBe("4 halo 4×4×4 default shortest 1 1 ±0% 1 ±0% 384 ±0%");
    expect(rows[5]).toMatch(/^6 ring default shortest 4 .* baseline$/);
    expect(await panel.widget.innerText()).toContain("will not keep 5 trials");

    await panel.press("Show trial 1");
    expect(await panel.picture()).toBe(baseline);
    await panel.choose("Mapping", "random");
    expect(await panel.rows()).toEqual(rows);

    await panel.control("Ranks per node").fill("0");
    await panel.control("Ranks per node").blur();
    expect(await panel.widget.locator(".fl-error").innerText()).toContain("ranksPerNode");
    expect(await panel.control("Ranks per node").inputValue()).toBe("1");

    const formats = {
      hostlist: "Host list",
      rankfile: "Rankfile",
      bluegene: "Map file",
    };
    for (const [format, label] of Object.entries(formats)) {
      await panel.choose("Export", label);
      const [file] = await Promise.all([page.waitForEvent("download"), panel.press("Download")]);
      const expected = exportMapping(machine, mapping(machine, halo, "random"), format);
      expect(String(await contentOf(file))).toBe(expected);
    }
    expect(errors).toEqual([]);
    await page.close();
  });

  test("two trials share a range and a camera, or show their difference", async () => {
    const { page, panel, errors } = await open([
      machine,
      halo,
      { mappings: ["default", "random", "zyx"] },
    ]);
    const busiest = (await panel.rows())[1].split(" ")[6];
    await panel.compare(1, 2);
    const sides = await panel.compared();
    expect(sides.pictures[0]).not.toBe(sides.pictures[1]);
    expect(sides.legend).toContain(`Links 0 ${busiest} messages`);
    await panel.choose("Compare", "Difference");
    const difference = await panel.compared();
    expect(difference.pictures).toHaveLength(1);
    expect(difference.legend).toContain(`Links −${busiest - 1} ${busiest - 1} messages`);

    // These two load every link alike, so only their cameras could tell them apart.
    await panel.choose("Compare", "Side by side");
    await panel.compare(3, 1);
    const before = await panel.compared();
    await panel.comparison.locator("canvas").last().press("ArrowLeft");
    const { pictures } = await panel.compared();
    expect(pictures[0]).not.toBe(before.pictures[0]);
    expect(pictures[0]).toBe(pictures[1]);
    expect(errors).toEqual([]);
    await page.close();
  });

  test("a cancelled search keeps its best so far", async () => {
    const large = pattern("random", { ranks: 1728 });
    const { page, panel } = await open([torus([12, 12, 12]), large], { webGl: false });
    await panel.press("Optimise");
    await panel.widget.locator(".fl-progress", { hasText: "−" }).waitFor();
    expect(await panel.control("Mapping").isDisabled()).toBe(true);
    await panel.press("Cancel");
    await expect
      .poll(async () => (await panel.rows())[1])
      .toMatch(/optimised for hop-bytes .* −[\d.]+%$/);
    expect(await panel.control("Mapping").isDisabled()).toBe(false);
    await page.close();
  });

  test("a fat tree is offered only what suits it", async () => {
    const { page, panel } = await open([fatTree({ leaves: 2, spines: 2, hostsPerLeaf: 4 })]);
    expect(await panel.control("Routing").innerText()).toBe("shortest");
    expect(await panel.control("Export").innerText()).not.toContain("Map file");
    await page.close();
  });
});

describe("in JupyterLab", () => {
  const file = path.join(folder, "what-if.ipynb");
  const inNotebook = () => tuningIn(lab.page.locator(".jp-NotebookPanel:visible .fl-network"));
  const savedData = async () => {
    await lab.save();
    return JSON.parse(readFileSync(file, "utf8")).cells[0].outputs[0].data;
  };
  const savedText = async () => (await savedData())["text/plain"].join("");
  const savedMappings = async () =>
    openStudy((await savedData())[MIME_TYPE]).trials.map(({ mapping }) => mapping.name);

  test("trials reach the kernel and the saved notebook, and a double click optimises", async () => {
    writeNotebook(file, [
      `import { pattern, torus, whatIf } from "fleetlens";
const panel = await whatIf(torus([6, 6, 6]), pattern("halo", { grid: [18, 12] }));`,
      `console.log(panel.trials().map(({ mapping }) => mapping.name).join());`,
    ]);
    await lab.openNotebook("what-if.ipynb");
    await lab.runAllCells();
    const panel = inNotebook();
    await panel.picture();
    const original = await panel.widget.elementHandle();
    await panel.choose("Mapping", "hilbert");
    await panel.widget.getByRole("button", { name: "Optimise" }).dblclick();
    await expect.poll(savedText, { interval: 500 }).toContain("optimised for hop-bytes");
    expect(await original.evaluate((node) => node.isConnected)).toBe(true);
    const { trials, plan } = openStudy((await savedData())[MIME_TYPE]);
    const options = { start: trials[1].mapping, seed: 1 };
    const whole = await optimiseMapping(plan.topology, plan.traffic!, options);
    // A search that the second click cancelled would have gained little. Engines differ in rounding.
    const { hopBytes } = linkLoads(plan.topology, plan.traffic!, { mapping: whole });
    expect(trials[2].hopBytes).toBeLessThan(hopBytes * 1.15);

    await panel.compare(1, 3);
    await panel.compared();
    await screenshotForDocs(panel.widget, "tuning");

    await liveActions(lab).onCell(1, "run-cell");
    await lab.page.getByText("default,hilbert,optimised for hop-bytes").waitFor();
  });

  test("a new theme redraws the still views, with nothing pressed", async () => {
    await lab.scrollToCell(0);
    const corners = () =>
      inNotebook()
        .widget.locator("canvas.fl-viewport:visible")
        .evaluateAll((canvases: HTMLCanvasElement[]) =>
          canvases.map((canvas) => canvas.getContext("2d")!.getImageData(1, 1, 1, 1).data[0]),
        );
    await lab.setTheme("dark");
    await expect.poll(corners).toEqual([0x11, 0x11, 0x11]);
    await lab.setTheme("light");
    await expect.poll(corners).toEqual([0xff, 0xff, 0xff]);
  });

  test("an optimised mapping is not shown with other ranks per node", async () => {
    const panel = inNotebook();
    await lab.scrollToCell(0);
    await lab.save();
    await panel.control("Ranks per node").fill("2");
    await panel.control("Ranks per node").blur();
    await expect.poll(async () => (await panel.rows())[3]).toMatch(/^4 halo 18×12 default xyz 2 /);
    await panel.widget.getByText("was made for 1 rank per node").waitFor();
  });

  test("after a reload, a save has the trials that are on screen", async () => {
    await expect.poll(() => liveActions(lab).evaluate("panel.trials().length")).toBe(4);
    await expect.poll(lab.workspace).toContain("what-if.ipynb");
    await lab.reload();
    await lab.openNotebook("what-if.ipynb");
    const panel = inNotebook();
    await expect.poll(panel.rows).toHaveLength(4);
    expect(await savedMappings()).toHaveLength(4);
    await expect.poll(savedText, { interval: 500 }).toContain("Trial 4");
    await panel.choose("Mapping", "zyx");
    await expect.poll(panel.rows).toHaveLength(5);
    expect((await savedMappings()).at(4)).toBe("zyx");
  });

  test("at 900 px every figure of the table is in sight, and those of the trial are by its controls", async () => {
    const { page } = lab;
    const { widget } = inNotebook();
    await page.setViewportSize({ width: 900, height: 900 });
    const overflow = () =>
      widget.locator(".fl-trials").evaluate((node) => node.scrollWidth - node.clientWidth);
    await expect.poll(async () => (await widget.boundingBox())!.width).toBeLessThan(900);
    await expect.poll(overflow).toBe(0);
    const figures = widget.getByLabel("Figures of the trial");
    const mapping = inNotebook().control("Mapping");
    await mapping.scrollIntoViewIfNeeded();
    const [above, below] = [await figures.boundingBox(), await mapping.boundingBox()];
    expect(below!.y - above!.y).toBeLessThan(120);
    const shown = (await figures.innerText()).match(/[−+±]?\d[\d.,]*%?/g)!.join(" ");
    expect((await inNotebook().rows())[4]).toContain(shown);
    await page.setViewportSize({ width: 1400, height: 1500 });
  });

  test("a panel says that its kernel is gone, and the notebook still keeps its trials", async () => {
    const panel = inNotebook();
    await lab.execute("notebook:shutdown-kernel");
    await panel.widget.getByText(/kernel has ended.*run (its|the) cell/i).waitFor();
    await panel.choose("Mapping", "random");
    await expect.poll(panel.rows).toHaveLength(6);
    const rows = await panel.rows();
    await lab.save();
    await lab.execute("application:close-all");
    await lab.openNotebook("what-if.ipynb", { kernel: false });
    await expect.poll(panel.rows).toEqual(rows);
    // Were it unsaved, it would not have closed, and the question would keep the next from running.
    expect(await lab.page.locator(".jp-Dialog").allInnerTexts()).toEqual([]);
  });

  test("the page answers during a heavy trial, which the next choice replaces", async () => {
    writeNotebook(path.join(folder, "heavy.ipynb"), [
      `import { pattern, torus, whatIf } from "fleetlens";
await whatIf(torus([24, 24, 24]), pattern("all-to-all", { ranks: 24 ** 3 }));`,
    ]);
    // The notebook above has no kernel. Were it still the current one, running would ask for one.
    await lab.stop();
    lab = await openLab(folder, { viewport: { width: 1400, height: 1500 } });
    await lab.openNotebook("heavy.ipynb");
    await lab.runAllCells();
    const panel = inNotebook();
    await panel.choose("Routing", "shortest");
    await panel.widget.getByLabel("Trial progress").waitFor();
    expect(await panel.rows()).toHaveLength(1);
    await panel.choose("Routing", "zyx");
    await panel.widget.getByLabel("Trial progress").waitFor({ state: "hidden" });
    expect(await panel.rows()).toEqual(
      ["xyz", "zyx"].map((routing) => expect.stringContaining(routing)),
    );
    expect(lab.pageErrors).toEqual([]);
  });
});
