import { decode } from "fast-png";
import type { Browser } from "playwright-core";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import {
  network,
  readBoxfish,
  readTopology,
  simulated,
  toFrames,
  topologyFromRows,
  torus,
} from "../../kernel-lib/src";
import { barePage } from "../support/bare-page";
import { contentOf, openBrowser } from "../support/browser";
import { networkIn } from "../support/network";
import { screenshotForDocs } from "../support/overview";
import { hasShared, shared } from "../support/shared";

let browser: Browser;
let host: Awaited<ReturnType<typeof barePage>>;

beforeAll(async () => {
  browser = await openBrowser();
  host = await barePage(browser);
});
afterEach(() => expect(host.errors).toEqual([]));
afterAll(() => browser?.close());

const cube = torus([5, 5, 5]);
const ramp = (length: number, offset = 0) => Array.from({ length }, (_, index) => index + offset);
/** Node i has 100 + i + the frame's number; node 1 has none. */
const frames = toFrames(
  cube,
  ramp(3).map((step) => ({
    label: `step ${step}`,
    counters: {
      load: { unit: "jobs", nodes: ramp(125, 100 + step).with(1, NaN), links: ramp(750) },
      heat: { unit: "°C", nodes: Array(125).fill(40) },
    },
  })),
);

async function open(view = network(cube, frames, { counter: "load" }), on = host) {
  const viewer = networkIn(await on.mount(view));
  await viewer.drawn();
  return viewer;
}

/** The light theme's scale, worked out apart from the product's code. */
function expectColour(actual: string, weight: number) {
  const bytes = (hex: string) => [...Buffer.from(hex.replace("#", ""), "hex")];
  const stops = ["f3dd94", "f7a545", "e8532e", "b01540", "500a4d"].map(bytes);
  const below = Math.min(Math.floor(weight * 4), 3);
  bytes(actual).forEach((byte, channel) => {
    const [from, to] = [stops[below][channel], stops[below + 1][channel]];
    expect(Math.abs(byte - (from + (to - from) * (weight * 4 - below)))).toBeLessThanOrEqual(2);
  });
}

async function centreOf({ canvas }: ReturnType<typeof networkIn>) {
  const { x, y, width, height } = (await canvas.boundingBox())!;
  return [x + width / 2, y + height / 2] as const;
}

const pixelsOf = ({ canvas }: ReturnType<typeof networkIn>) =>
  canvas.evaluate((node: HTMLCanvasElement) => node.toDataURL());

test("drawn colours follow (value − min) / (max − min)", async () => {
  const viewer = await open();
  expect(await viewer.legend()).toBe("Nodes 102 226 jobs 1 missing Links 0 749 jobs");
  for (const node of [0, 31, 77, 124]) {
    expectColour(await viewer.colourOf(cube.nodes[node].name), node / 124);
  }
  expect(await viewer.colourOf(cube.nodes[1].name)).toBe("#969696");

  await viewer.choose("Scale", "Log");
  expectColour(
    await viewer.colourOf(cube.nodes[31].name),
    Math.log(133 / 102) / Math.log(226 / 102),
  );
  await viewer.choose("Scale", "Linear");
  await viewer.choose("Range", "Fixed");
  expectColour(await viewer.colourOf(cube.nodes[0].name), 2 / 126);
  await viewer.choose("Counter", "heat");
  expectColour(await viewer.centreColour(), 0.5);
  expect(await viewer.legend()).toContain("all equal 40");
});

test("links are coloured on their own scale, and the hottest list flies to them", async () => {
  const viewer = await open();
  await viewer.hottest("links").nth(7).click();
  await viewer.drawn();
  expect(await viewer.selection()).toContain("load 742 jobs");
  await viewer.choose("Links", "+z");
  await viewer.slide("Hide nodes above", 0.01);
  expectColour(await viewer.centreColour(), 742 / 749);
  await host.page.mouse.move(...(await centreOf(viewer)));
  expect(await viewer.widget.getByRole("tooltip").innerText()).toContain("742 jobs");
});

