import { readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { detect, readHistory, type DetectOptions, type History } from "../../kernel-lib/src";
import { inksOf, LIGHT_THEME } from "../../kernel-lib/src/views/shared/theme";
import type { CellOutput } from "../support/jupyter";
import { openLab, type Lab } from "../support/lab";
import { cellIndex, copyNotebook, dahuParameters, scratchFolder } from "../support/notebooks";
import { overviewIn, screenshotForDocs } from "../support/overview";
import { dahu, hasShared } from "../support/shared";

describe.skipIf(!hasShared)("the anomaly notebook on dahu, in JupyterLab", () => {
  let folder: string;
  let file: string;
  let lab: Lab;
  let outputs: CellOutput[][];
  let history: History;
  let view: ReturnType<typeof overviewIn>;

  const openBrutal = async () => {
    await lab.scrollToCell(cellIndex(file, "brutal"));
    const cell = lab.page.locator(".jp-Cell:visible", { hasText: "show(overview(brutal));" });
    view = overviewIn(cell.locator(".fl-fleet"));
    await view.drawn();
  };
  const kernelSays = (options: Partial<DetectOptions> = {}) => {
    const { abnormal, scored } = detect(history, {
      metric: "mean_temperature",
      ...options,
    }).summary();
    return `${abnormal.toLocaleString("en")} of ${scored.toLocaleString("en")} scored`;
  };

  beforeAll(async () => {
    history = await readHistory(dahu.measurements, {
      changelog: dahu.changelog,
      outliers: dahu.outliers,
    });
    folder = scratchFolder();
    file = copyNotebook("anomalies.ipynb", path.join(folder, "anomalies.ipynb"), dahuParameters);
    lab = await openLab(folder, { viewport: { width: 1400, height: 1400 } });
    await lab.openNotebook("anomalies.ipynb");
    outputs = await lab.runAllCells();
    await lab.save();
    await openBrutal();
  });

  afterAll(async () => {
    await lab?.stop();
    rmSync(folder, { recursive: true, force: true });
  });

  test("computes the worked example, and saves in under 5 MB", () => {
    const printed = outputs[cellIndex(file, "example")].flatMap(({ text }) => text ?? []).join("");
    expect(printed).toBe(
      "α = 3.89\nregion = [52.3, 77.1] °C\nlikelihood = 0.049\nscore = +3.02: normal\n",
    );
    expect(statSync(file).size).toBeLessThan(5_000_000);
  });

  test("draws a row per CPU, mostly quiet, with high and low cells", async () => {
    const nodes = Array.from({ length: 32 }, (_, index) => index + 1);
    expect(await view.texts("row-label")).toEqual(nodes.flatMap((n) => [`${n}:0`, `${n}:1`]));
    expect(await view.caption()).toContain(kernelSays());
    const colours = await view.colours();
    const { quiet, high, low, hatch } = inksOf(LIGHT_THEME);
    for (const ink of [high, low, hatch]) expect(colours.get(ink)).toBeGreaterThan(200);
    expect(colours.get(quiet)).toBeGreaterThan(20 * colours.get(high)!);
  });

  test("shows the evolution of node 26 when its row is clicked", async () => {
    await view.clickRow("26:0");
    await expect.poll(view.caption).toContain("dahu · node 26 ·");
    expect(await view.texts("panel-title")).toEqual([
      "CPU 0 · mean_temperature (°C)",
      "CPU 1 · mean_temperature (°C)",
    ]);
    expect(await view.texts("change-label")).toContain("power drain");
    const result = detect(history, { metric: "mean_temperature" });
    for (const verdict of ["normal", "high", "low"] as const) {
      const { length } = result.rows({ node: 26, verdict });
      expect(length).toBeGreaterThan(0);
      expect(await view.count(`point-${verdict}`)).toBe(length);
    }
    expect(await view.count("point-outlier")).toBe(result.rows({ node: 26, outlier: true }).length);
    expect(await view.count("region")).toBe(2);
  });

  test("gives a cell's figures in its tooltip", async () => {
    await lab.page.mouse.move(...(await view.pointOn("12:1", 0.66)));
    const tooltip = await view.tooltip();
    const row = detect(history, { metric: "mean_temperature" })
      .rows({ node: 12, cpu: 1 })
      .find(({ jobid }) => tooltip.includes(`job ${jobid}`))!;
    const rounded = (value: number | null, digits = 4) => Number(value!.toPrecision(digits));
    expect(tooltip).toContain("node 12, CPU 1");
    expect(tooltip).toContain(`${rounded(row.value)} °C`);
    expect(tooltip).toContain(`region ${rounded(row.lower)} to ${rounded(row.upper)} °C`);
    expect(tooltip).toContain(`n = ${row.n} likelihood ${rounded(row.likelihood, 2)}`);
  });

  test("explains the cell that is clicked", async () => {
    await lab.page.mouse.click(...(await view.pointOn("26:0", 0.2)));
    const summary = view.widget.locator(".fl-explainer summary");
    await summary.click();
    const steps = () => view.widget.locator(".fl-explainer").innerText();
    await expect.poll(steps).toMatch(/node 26, CPU 0 · 2020-02.*reference.*region.*normal/is);
    await summary.click();
  });

  test("zooms heatmap and evolution together with a drag", async () => {
    const points = await view.count("point-normal");
    const [from, to] = [await view.pointOn("20:0", 0.25), await view.pointOn("20:0", 0.4)];
    await lab.page.mouse.move(...from);
    await lab.page.mouse.down();
    await lab.page.mouse.move(...to, { steps: 3 });
    await lab.page.mouse.up();
    await expect.poll(() => view.count("point-normal")).toBeLessThan(points / 4);
    const axes = await view.widget.locator(".role-axis-label").allTextContents();
    expect(axes[0]).toMatch(/Apr 2020/);
    expect(axes[0].match(/[A-Z][a-z]{2}/g)).toSatisfy((months: string[]) =>
      months.every((month) => ["Mar", "Apr", "May", "Jun"].includes(month)),
    );
    expect(axes.at(-1)).toBe(axes[0]);
    await view.widget.getByRole("button", { name: "Reset zoom" }).click();
    await expect.poll(() => view.count("point-normal")).toBe(points);
  });

  test("saves PNG, SVG and CSV", async () => {
    const png = await view.save("PNG");
    expect(png.name).toBe("dahu-mean_temperature-brutal.png");
    expect(png.content.subarray(1, 4).toString()).toBe("PNG");
    expect(png.content.length).toBeGreaterThan(50_000);
    expect(String((await view.save("SVG")).content)).toMatch(/^<svg.*data:image\/png.*node 26/s);
    const lines = String((await view.save("CSV")).content)
      .trim()
      .split("\n");
    expect(lines[0]).toMatch(/^cluster,node,cpu,jobid,time,outlier,value,n,mean,sd,lower,upper/);
    expect(lines).toHaveLength(history.length + 1);
  });

  test("follows the theme and the width", async () => {
    await view.choose("Show", "Long-term (5 jobs)");
    await expect.poll(view.caption).toContain("long-term");
    await lab.scrollToCell(cellIndex(file, "brutal"));
    await screenshotForDocs(view.widget, "overview-light");
    await lab.setTheme("dark");
    const { high } = inksOf({ ...LIGHT_THEME, dark: true });
    await expect.poll(async () => (await view.colours()).get(high)).toBeGreaterThan(200);
    await screenshotForDocs(view.widget, "overview-dark");

    const width = async () => (await view.widget.locator("svg").boundingBox())!.width;
    const wide = await width();
    await lab.page.setViewportSize({ width: 1000, height: 1400 });
    await expect.poll(width).toBeLessThan(wide - 300);
    await lab.page.setViewportSize({ width: 1400, height: 1400 });
    await expect.poll(width).toBe(wide);
  });

  describe("reopened, untrusted and with no kernel", () => {
    beforeAll(async () => {
      const notebook = JSON.parse(readFileSync(file, "utf8"));
      // Any edit breaks the signature that makes a notebook trusted.
      notebook.cells[0].source = "A copy";
      writeFileSync(path.join(folder, "copy.ipynb"), JSON.stringify(notebook));
      await lab.execute("notebook:shutdown-kernel");
      await lab.openNotebook("copy.ipynb", { kernel: false });
      await openBrutal();
    });

    test("reruns the test for each control", async () => {
      await view.choose("Metric", "mean_frequency (GHz)");
      const metric = "mean_frequency";
      await expect.poll(view.caption).toContain(kernelSays({ metric }));
      await view.choose("Confidence", "99%");
      await expect.poll(view.caption).toContain(kernelSays({ metric, confidence: 0.99 }));
      await view.choose("Show", "Long-term (5 jobs)");
      await expect
        .poll(view.caption)
        .toContain(kernelSays({ metric, confidence: 0.99, window: 5 }));
      await view.choose("Show", "Raw values");
      await expect.poll(() => view.texts("key")).toContainEqual(expect.stringMatching(/≥ .* GHz/));
      await view.choose("Show", "Brutal");
      await view.choose("Confidence", "99.99%");
      await view.widget.getByLabel("Bands").check();
      await expect.poll(() => view.texts("key")).toContain("above, L < 0.1%");
    });

    test("filters nodes and puts the worst first", async () => {
      await view.widget.getByLabel("Nodes").fill("2, dahu-[25-26]");
      await expect
        .poll(() => view.texts("row-label"))
        .toEqual(["2:0", "2:1", "25:0", "25:1", "26:0", "26:1"]);
      await view.widget.getByLabel("Worst first").check();
      await expect.poll(async () => (await view.texts("row-label"))[0]).toBe("26:0");
    });

    test("works by keyboard", async () => {
      const { keyboard } = lab.page;
      await lab.page.mouse.move(0, 0);
      await view.widget.getByLabel("Bands").focus();
      for (const key of ["Tab", "ArrowDown", "ArrowDown"]) await keyboard.press(key);
      expect(await view.tooltip()).toContain("node 26, CPU 1");
      await keyboard.press("p");
      expect(await view.tooltip()).toMatch(/node 26, CPU 1.*verdict (high|low)/);
      await keyboard.press("Enter");
      await expect.poll(view.caption).toContain("dahu · node 26 ·");
      const points = await view.count("point-normal");
      await keyboard.press("+");
      await expect.poll(() => view.count("point-normal")).toBeLessThan(points);
      await keyboard.press("Escape");
      await expect.poll(view.caption).not.toContain("node 26 ·");
    });
  });

  test("raised no error in the page", () => {
    expect(lab.pageErrors).toEqual([]);
  });
});
