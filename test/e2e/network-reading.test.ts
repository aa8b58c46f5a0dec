import { rmSync } from "node:fs";
import path from "node:path";
import type { Browser } from "playwright-core";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import {
  dragonfly,
  fatTree,
  network,
  readTopology,
  simulated,
  toFrames,
  torus,
  type Topology,
  type View,
} from "../../kernel-lib/src";
import { barePage } from "../support/bare-page";
import { openBrowser } from "../support/browser";
import { writeNotebook } from "../support/jupyter";
import { openLab } from "../support/lab";
import { networkIn } from "../support/network";
import { scratchFolder } from "../support/notebooks";
import { screenshotForDocs } from "../support/overview";
import { hasShared, shared } from "../support/shared";
import { slurmShapes } from "../support/slurm-shapes";

let browser: Browser;
let wide: Awaited<ReturnType<typeof barePage>>;
let narrow: typeof wide;

beforeAll(async () => {
  browser = await openBrowser();
  [wide, narrow] = [await barePage(browser), await barePage(browser, { width: 480 })];
});
afterEach(() => expect([...wide.errors, ...narrow.errors]).toEqual([]));
afterAll(() => browser?.close());

async function open(view: View, on = wide) {
  const viewer = networkIn(await on.mount(view));
  await viewer.drawn();
  return viewer;
}

type Viewer = Awaited<ReturnType<typeof open>>;

async function toggleFlat(viewer: Viewer) {
  await viewer.control("Flat").click();
  await viewer.drawn();
}

async function expectWritten(viewer: Viewer, wanted: readonly string[]) {
  const { texts, illegible } = await viewer.labels();
  expect(illegible).toEqual([]);
  expect(texts).toEqual(expect.arrayContaining([...wanted]));
  return texts;
}

const namesOf = ({ nodes }: Topology) => nodes.map(({ name }) => name);

test.each([
  ["a Slurm tree", slurmShapes.tree, namesOf(slurmShapes.tree)],
  ["Slurm rings", slurmShapes.rings, [...namesOf(slurmShapes.rings), "ring0", "ring1"]],
  ["Slurm blocks", slurmShapes.blocks, ["block1", "block4"]],
  ["a fat tree", fatTree({ leaves: 4, spines: 2, hostsPerLeaf: 6, pods: 3 }), ["core0", "pod2"]],
  ["a dragonfly", dragonfly({ groups: 5, switchesPerGroup: 4, hostsPerSwitch: 3 }), ["group3"]],
])("labels cover nothing on %s, in 3D and flat, wide and narrow", async (_, topology, wanted) => {
  for (const page of [wide, narrow]) {
    const viewer = await open(network(topology), page);
    await expectWritten(viewer, wanted);
    await toggleFlat(viewer);
    await expectWritten(viewer, wanted);
  }
});

test("a sliced torus keeps its axes, and Flat keeps the slice, there and back", async () => {
  const topology = torus([4, 5, 6]);
  const load = { nodes: topology.nodes.map((_, node) => node) };
  const viewer = await open(network(topology, { counters: { load } }));
  await viewer.choose("Slice by", "z");
  await viewer.slide("Plane", 2);
  for (const plane of ["z = 2", "z=2", "z = 2"]) {
    const { texts } = await viewer.labels();
    expect(texts.toSorted()).toEqual([..."001122334xy", plane]);
    expect(await viewer.hottest("nodes").first().innerText()).toMatch(/^3,4,2/);
    await toggleFlat(viewer);
  }
  await viewer.choose("Slice by", "x");
  await viewer.slide("Plane", 1);
  expect((await viewer.labels()).texts).toEqual(
    expect.arrayContaining([..."01234y", "x = 1", ...[0, 1, 2, 3, 4, 5].map((z) => `z=${z}`)]),
  );
});

test("a node that is found shows its neighbours through a slice, and where its stubs lead", async () => {
  const viewer = await open(network(torus([5, 5, 5])));
  await viewer.slide("Plane", 3);
  await viewer.find("0,2,2");
  await expectWritten(viewer, ["0,2,2", "1,2,2", "0,1,2", "0,3,2", "to 4,2,2"]);
  await viewer.widget.getByRole("button", { name: "Show all" }).click();
  await viewer.drawn();
  await expectWritten(viewer, ["x = 3"]);
});

test("Find steps through partial matches, and says which names of a hostlist are unknown", async () => {
  const viewer = await open(network(slurmShapes.tree));
  const remark = () => viewer.widget.locator(".fl-focus-bar").innerText();
  await viewer.find("ev1");
  await viewer.control("Find").press("Enter");
  await viewer.drawn();
  expect(await remark()).toContain("Match 2 of 9.");
  expect(await viewer.selection()).toMatch(/^dev10/);

  await viewer.find("dev[5-6,18-19]");
  expect(await remark()).toContain("Not in this topology: dev[18-19].");
  expect((await viewer.labels()).texts.toSorted()).toEqual(["dev5", "dev6", "s0", "s1"]);
});