test("a node inside the machine can be found, hovered and clicked", async () => {
  const viewer = await open();
  await viewer.find("2,2,2");
  await host.page.mouse.move(...(await centreOf(viewer)));
  expect(await viewer.widget.getByRole("tooltip").innerText()).toMatch(/^2,2,2.*164 jobs.*40 °C/s);

  await viewer.find("4,4,4");
  await viewer.control("Close").click();
  await host.page.mouse.click(...(await centreOf(viewer)));
  await viewer.drawn();
  const selection = await viewer.selection();
  expect(selection).toMatch(/^4,4,4 .* load, 3 frames: 224 to 226/);
  // Its +x link is number 744, and node 120's −x link, number 721, comes back.
  expect(selection).toContain("+x 0,4,4 744 721");
});

test("slicing, spreading and hiding change what is drawn", async () => {
  const viewer = await open();
  const whole = await viewer.coverage();
  await viewer.choose("Slice by", "z");
  await viewer.slide("Plane", 0);
  expect(await viewer.coverage()).toBeLessThan(whole / 2);
  expect(await viewer.hottest("nodes").first().innerText()).toMatch(/^4,4,0/);
  await viewer.slide("Plane", -1);
  expect(await viewer.coverage()).toBe(whole);

  await viewer.choose("Links", "None");
  const nodesOnly = await viewer.coverage();
  expect(nodesOnly).toBeLessThan(whole);
  await viewer.slide("Hide nodes below", 0.9);
  expect(await viewer.coverage()).toBeLessThan(nodesOnly / 4);
  expect(await viewer.legend()).toContain("hidden below 213.6");
  const together = await pixelsOf(viewer);
  await viewer.slide("Spread", 1);
  expect(await pixelsOf(viewer)).not.toBe(together);
});

test("the camera orbits, zooms and resets", async () => {
  const viewer = await open();
  const [first, coverage] = [await pixelsOf(viewer), await viewer.coverage()];
  const { mouse, keyboard } = host.page;
  const [x, y] = await centreOf(viewer);
  await mouse.move(x, y);
  await mouse.down();
  await mouse.move(x + 60, y);
  await mouse.up();
  await viewer.drawn();
  expect(await pixelsOf(viewer)).not.toBe(first);
  await mouse.wheel(0, 1000);
  await expect.poll(viewer.coverage).toBeLessThan(coverage * 0.7);
  await keyboard.press("0");
  await viewer.drawn();
  expect(await pixelsOf(viewer)).toBe(first);
});

test("frames are scrubbed and replayed", async () => {
  const viewer = await open();
  await viewer.slide("Frame", 0);
  expect(await viewer.frame()).toBe("1/3 · step 0");
  expect(await viewer.legend()).toContain("100 224 jobs");
  await viewer.widget.getByRole("button", { name: "Play" }).click();
  await expect.poll(viewer.frame).toBe("3/3 · step 2");
});

/** The viewer itself, as a stream gets it: a payload's widget does not offer `push`. */
async function openForFrames() {
  const { payload } = network(cube, frames, { counter: "load" });
  await host.page.evaluate((payload) => {
    const { createNetworkViewer, openNetworkPayload } = window.widgets;
    window.widget?.dispose();
    window.widget = createNetworkViewer({ ...payload, ...openNetworkPayload(payload) });
    document.body.replaceChildren(window.widget.node);
  }, payload);
  const viewer = networkIn(host.page.locator(".fl-widget"));
  await viewer.drawn();
  return viewer;
}

/** Pushes frames at once, in which node 0 is the hottest, and counts the draws. */
const burst = (count: number) =>
  host.page.evaluate(async (count) => {
    let draws = 0;
    window.widget.node.addEventListener("fl-drawn", () => draws++);
    const values = Float64Array.from({ length: 125 }, (_, node) => -node);
    const counters = [{ name: "load", unit: "", nodes: { values } }];
    const pushes = Array.from({ length: count }, (_, index) =>
      window.widget.push({ label: `live ${index}`, counters }),
    );
    await Promise.all(pushes);
    for (let wait = 0; wait < 3; wait++) await new Promise(requestAnimationFrame);
    return draws;
  }, count);

test("live frames keep the camera and the selection, and build no backlog", async () => {
  const viewer = await openForFrames();
  expectColour(await viewer.colourOf("0,0,0"), 0);
  await host.page.evaluate(() => window.widget.setStatus({ state: "live", message: "test" }));
  await viewer.drawn();
  expect(await burst(200)).toBe(1);
  expect(await viewer.frame()).toContain("live 199");
  expectColour(await viewer.centreColour(), 1);
  expect(await viewer.selection()).toMatch(/^0,0,0/);

  await viewer.widget.getByRole("button", { name: "Pause" }).click();
  await burst(5);
  expect(await viewer.frame()).toBe("203/208 · live 199");
  await viewer.widget.getByRole("button", { name: "Live" }).click();
  await expect.poll(viewer.frame).toBe("208/208 · live 4");
});

