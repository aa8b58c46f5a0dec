import { copyFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import type { NetworkPayload } from "../../kernel-lib/src/views/network/kind";
import { openNetworkPayload } from "../../kernel-lib/src/views/network/payload";
import { MIME_TYPE } from "../../kernel-lib/src/views/shared/view";
import { snippets } from "../support/docs";
import { nbconvert, writeNotebook, type Notebook } from "../support/jupyter";
import { openLab, type Lab } from "../support/lab";
import { liveActions } from "../support/live";
import { networkIn } from "../support/network";
import { scratchFolder } from "../support/notebooks";
import { hasPrometheus, startSite } from "../support/prometheus";

const folder = scratchFolder();
const inFolder = (name: string) => path.join(folder, name);
let lab: Lab;
let live: ReturnType<typeof liveActions>;

const COUNTING = `import { torus, watch } from "fleetlens";
let reads = 0;
const read = async () => ({
  label: "read " + ++reads,
  counters: { load: { nodes: Array.from({ length: 27 }, (_, node) => node) } },
});
const stream = await watch(torus([3, 3, 3]), { name: "a probe", read }, { intervalSeconds: 0.2 });`;

const inNotebook = () => networkIn(lab.page.locator(".jp-NotebookPanel:visible .fl-network"));
const inTab = () => networkIn(lab.page.locator(".fl-tab:visible .fl-network"));
const readShown = async (view: ReturnType<typeof networkIn>) =>
  Number(/read (\d+)/.exec(await view.frame())?.[1]);
const savedFrames = ({ cells }: Notebook, cell = 0) => {
  const { data } = cells[cell].outputs!.find((output) => output.data?.[MIME_TYPE])!;
  return openNetworkPayload(data![MIME_TYPE] as NetworkPayload).frames;
};

async function lastSaved() {
  await lab.save();
  return savedFrames(JSON.parse(readFileSync(inFolder("live.ipynb"), "utf8"))).at(-1)?.label;
}

async function expectLive(view: ReturnType<typeof networkIn>) {
  await view.drawn();
  await expect.poll(view.status).toBe("Live: a probe");
  const first = await readShown(view);
  await expect.poll(() => readShown(view)).toBeGreaterThan(first + 1);
}

async function run(name: string, cells: string[]) {
  // JupyterLab throws if a restored notebook is closed while its kernel is starting.
  await lab.page.evaluate(async () => {
    for (const { sessionContext } of window.jupyterapp.shell.widgets("main")) {
      await sessionContext?.ready;
      await sessionContext?.session?.kernel?.info;
    }
  });
  await lab.execute("application:close-all");
  writeNotebook(inFolder(name), cells);
  await lab.openNotebook(name);
  await lab.runAllCells();
  await lab.scrollToCell(0);
}

async function saveAndShutDown() {
  await lab.save();
  await lab.shutDownKernels();
  await lab.save();
}

beforeAll(async () => {
  writeFileSync(inFolder("topology.conf"), "SwitchName=leaf Nodes=n[1-3]\n");
  writeFileSync(inFolder("broken.conf"), "SwitchName=leaf Nodes=n[1-3]\nSwitchName=s Nodes=n[4-\n");
  copyFileSync(
    path.join(__dirname, "../notebook/fixtures/format-1.flstream"),
    inFolder("run.flstream"),
  );
  writeFileSync(inFolder("packed.flstream.gz"), gzipSync(readFileSync(inFolder("run.flstream"))));
  writeFileSync(inFolder("packed.conf.gz"), gzipSync("SwitchName=leaf Nodes=n[1-4]\n"));
  lab = await openLab(folder, { viewport: { width: 1300, height: 1100 } });
  live = liveActions(lab);
});

afterAll(async () => {
  await lab?.stop();
  rmSync(folder, { recursive: true, force: true });
});

describe("with no kernel", () => {
  test("the launcher's torus runs, labelled synthetic, and right-drag opens no menu", async () => {
    const { page } = lab;
    await page.locator(".jp-LauncherCard", { hasText: "Network Viewer" }).click();
    const view = inTab();
    await view.drawn();
    expect(await view.widget.locator(".fl-synthetic").isVisible()).toBe(true);
    const legend = await view.legend();
    await expect.poll(view.legend).not.toBe(legend);

    const { x, y } = (await view.canvas.boundingBox())!;
    await page.mouse.move(x + 100, y + 100);
    await page.mouse.down({ button: "right" });
    await page.mouse.move(x + 160, y + 130);
    await page.mouse.up({ button: "right" });
    await view.drawn();
    expect(await page.locator(".lm-Menu").count()).toBe(0);
    await lab.execute("application:close-all");
  });

  test("Open With shows a topology, a double click a saved stream, and a bad file its line", async () => {
    const { page } = lab;
    const file = (name: string) => page.locator(".jp-DirListing-item", { hasText: name });
    await file("topology.conf").click({ button: "right" });
    await page.locator(".lm-Menu-itemLabel", { hasText: "Open With" }).click();
    await page.locator(".lm-Menu-itemLabel", { hasText: "fleetlens Network" }).click();
    await expect.poll(() => inTab().widget.innerText()).toContain("4 nodes, 3 cables");

    await file("run.flstream").dblclick();
    await expect.poll(inTab().frame).toMatch(/1\/3.*step 0/);

    await file("packed.conf.gz").dblclick();
    await expect.poll(() => inTab().widget.innerText()).toContain("5 nodes, 4 cables");
    await file("packed.flstream.gz").dblclick();
    await expect.poll(inTab().frame).toMatch(/1\/3.*step 0/);

    await lab.execute("docmanager:open", {
      path: lab.pathOf("broken.conf"),
      factory: "fleetlens Network",
    });
    expect(await page.locator(".fl-tab:visible .fl-error").innerText()).toMatch(
      /broken\.conf, line 2/,
    );
  });
});

describe("a stream", () => {
  test("keeps its viewer and selection when its output is renewed or scrolled away", async () => {
    await run("live.ipynb", [COUNTING, "//\n".repeat(150), "//\n".repeat(150), "// The end"]);
    const view = inNotebook();
    await expectLive(view);
    await view.find("1,1,1");
    const root = (await view.widget.elementHandle())!;
    const before = await lastSaved();
    await lab.scrollToCell(3);
    await expect.poll(lastSaved, { interval: 500 }).not.toBe(before);
    await lab.scrollToCell(0);
    await expectLive(view);
    expect(await root.evaluate((node) => node.isConnected)).toBe(true);
    expect(await view.selection()).toContain("1,1,1");
    expect(await view.coverage()).toBeGreaterThan(0.01);
  });

  test("stops when its cell is run again, and its tab says so", async () => {
    await inNotebook().widget.getByRole("button", { name: "Open in a tab" }).click();
    await expectLive(inTab());
    const tab = (await inTab().widget.elementHandle())!;
    await lab.openNotebook("live.ipynb");
    await live.evaluate("((globalThis as any).first = stream).running");
    await live.onCell(0, "run-cell");
    expect(await live.evaluate("[(globalThis as any).first.running, stream.running]")).toEqual([
      false,
      true,
    ]);
    await lab.page.locator(".lm-TabBar-tab", { hasText: "Network of live.ipynb" }).click();
    await expect.poll(() => tab.innerText()).toMatch(/Stopped: Its cell was run again/);
  });

  test("goes on in its tab and its notebook after a reload", async () => {
    await lab.openNotebook("live.ipynb");
    await lab.save();
    await inNotebook().widget.getByRole("button", { name: "Open in a tab" }).click();
    await expectLive(inTab());
    const { cells }: Notebook = JSON.parse(readFileSync(inFolder("live.ipynb"), "utf8"));
    const { stream } = cells[0].outputs![0].data![MIME_TYPE] as NetworkPayload;
    await expect.poll(lab.workspace).toContain(stream!.id);
    await expect.poll(lab.workspace).toContain('"current":"fleetlens-network-tab');
    await lab.reload();
    await expectLive(inTab());
    await lab.openNotebook("live.ipynb");
    await lab.scrollToCell(0);
    await expectLive(inNotebook());

    const last = await live.evaluate("(await stream.stop(), reads)");
    await expect.poll(inNotebook().status).toMatch(/^Stopped: It was stopped/);
    await expect.poll(lastSaved, { interval: 500 }).toBe(`read ${last}`);
  });

  test("stops when its cell is cleared, but not when it is moved", async () => {
    await live.onCell(0, "run-cell");
    await live.onCell(0, "move-cell-down");
    await lab.scrollToCell(1);
    await expectLive(inNotebook());
    await expectLive(inNotebook());
    await live.onCell(1, "clear-cell-output");
    await expect.poll(() => live.evaluate("stream.running")).toBe(false);
  });

  test("stops with its kernel, and shows its last frames when reopened without one", async () => {
    await live.onCell(1, "run-cell");
    await lab.scrollToCell(1);
    await expectLive(inNotebook());
    await saveAndShutDown();
    await expect.poll(inNotebook().status).toMatch(/^Stopped: .*kernel has ended/);
    await lab.execute("application:close-all");
    await lab.openNotebook("live.ipynb", { kernel: false });
    await lab.scrollToCell(1);
    const view = inNotebook();
    await view.drawn();
    await expect.poll(view.status).toMatch(/^Stopped: These are its last saved frames/);
    expect(await readShown(view)).toBeGreaterThan(0);
    expect(await view.colourOf("0,0,0")).not.toBe(await view.colourOf("2,2,2"));
  });

  test("comes back in its tab from the saved notebook", async () => {
    const last = await readShown(inNotebook());
    await inNotebook().widget.getByRole("button", { name: "Open in a tab" }).click();
    await expect.poll(lab.workspace).toContain('"current":"fleetlens-network-tab');
    await lab.reload();
    await expect.poll(inTab().status).toMatch(/^Stopped/);
    expect(await readShown(inTab())).toBe(last);
  });
});

test("a tab and a moved cell have every frame, or say how many they lack", async () => {
  const code = `import { torus, watch } from "fleetlens";
const stream = await watch(torus([3, 1]));
for (let step = 1; step <= 100; step++) stream.push({ counters: { load: { nodes: [step, 0, 0] } } });
await stream.stop();`;
  await run("moved.ipynb", [code, "// Below"]);
  await expect.poll(inNotebook().frame).toMatch(/^100\/100/);
  await inNotebook().widget.getByRole("button", { name: "Open in a tab" }).click();
  await expect.poll(inTab().frame).toMatch(/^100\/100/);
  await lab.openNotebook("moved.ipynb");
  await live.onCell(0, "move-cell-down");
  await expect.poll(inNotebook().frame).toMatch(/^100\/100/);
  expect(await inNotebook().widget.innerText()).not.toContain("lacks");

  await saveAndShutDown();
  await live.onCell(1, "move-cell-up");
  await expect.poll(inNotebook().frame).toMatch(/^30\/30/);
  await inNotebook().widget.getByText("lacks 70 earlier frames").waitFor();
  await lab.save();
});

test("twenty viewers in one notebook all show", async () => {
  const code = `import { simulated, torus, watch } from "fleetlens";
for (let seed = 0; seed < 20; seed++) {
  await watch(torus([3, 3]), simulated(torus([3, 3]), { seed }), { intervalSeconds: 60 });
}`;
  await run("twenty.ipynb", [code]);
  const { widget } = inNotebook();
  await expect.poll(() => widget.count()).toBe(20);
  const views = (await widget.all()).map(networkIn);
  for (const view of views) await view.drawn();
  for (const view of views) {
    expect(await view.coverage()).toBeGreaterThan(0.01);
    expect(await view.status()).toMatch(/^Live/);
  }
  await saveAndShutDown();
});

test.skipIf(!hasPrometheus)(
  "a node follows its port counter in Prometheus, goes stale and recovers",
  async () => {
    const site = await startSite(["n1", "n2", "n3"]);
    try {
      const { n1, n2, n3 } = site.hosts;
      n2.setRate("port_xmit_packets", 1000);
      n3.setRate("port_xmit_packets", 100_000);
      const code = `import { prometheus, readTopology, watch } from "fleetlens";
const source = prometheus(${JSON.stringify(site.url)});
const range = { nodes: [0, 10_000] } as const;
const stream = await watch(await readTopology("topology.conf"), source, { intervalSeconds: 0.5, range });`;
      await run("site.ipynb", [code]);
      const view = inNotebook();
      const colour = () => view.colourOf("n1");
      await expect.poll(() => view.colourOf("n3")).not.toBe(await colour());
      const idle = await colour();

      n1.setRate("port_xmit_packets", 100_000);
      await expect.poll(async () => (await colour()) === (await view.colourOf("n3"))).toBe(true);
      const busy = await colour();
      expect(busy).not.toBe(idle);

      await n1.stop();
      await expect.poll(view.selection).toMatch(/stale/i);
      expect([idle, busy]).not.toContain(await colour());
      expect(await view.widget.locator(".fl-notes").innerText()).toContain("n1");

      await n1.start();
      await expect.poll(colour).toBe(busy);

      await site.prometheus.stop();
      await expect.poll(view.status).toMatch(/^Stale: .*refused/);
      await site.prometheus.start();
      await expect.poll(view.status).toMatch(/^Live: Prometheus/);
      await saveAndShutDown();
    } finally {
      await site.close();
    }
  },
);

test("the page had no error", () => expect(lab.pageErrors).toEqual([]));

test("nbconvert is not held up, and saves real frames of the manual's streams", async () => {
  const pushing = `(await watch(torus([3, 1]))).push({ counters: { load: { nodes: [1, 2, 3] } } });`;
  const examples = snippets("docs/guides/watch-a-network.md", "ts");
  const codes = [examples[0], examples.find((code) => code.includes("feed.push")), pushing];
  const notebook = await nbconvert(writeNotebook(inFolder("batch.ipynb"), codes));
  const [simulation, feed, pushed] = codes.map((_, cell) => savedFrames(notebook, cell));
  expect(simulation[0].counters[0].nodes.values[0]).toBeGreaterThan(0);
  expect(feed).toHaveLength(5);
  expect([...pushed[0].counters[0].nodes.values]).toEqual([1, 2, 3]);
});