describe.skipIf(!hasShared)("on the real fabric", () => {
  const FILE = shared("data/infiniband/ndr-fabric.ibnetdiscover");
  const HOST = "a08-p1-dgx-04-c07";
  const LEAVES = [1, 2, 3, 4].map((rail) => `A09-P1-IBLEAF-0${rail}-04`);
  const WITH_HOST = [HOST, "mlx5_0", "mlx5_1", "mlx5_4", "mlx5_5", ...LEAVES];
  let fabric: Topology;
  beforeAll(async () => void (fabric = await readTopology(FILE)));

  const neighboursOf = (name: string) => {
    const node = namesOf(fabric).indexOf(name);
    const { starts, to } = fabric.links;
    return Array.from(to.subarray(starts[node], starts[node + 1]), (n) => fabric.nodes[n].name);
  };

  test("a host, a GUID, a switch and a hostlist are found with all their neighbours named", async () => {
    for (const page of [wide, narrow]) {
      const viewer = await open(network(fabric), page);
      for (let turn = 0; turn < 2; turn++) {
        await expectWritten(viewer, ["A10-P1-IBSPINE-01"]);
        for (const text of [HOST, "0xe09d730300af11be"]) {
          await viewer.find(text);
          expect(await expectWritten(viewer, WITH_HOST)).toHaveLength(WITH_HOST.length);
        }
        await viewer.find(LEAVES[3]);
        await expectWritten(viewer, [LEAVES[3], ...neighboursOf(LEAVES[3])]);
        await viewer.find("a08-p1-dgx-04-c[06-08]");
        expect(await expectWritten(viewer, [...LEAVES, `${HOST} mlx5_4`])).toHaveLength(16);
        await viewer.canvas.press("0");
        await toggleFlat(viewer);
      }
    }
  });

  test("the hot list and a link's ports have names that differ, none of them cut", async () => {
    const sample = await simulated(fabric).read(new AbortController().signal);
    const viewer = await open(network(fabric, toFrames(fabric, [sample])));
    await viewer.hottest("links").nth(1).click();
    await viewer.drawn();
    expect(await viewer.selection()).toContain("rate 4xNDR, 400 Gb/s");
    const hot = viewer.hottest("links").locator("span:nth-child(2)");
    const ports = viewer.control("Ports").getByRole("link", { name: /dgx|ConnectX/ });
    for (const names of [hot, ports]) {
      const texts = await names.allInnerTexts();
      expect(texts.length).toBeGreaterThan(7);
      expect(new Set(texts).size).toBe(texts.length);
      expect(texts.join()).not.toContain("…");
      const cut = (nodes: Element[]) => nodes.filter((n) => n.scrollWidth > n.clientWidth).length;
      expect(await names.evaluateAll(cut)).toBe(0);
    }
  });

  test("in JupyterLab, the port table leads from node to node by mouse and by keyboard", async () => {
    const folder = scratchFolder();
    writeNotebook(path.join(folder, "fabric.ipynb"), [
      `import { network, readTopology, show } from "fleetlens";
       await show(network(await readTopology(${JSON.stringify(FILE)})));`,
    ]);
    const lab = await openLab(folder);
    try {
      await lab.openNotebook("fabric.ipynb");
      await lab.runAllCells();
      const viewer = networkIn(lab.page.locator(".fl-network"));
      await viewer.drawn();
      await viewer.find(HOST);
      await expectWritten(viewer, WITH_HOST);
      expect(await viewer.selection()).toContain(`mlx5_4[1] ${LEAVES[2]} 4xNDR`);
      await viewer.canvas.blur();
      await screenshotForDocs(viewer.widget, "fabric-host");

      await lab.setTheme("dark");
      await viewer.control("Ports").getByRole("link", { name: LEAVES[1] }).click();
      await viewer.drawn();
      expect(await viewer.selection()).toMatch(new RegExp(`^${LEAVES[1]}`));
      await screenshotForDocs(viewer.widget, "fabric-switch");

      // From the title, past Close, to the first port.
      for (const key of ["Tab", "Tab", "Enter"]) await lab.page.keyboard.press(key);
      await expect.poll(viewer.selection).toMatch(new RegExp(`^${neighboursOf(LEAVES[1])[0]}`));
      expect(lab.pageErrors).toEqual([]);
    } finally {
      await lab.stop();
      rmSync(folder, { recursive: true });
    }
  });
});
