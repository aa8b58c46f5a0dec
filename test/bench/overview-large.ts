import { rmSync } from "node:fs";
import path from "node:path";
import { detect, overview, show } from "../../kernel-lib/src";
import { savedSize } from "../../kernel-lib/src/notebook/show";
import { MIME_TYPE } from "../../kernel-lib/src/views/shared/view";
import { gaussianHistory } from "../support/gaussian-history";
import { startLab } from "../support/lab";
import { loopbackKernel } from "../support/loopback-kernel";
import { copyNotebook, scratchFolder } from "../support/notebooks";
import type { Benchmark } from "./harness";
import { timeFirstDraw } from "./overview";

const TARGET = 3000;

export const overviewLarge: Benchmark = {
  name: "overview-large",
  async run() {
    const history = gaussianHistory(10_000, 1000);
    const { outputs } = loopbackKernel();
    const start = performance.now();
    const result = detect(history, { metric: "m0" });
    const detected = performance.now();
    await show(overview(result));
    const inKernel = performance.now() - detected;
    console.error(`detect, which is not counted, took ${Math.round(detected - start)} ms`);

    const inPage = await timeInLab(outputs[0].data[MIME_TYPE] as object);
    const name = "10,000 × 1,000 overview";
    return [
      { name: `${name}, in the kernel`, value: inKernel, target: TARGET, unit: "ms" },
      { name: `${name}, in the page`, value: inPage, target: TARGET, unit: "ms" },
      { name: `${name}, first draw`, value: inKernel + inPage, target: TARGET, unit: "ms" },
      { name: `${name}, saved`, value: savedSize(outputs[0]) / 1e6, target: 5, unit: "MB" },
    ];
  },
};

async function timeInLab(payload: object) {
  const folder = scratchFolder();
  copyNotebook("anomalies.ipynb", path.join(folder, "a.ipynb"), {});
  const lab = await startLab(folder, { viewport: { width: 1400, height: 1400 } });
  try {
    await lab.openNotebook("a.ipynb");
    return await timeFirstDraw(lab, payload);
  } finally {
    await lab.stop();
    rmSync(folder, { recursive: true, force: true });
  }
}
