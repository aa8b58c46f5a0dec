import { median } from "../../kernel-lib/src/core/stats/quantile";
import { barePage } from "../support/bare-page";
import { openBrowser } from "../support/browser";
import type { Benchmark } from "./harness";

const FRAMES = 9;

export const networkFrame: Benchmark = {
  name: "network-frame",
  async run() {
    const browser = await openBrowser();
    try {
      const { page } = await barePage(browser);
      const small = await page.evaluate(timeFrames, { sizes: [8, 8, 8], count: FRAMES });
      const large = await page.evaluate(timeFrames, { sizes: [64, 32, 32], count: FRAMES });
      const whole = median(large.map(({ whole }) => whole));
      return [
        {
          name: "New frame of 65,536 nodes, our code",
          value: median(large.map(({ own }) => own)),
          target: 50,
          unit: "ms",
          peer: { name: "with software GL", value: whole },
        },
        {
          name: "Draw calls for 65,536 nodes",
          value: large[0].drawCalls,
          target: small[0].drawCalls,
          unit: "calls",
          peer: { name: "512 nodes", value: small[0].drawCalls },
        },
      ];
    } finally {
      await browser.close();
    }
  },
};

/** In the page: from a frame's bytes, as a comm delivers them, to the finished canvas. */
async function timeFrames({ sizes, count }: { sizes: number[]; count: number }) {
  const { torus, createNetworkViewer, encodeFrame, decodeFrame } = window.widgets;
  const topology = torus(sizes);
  const viewer = createNetworkViewer({ topology, frames: [], look: {} });
  const nextDraw = () =>
    new Promise<{ ownMilliseconds: number; drawCalls: number }>((resolve) =>
      viewer.node.addEventListener("fl-drawn", ({ detail }) => resolve(detail), { once: true }),
    );
  document.body.replaceChildren(viewer.node);
  await nextDraw();

  const times = [];
  for (let index = 0; index < count; index++) {
    const [nodes, links] = [topology.nodes, topology.links].map(({ length }) => ({
      values: new Float64Array(length).map((_, at) => Math.sin(at * 12.9 + index) + 1),
    }));
    const { header, buffers } = encodeFrame({
      counters: [{ name: "load", unit: "", nodes, links }],
    });
    const drawn = nextDraw();
    const start = performance.now();
    void viewer.push(decodeFrame(topology, header, buffers));
    const received = performance.now() - start;
    const { ownMilliseconds, drawCalls } = await drawn;
    // Reading a pixel waits for the drawing to finish.
    viewer.node.querySelector("canvas").getContext("2d").getImageData(0, 0, 1, 1);
    times.push({ own: received + ownMilliseconds, whole: performance.now() - start, drawCalls });
  }
  viewer.dispose();
  return times;
}
