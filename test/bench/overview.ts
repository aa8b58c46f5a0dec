import { rmSync, statSync } from "node:fs";
import path from "node:path";
import type { Locator } from "playwright-core";
import { detect, overview, readHistory } from "../../kernel-lib/src";
import { median } from "../../kernel-lib/src/core/stats/quantile";
import { MIME_TYPE } from "../../kernel-lib/src/views/shared/view";
import { startLab, type Lab } from "../support/lab";
import { copyNotebook, dahuParameters, scratchFolder } from "../support/notebooks";
import { overviewIn } from "../support/overview";
import { dahu, hasShared } from "../support/shared";
import type { Benchmark } from "./harness";

const CONTROLS = ["Metric", "Show", "Confidence"];
const ROUNDS = 3;

export const overviewDahu: Benchmark = {
  name: "overview-dahu",
  skip: hasShared ? undefined : "it needs ../shared",
  async run() {
    const { measurements, ...logs } = dahu;
    const history = await readHistory(measurements, logs);
    const { payload } = overview(detect(history, { metric: "mean_temperature" }));
    const folder = scratchFolder();
    const file = copyNotebook("anomalies.ipynb", path.join(folder, "a.ipynb"), dahuParameters);
    const lab = await startLab(folder, { viewport: { width: 1400, height: 1400 } });
    try {
      await lab.openNotebook("a.ipynb");
      const first = await timeFirstDraw(lab, payload);
      const view = overviewIn(lab.page.locator(".fl-fleet"));
      await view.clickRow("26:0");
      await view.widget.locator(".fl-panel-title").first().waitFor();
      const redraws = [];
      for (const name of CONTROLS) {
        const times = [];
        for (let round = 0; round < ROUNDS; round++)
          times.push(await timeControl(view.widget, name));
        redraws.push(median(times));
      }
      await lab.runAllCells();
      await lab.save();
      return [
        { name: "dahu overview, first draw in the page", value: first, target: 1000, unit: "ms" },
        {
          name: "dahu overview and evolution, slowest control",
          value: Math.max(...redraws),
          target: 200,
          unit: "ms",
        },
        { name: "dahu notebook, saved", value: statSync(file).size / 1e6, target: 5, unit: "MB" },
      ];
    } finally {
      await lab.stop();
      rmSync(folder, { recursive: true, force: true });
    }
  },
};

/** From the output's arrival to the frame after its figure, with Vega still to be loaded. */
export function timeFirstDraw({ page }: Lab, payload: object) {
  return page.evaluate(
    async (data) => {
      const frame = () => new Promise(requestAnimationFrame);
      const { model } = window.jupyterapp.shell.currentWidget;
      const start = performance.now();
      model.cells.get(1).outputs.add({ output_type: "display_data", data, metadata: {} });
      while (!document.querySelector('.fl-stage[aria-busy="false"] image')) await frame();
      await frame();
      return performance.now() - start;
    },
    { [MIME_TYPE]: payload },
  );
}

/** From choosing a list's next option to the frame after the new figure. */
function timeControl(widget: Locator, name: string) {
  return widget.getByLabel(name, { exact: true }).evaluate(async (list: HTMLSelectElement) => {
    const frame = () => new Promise(requestAnimationFrame);
    const figure = () => list.closest(".fl-fleet")!.querySelector("svg");
    const [before, start] = [figure(), performance.now()];
    list.selectedIndex = (list.selectedIndex + 1) % list.length;
    list.dispatchEvent(new Event("change"));
    while (figure() === before) await frame();
    await frame();
    return performance.now() - start;
  });
}
