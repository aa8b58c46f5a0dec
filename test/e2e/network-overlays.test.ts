import { rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import type { Browser, Locator } from "playwright-core";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import {
  demoFabric,
  diagnoseJob,
  fabricHealth,
  network,
  saveView,
  type View,
} from "../../kernel-lib/src";
import { NO_PORT } from "../../kernel-lib/src/network/routes/routes";
import { startStudy } from "../../kernel-lib/src/tuning/trials/start-study";
import { packTopology } from "../../kernel-lib/src/views/network/topology-codec";
import { packJob, packTrial } from "../../kernel-lib/src/views/tuning/study-codec";
import { barePage } from "../support/bare-page";
import { openBrowser } from "../support/browser";
import { generatedFabric } from "../support/generated-fabric";
import { writeNotebook } from "../support/jupyter";
import { openLab, type Lab } from "../support/lab";
import { networkIn } from "../support/network";
import { cellIndex, copyNotebook, scratchFolder } from "../support/notebooks";
import { screenshotForDocs } from "../support/overview";

const { frames, ...site } = demoFabric();
const { topology, before, counters, routes, jobs } = site;
const health = fabricHealth(topology, { before, counters });
const folder = scratchFolder();
afterAll(() => rmSync(folder, { recursive: true, force: true }));

const INKS = { fault: "#c8231a", lit: "#3b7bb5", dimmed: "#dadde0", dimmedInDark: "#2b2e32" };

function overlaysIn(widget: Locator) {
  const viewer = networkIn(widget);
  const words = async (selector: string) =>
    (await widget.locator(selector).innerText()).replace(/\s+/g, " ");
  const enter = async (name: string, text: string) => {
    await viewer.control(name).fill(text);
    await viewer.control(name).press("Enter");
    await viewer.drawn();
  };
  /** The pixels of exactly this colour, each as x and y. */
  const pixelsOf = (colour: string) =>
    viewer.canvas.evaluate((node: HTMLCanvasElement, colour) => {
      const { data } = node.getContext("2d")!.getImageData(0, 0, node.width, node.height);
      const [red, green, blue] = [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
      const found: [number, number][] = [];
      for (let at = 0; at < data.length; at += 4) {
        if (data[at] !== red || data[at + 1] !== green || data[at + 2] !== blue) continue;
        found.push([(at / 4) % node.width, Math.floor(at / 4 / node.width)]);
      }
      return found;
    }, colour);
  return {
    ...viewer,
    enter,
    pixelsOf,
    area: async (colour: string) => (await pixelsOf(colour)).length,
    rows: widget.locator(".fl-finding-list button"),
    findings: () => words(".fl-findings"),
    remark: () => words(".fl-inquiry-status"),
    caption: () => words(".fl-focus-bar"),
    route: () => words(".fl-route"),
    /** What is written on the picture that PNG saves. */
    savedWords: () =>
      widget.getByRole("button", { name: "PNG" }).evaluate((button: HTMLElement) => {
        const [{ prototype }, written] = [CanvasRenderingContext2D, []];
        const { fillText } = prototype;
        prototype.fillText = (text) => void written.push(text);
        button.click();
        prototype.fillText = fillText;
        return written.join(" ");
      }),
  };
}

describe("in a page", () => {
  let browser: Browser;
  let host: Awaited<ReturnType<typeof barePage>>;
  beforeAll(async () => {
    browser = await openBrowser();
    host = await barePage(browser);
  });
  afterEach(() => expect(host.errors).toEqual([]));
  afterAll(() => browser?.close());

  async function open(view: View, on = host) {
    const viewer = overlaysIn(await on.mount(view));
    await viewer.drawn();
    return viewer;
  }

  test("the counter menu offers the share of capacity, on a scale to 100%, and waiting", async () => {
    const viewer = await open(network(topology, frames));
    expect(await viewer.control("Counter").inputValue()).toBe("bytes");
    await viewer.choose("Counter", "share of capacity");
    expect(await viewer.legend()).toContain("Links 0 100 %");
    await viewer.choose("Range", "Per frame");
    expect(await viewer.legend()).toContain("Links 0 97 %");
    await viewer.choose("Counter", "waiting");
    expect(await viewer.legend()).toMatch(/ticks\/s.*depends on the hardware/);
  });

  test("a finding opens by click or key, and the camera flies to its mark", async () => {
    const viewer = await open(network(topology, [], { findings: health }));
    const [missing, next] = health.findings;
    const marked = await viewer.area(INKS.fault);
    expect(await viewer.findings()).not.toContain(missing.remedy);

    await viewer.rows.first().click();
    await viewer.drawn();
    expect(await viewer.findings()).toContain(missing.remedy);
    expect(await viewer.caption()).toContain("1: leaf4[10] to spine2[4]. What is dashed is gone.");
    expect(await viewer.area(INKS.fault)).toBeGreaterThan(200);

    await host.page.keyboard.press("ArrowDown");
    await viewer.drawn();
    expect(await viewer.findings()).toContain(next.evidence);
    expect(await viewer.findings()).not.toContain(missing.remedy);

    await host.page.keyboard.press("Escape");
    await viewer.drawn();
    expect(await viewer.area(INKS.fault)).toBe(marked);
  });

  test("thousands of findings come in pages and by kind, and their names stay text", async () => {
    const markup = "<img src=x onerror=alert(1)>";
    const many = Array.from({ length: 5000 }, (_, index) => ({
      ...health.findings[index % 2],
      evidence: `${markup} ${index + 1}`,
    }));
    const viewer = await open(network(topology, [], { findings: { ...health, findings: many } }));
    expect(await viewer.rows.count()).toBe(20);
    await viewer.control("Kind of finding").selectOption("missing");
    await viewer.rows.first().press("End");
    await viewer.drawn();
    expect(await viewer.findings()).toContain("2,481–2,500 of 2,500");
    expect(await viewer.findings()).toContain(`${markup} 4999`);
    expect(await viewer.widget.locator("img").count()).toBe(0);
  });

  test("a hot link's ports come into sight above the findings, and closing them keeps the keyboard", async () => {
    const findings = { ...health, findings: Array(20).fill(health.findings[1]) };
    const viewer = await open(network(topology, frames, { findings }));
    await viewer.hottest("links").first().click();
    await viewer.drawn();
    const [side, close] = [viewer.widget.locator(".fl-side"), viewer.control("Close")];
    expect((await close.boundingBox()).y).toBeGreaterThan((await side.boundingBox()).y);
    await close.press("Enter");
    await viewer.drawn();
    expect(await viewer.canvas.evaluate((canvas) => canvas === document.activeElement)).toBe(true);
  });

  test("a job from the menu or a hostlist is lit, and the hot lists keep to it", async () => {
    const viewer = await open(network(topology, frames, { jobs, routes, flat: true }));
    expect(await viewer.area(INKS.dimmed)).toBeLessThan(100);
    await viewer.choose("Job", "4723 · assembly · 6 nodes");
    expect(await viewer.remark()).toMatch(/^Lit: 6 hosts and the 6 cables.*real/);
    expect(await viewer.area(INKS.dimmed)).toBeGreaterThan(5000);
    const hottest = await viewer.hottest("nodes").allInnerTexts();
    expect(hottest.map((row) => row.split(/\s/)[0]).sort()).toEqual([...jobs[3].nodes, "leaf6"]);

    await viewer.enter("Hosts to light", "cn[01-02],login1");
    expect(await viewer.remark()).toMatch(/^Lit: 2 hosts.*lacks 1 host: login1/);
    await viewer.enter("Hosts to light", "4712");
    expect(await viewer.remark()).toContain("neither the id");
    await viewer.enter("Hosts to light", "");
    expect(await viewer.area(INKS.dimmed)).toBeLessThan(100);
  });

  test("a click on two hosts shows the route between them", async () => {
    const viewer = await open(network(topology, [], { routes, flat: true }));
    const hosts = await viewer.pixelsOf(INKS.lit);
    // The hosts at the top left and at the bottom right.
    const corners = hosts.toSorted(([x, y], [otherX, otherY]) => x + y - otherX - otherY);
    const [[x, y], [lastX, lastY]] = [corners[0], corners.at(-1)];
    await viewer.canvas.click({ position: { x: x + 5, y: y + 5 } });
    await viewer.drawn();
    expect(await viewer.remark()).toContain("Click another host");
    await viewer.canvas.click({ position: { x: lastX - 5, y: lastY - 5 } });
    await viewer.drawn();
    expect(await viewer.route()).toMatch(
      /cn01 to cn64.*leaf1\[12\] → spine4\[1\].*spine4\[8\] → leaf8\[12\].*The path is real/,
    );
    expect(await viewer.control("Route to").inputValue()).toBe("cn64");
    expect(await viewer.selection()).toMatch(/^cn64/);
    await viewer.control("Close the route").click();
    await viewer.control("Close").click();
    await viewer.drawn();
    expect(await viewer.area(INKS.lit)).toBe(hosts.length);
  });

  test("a typed route says that it is modelled, or where it breaks", async () => {
    const trace = async (options: object, to = "cn09") => {
      const viewer = await open(network(topology, [], options));
      await viewer.control("Route from").fill("cn01");
      await viewer.enter("Route to", to);
      return viewer;
    };
    const modelled = await trace({});
    expect(await modelled.route()).toContain("The path is modelled");
    expect(await modelled.savedWords()).toContain("A modelled route from cn01 to cn09.");
    expect(await (await trace({}, "leaf1")).remark()).toContain("is a switch");

    const tables = routes.tables.with(0, routes.tables[0].slice().fill(NO_PORT));
    const broken = await trace({ routes: { ...routes, tables } });
    expect(await broken.route()).toMatch(/→ spine1\[1\] 4xHDR .*spine1.*no entry/);
    expect(await broken.area(INKS.fault)).toBeGreaterThan(50);
  });

  test("the what-if panel traces a route by the tables that its loads follow", async () => {
    const study = startStudy(topology, undefined, { routes });
    const trials = study.trials.map(packTrial);
    const job = packJob(study.plan);
    const viewer = await open({
      payload: { kind: "tuning", topology: packTopology(topology), job, trials },
    });
    await viewer.control("Route from").fill("cn01");
    await viewer.enter("Route to", "cn64");
    expect(await viewer.route()).toMatch(/spine4\[1\].*The path is real/);
  });

  test("without WebGL, the flat picture has the marks", async () => {
    const plain = await barePage(browser, { webGl: false });
    const widget = await plain.mount(network(topology, [], { findings: health }));
    const numbers = widget.locator(".fl-mark-name text");
    await expect.poll(() => numbers.count()).toBe(health.findings.length);
    expect(plain.errors).toEqual([]);
  });

  test("a saved page has the suspects, with the cables that a neighbour shares", async () => {
    const file = path.join(folder, "job.html");
    const findings = await diagnoseJob("4711", site);
    await saveView(network(topology, frames, { findings, routes }), file);
    const page = await browser.newPage();
    await page.goto(pathToFileURL(file).href);
    const viewer = overlaysIn(page.locator(".fl-network"));
    await viewer.rows.filter({ hasText: "job 4718" }).click();
    await viewer.drawn();
    expect(await viewer.caption()).toContain("the cables that both jobs use");
    expect(await viewer.findings()).toContain("--exclude='cn12'");
  });
});

describe("in JupyterLab", () => {
  let lab: Lab;
  beforeAll(async () => {
    lab = await openLab(folder, { viewport: { width: 1500, height: 1100 } });
  });
  afterEach(() => expect(lab.pageErrors).toEqual([]));
  afterAll(() => lab?.stop());

  const inNotebook = () =>
    overlaysIn(lab.page.locator(".jp-NotebookPanel:visible .fl-network").first());

  test("the job notebook finds the slow node, and still works with no kernel", async () => {
    const file = copyNotebook("job.ipynb", path.join(folder, "job.ipynb"));
    await lab.openNotebook("job.ipynb");
    const printed = (await lab.runAllCells()).flat().map(({ text }) => text ?? "");
    expect(printed.join("")).toMatch(
      /1\. node cn12 \(fault\).*2\. leaf2\[11\] to spine3\[2\].*\. job 4718 .*sbatch --exclude='cn12'/s,
    );
    await lab.save();
    await lab.shutDownKernels();
    await lab.save();
    await lab.execute("application:close-all");
    await lab.openNotebook("job.ipynb", { kernel: false });
    await lab.scrollToCell(cellIndex(file, "picture"));

    const viewer = inNotebook();
    await viewer.drawn();
    await screenshotForDocs(viewer.widget, "job");
    expect(await viewer.remark()).toMatch(/^Lit: 16 hosts.*real/);
    await viewer.rows.first().press("Enter");
    await viewer.rows.first().press("ArrowDown");
    await viewer.drawn();
    expect(await viewer.findings()).toContain("1xHDR");
    await viewer.control("Route from").fill("cn09");
    await viewer.enter("Route to", "cn03");
    expect(await viewer.route()).toMatch(/leaf2\[11\] → spine3\[2\] 97 % 1xHDR · fault 2/);
  });

  test("a chosen job stays lit through live frames, Flat and a change of theme", async () => {
    const cell = `import { demoFabric, simulated, watch } from "fleetlens";
      const { topology, jobs, routes } = demoFabric();
      await watch(topology, simulated(topology), { jobs, routes, counter: "share of capacity" });`;
    writeNotebook(path.join(folder, "live.ipynb"), [cell]);
    await lab.openNotebook("live.ipynb");
    await lab.runAllCells();
    const viewer = inNotebook();
    await viewer.choose("Job", "4720 · training · 16 nodes");
    await viewer.control("Flat").check();
    await lab.setTheme("dark");
    for (let count = 0; count < 3; count++) {
      const frame = await viewer.frame();
      await expect.poll(viewer.frame).not.toBe(frame);
    }
    expect(await viewer.status()).toMatch(/^Live/);
    expect(await viewer.legend()).toContain("Links 0 100 %");
    expect(await viewer.widget.innerText()).toContain("those that the stream began with");
    expect(await viewer.control("Job").inputValue()).toBe("4720");
    expect(await viewer.area(INKS.dimmedInDark)).toBeGreaterThan(5000);
  });

  test("an opened scan lists its findings, and a cut one says that it was not checked", async () => {
    const { today } = generatedFabric({ hosts: 80, spinesPerPod: 4 });
    const open = async (name: string, text: string) => {
      writeFileSync(path.join(folder, name), text);
      await lab.execute("docmanager:open", {
        path: lab.pathOf(name),
        factory: "fleetlens Network",
      });
      const viewer = overlaysIn(lab.page.locator(".fl-tab:visible .fl-network"));
      await viewer.drawn();
      return viewer;
    };
    const whole = await open("today.ibnetdiscover", today);
    const offered = await lab.page.evaluate(() =>
      window.jupyterapp.docRegistry
        .preferredWidgetFactories("a.iblinkinfo")
        .map(({ name }) => name),
    );
    expect(offered).toContain("fleetlens Network");
    expect(await whole.findings()).toMatch(/Not checked: .*errors.*cn00002.* Fault · degraded/);
    await whole.rows.first().dblclick();
    await whole.drawn();
    expect(await whole.findings()).toContain("What to try");
    const cut = await open("cut.ibnetdiscover", today.slice(0, today.lastIndexOf("HDR")));
    expect(await cut.widget.innerText()).toContain("Its cables were not checked.");
    expect(await cut.rows.count()).toBe(0);
  });
});
