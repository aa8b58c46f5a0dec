import { rmSync } from "node:fs";
import path from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { writeNotebook } from "../support/jupyter";
import { startLab, type Lab } from "../support/lab";
import { liveActions } from "../support/live";
import { networkIn } from "../support/network";
import { scratchFolder } from "../support/notebooks";
import type { Benchmark } from "./harness";

/** Under 150 s, what is reported as growth includes the frames that are still being gathered. */
const SECONDS = Number(process.env.FLEETLENS_STREAM_SECONDS ?? 300);
/** The kernel and the viewer each keep a minute of frames, so memory is flat only after that. */
const FILLING_SHARE = 0.4;

const CELL = `import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { simulated, torus, watch } from "fleetlens";
setFlagsFromString("--expose-gc");
function memory() {
  for (const _ of [1, 2]) runInNewContext("gc")();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}
const machine = torus([8, 8, 8]);
const stream = await watch(machine, simulated(machine), { intervalSeconds: 0.1 });`;

export const stream: Benchmark = {
  name: "stream",
  async run() {
    const folder = scratchFolder();
    writeNotebook(path.join(folder, "stream.ipynb"), [CELL]);
    const lab = await startLab(folder);
    try {
      await lab.openNotebook("stream.ipynb");
      await lab.runAllCells();
      await networkIn(lab.page.locator(".fl-network")).drawn();
      // Memory is measured between the two runs, since collecting garbage holds frames up.
      await memoryOf(lab);
      const early = await latencies(lab, SECONDS * FILLING_SHARE);
      const before = await memoryOf(lab);
      const late = await latencies(lab, SECONDS * (1 - FILLING_SHARE));
      const after = await memoryOf(lab);

      const all = [...early, ...late].sort((a, b) => a - b);
      if (all.length === 0) throw new Error("No frame was drawn.");
      const name = `512 nodes at 10 Hz for ${SECONDS} s`;
      const latency = (label: string, share: number) => ({
        name: `${name}, kernel to screen, ${label} of ${all.length} draws (software GL)`,
        value: all[Math.ceil(share * all.length) - 1],
        target: 250,
        unit: "ms",
      });
      const growth = (part: "page" | "kernel") => ({
        name: `${name}, growth of the ${part}'s memory in the last ${SECONDS * (1 - FILLING_SHARE)} s`,
        value: (after[part] - before[part]) / 1e6,
        target: 10,
        unit: "MB",
      });
      return [
        latency("median", 0.5),
        latency("99th percentile", 0.99),
        growth("page"),
        growth("kernel"),
      ];
    } finally {
      await lab.stop();
      rmSync(folder, { recursive: true, force: true });
    }
  },
};

/** From the kernel's stamp on a frame until the browser has painted it. Both share one clock. */
async function latencies({ page }: Lab, seconds: number) {
  await delay(1000);
  return page.evaluate(async (seconds) => {
    const times: number[] = [];
    let last: number | undefined;
    const note = ({ detail: { time } }: CustomEventInit) => {
      if (time !== last) setTimeout(() => times.push(Date.now() - time));
      last = time;
    };
    document.addEventListener("fl-drawn", note);
    await new Promise((resolve) => setTimeout(resolve, seconds * 1000));
    document.removeEventListener("fl-drawn", note);
    return times;
  }, seconds);
}

async function memoryOf(lab: Lab) {
  const session = await lab.page.context().newCDPSession(lab.page);
  await session.send("HeapProfiler.collectGarbage");
  const { usedSize, backingStorageSize } = await session.send("Runtime.getHeapUsage");
  await session.detach();
  const kernel: number = await liveActions(lab).evaluate("memory()");
  return { page: usedSize + backingStorageSize, kernel };
}