test("out of sight nothing is drawn, and back in sight the latest frame is", async () => {
  const viewer = await openForFrames();
  await viewer.widget.evaluate((node) => (node.style.marginTop = "3000px"));
  await burst(0);
  expect(await burst(3)).toBe(0);
  await viewer.drawn();
  expect(await viewer.frame()).toContain("live 2");
  expect(await viewer.coverage()).toBeGreaterThan(0.05);
});

test("disposal frees every GPU buffer, and can be repeated", async () => {
  await openForFrames();
  await host.page.evaluate(() => {
    window.widget.dispose();
    window.buffers = new Set();
    const gl = WebGL2RenderingContext.prototype;
    const { createBuffer, deleteBuffer } = gl;
    gl.createBuffer = function () {
      const buffer = createBuffer.call(this);
      window.buffers.add(buffer);
      return buffer;
    };
    gl.deleteBuffer = function (buffer) {
      window.buffers.delete(buffer);
      deleteBuffer.call(this, buffer);
    };
  });
  const held = () => host.page.evaluate(() => window.buffers.size);
  await (await openForFrames()).slide("Spread", 0.5);
  expect(await held()).toBeGreaterThan(0);
  await host.page.evaluate(() => [window.widget.dispose(), window.widget.dispose()]);
  expect(await held()).toBe(0);
  expect(await burst(1)).toBe(0);
});

test("a PNG has the view, and names stay text", async () => {
  const name = "<img src=x onerror=alert(1)>";
  const topology = topologyFromRows({ links: [{ from: name, to: "b" }] });
  const counters = { [name]: { nodes: [1, 2] } };
  const viewer = await open(
    network(topology, toFrames(topology, [{ counters }]), { title: "../x" }),
  );
  await viewer.find(name);
  expect(await viewer.selection()).toContain(name);
  expect(await viewer.widget.locator("img").count()).toBe(0);
  const download = host.page.waitForEvent("download");
  await viewer.widget.getByRole("button", { name: "PNG" }).click();
  const file = await download;
  expect(file.suggestedFilename()).toBe("x-img-src-x-onerror-alert-1.png");
  const { height, data } = decode(await contentOf(file));
  expect(height).toBeGreaterThan(520);
  expect(new Set(data).size).toBeGreaterThan(50);
});

test("without WebGL there is a flat picture that follows the controls", async () => {
  const plain = await barePage(browser, { webGl: false });
  const viewer = await open(undefined, plain);
  const picture = () => viewer.widget.locator(".fl-stage svg").textContent();
  expect(await picture()).toContain("226 jobs");
  await viewer.slide("Frame", 0);
  await expect.poll(picture).toContain("224 jobs");
  expect(plain.errors).toEqual([]);
});

test.skipIf(!hasShared)("the real Blue Gene/P run and the real fabric are drawn", async () => {
  const run = await readBoxfish(shared("data/bluegene/bgpc_meta.yaml"));
  const blueGene = await open(
    network(run.topology, run.frames, { frame: 0, title: "Blue Gene/P" }),
  );
  expect(await blueGene.legend()).toContain("Links 63 17,304");
  await blueGene.slide("Spread", 1);
  await blueGene.control("Spread").blur();
  await screenshotForDocs(blueGene.widget, "blue-gene");
  await blueGene.control("Flat").check();
  await blueGene.drawn();
  await screenshotForDocs(blueGene.widget, "blue-gene-flat");

  const fabric = await readTopology(shared("data/infiniband/ndr-fabric.ibnetdiscover"));
  const sample = await simulated(fabric).read(new AbortController().signal);
  const dark = await barePage(browser, { dark: true });
  const viewer = await open(network(fabric, toFrames(fabric, [sample])), dark);
  expect(await viewer.widget.innerText()).toContain("622 nodes, 1,114 cables");
  expect(await viewer.coverage()).toBeGreaterThan(0.05);
  await screenshotForDocs(viewer.widget, "fabric");
});
