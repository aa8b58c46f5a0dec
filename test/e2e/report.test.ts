import { readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import path from "node:path";
import { pathToFileURL } from "node:url";
import type { Browser, Page } from "playwright-core";
import { afterAll, beforeAll, expect, it, onTestFinished } from "vitest";
import {
  detect,
  histogram,
  overview,
  saveView,
  topologyFromRows,
  writeReport,
} from "../../kernel-lib/src";
import { embedPayload, standaloneAssets } from "../../kernel-lib/src/report/standalone";
import { openBrowser } from "../support/browser";
import { fleetlens } from "../support/cli";
import { gaussianHistory } from "../support/gaussian-history";
import { contentsOf, scratchFolder, shiftedRows, troubledRows } from "../support/report";
import { dahu, hasShared } from "../support/shared";
import { smallFleet } from "../support/small-fleet";

let browser: Browser;
beforeAll(async () => void (browser = await openBrowser()));
afterAll(() => browser.close());

/** A page with no network. The test fails on any error, or any request that leaves the disk. */
async function open(file: string, fragment = "", options = {}) {
  const page = await browser.newPage({ offline: true, ...options });
  const faults: string[] = [];
  page.on("pageerror", ({ message }) => faults.push(message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("request", (request) => /^http/.test(request.url()) && faults.push(request.url()));
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  await page.goto(pathToFileURL(file).href + fragment);
  return page;
}

const evolutionOf = (page: Page, node: string) =>
  page.locator(".view-evolution svg", { hasText: `node ${node}` }).first();

async function allDrawn(page: Page, figures: number) {
  await page
    .locator(".fl-stage svg")
    .nth(figures - 1)
    .waitFor();
  expect(await page.locator(".fl-error").allTextContents()).toEqual([]);
}

it.skipIf(!hasShared)("drills down to a node of dahu, from disk and offline", async () => {
  const [out, again] = [scratchFolder(), scratchFolder()];
  const args = [dahu.measurements, "--changelog", dahu.changelog, "--outliers", dahu.outliers];
  await fleetlens(["report", ...args, "--out", out]);
  await fleetlens(["report", ...args, "--out", again], { env: { TZ: "Asia/Kathmandu" } });
  expect(contentsOf(again)).toEqual(contentsOf(out));

  const page = await open(path.join(out, "index.html"));
  await page.locator(".grid a", { hasText: "mean_temperature" }).click();
  await allDrawn(page, 8);
  await page.locator(".view-brutal text", { hasText: /^26:0$/ }).click({ force: true });
  await evolutionOf(page, "26").waitFor();
  expect(page.url()).toMatch(/#cluster=dahu&metric=mean_temperature&node=26$/);

  await page.locator(".metrics a", { hasText: "mean_frequency" }).click();
  await evolutionOf(page, "26").filter({ hasText: "mean_frequency" }).waitFor();
});

/** The page, and whatever scrolls in it, if they are wider than their room. */
const sidewaysIn = (page: Page) =>
  page.evaluate(() => {
    for (const details of document.querySelectorAll("details")) details.open = true;
    return [document.documentElement, ...document.querySelectorAll(".scrolls")]
      .filter((one) => one.scrollWidth > one.clientWidth)
      .map((one) => one.textContent.slice(0, 60));
  });

it("answers with no script, and says what changed on a phone's first screen", async () => {
  const long = "a_cluster_whose_name_has_no_place_at_which_a_line_could_break";
  const rows = [...shiftedRows(), ...troubledRows({ cluster: long })];
  const { index, summary } = await writeReport(rows, { out: scratchFolder() });
  // What is left of an 844 px screen between the browser's bars.
  const viewport = { width: 390, height: 664 };
  const expectChangeInSight = async (page: Page) => {
    const line = page.locator(".changed li", { hasText: /node 7: temperature up (19|20)/ });
    const { x, y, width, height } = await line.boundingBox();
    expect(x + width).toBeLessThan(viewport.width);
    expect(y + height).toBeLessThan(viewport.height);
    expect(await sidewaysIn(page)).toEqual([]);
  };
  const plain = await open(index, "", { javaScriptEnabled: false, viewport });
  expect(await plain.locator(".answer").textContent()).toBe(summary);
  await expectChangeInSight(plain);
  const page = await open(index, "#cluster=tiny", { viewport });
  await allDrawn(page, 7);
  await expectChangeInSight(page);

  await page.evaluate((name) => void (location.hash = `cluster=${name}`), long);
  await page.getByRole("heading", { name: long }).waitFor();
  await allDrawn(page, 8);
  expect(await sidewaysIn(page)).toEqual([]);
});

/** Clicks the link, and gives what a paste then gives. */
async function copiedLink(page: Page) {
  await page.getByRole("link", { name: "Link to this view" }).click();
  await page.locator(".choice [role=status]", { hasText: "Copied." }).waitFor();
  await page.evaluate(() => document.body.appendChild(document.createElement("textarea")).focus());
  await page.keyboard.press("ControlOrMeta+V");
  return page.locator("textarea").last().inputValue();
}

it("copies a link that keeps the zoom and the confidence, from disk", async () => {
  const { index } = await writeReport(shiftedRows(), { out: scratchFolder() });
  const page = await open(index, "#cluster=tiny&node=3");
  const brutal = page.locator(".view-brutal");
  await brutal.getByLabel("Confidence").selectOption("0.99");
  const figure = brutal.locator(".fl-stage svg", { hasText: "at 99%" });
  await figure.hover();
  const { x, y, width, height } = await figure.boundingBox();
  await page.mouse.down();
  await page.mouse.move(x + 0.8 * width, y + height / 2, { steps: 2 });
  await page.mouse.up();
  await page.waitForURL(/&from=/);
  const link = await copiedLink(page);
  expect(link).toMatch(
    /index\.html#cluster=tiny&metric=temperature&node=3&confidence=0\.99&from=2024-02-.*&to=2024-03-/,
  );

  const other = await open(index, new URL(link).hash);
  await allDrawn(other, 7);
  for (const view of [".view-evolution", ".view-brutal", ".view-long-term", ".view-share"]) {
    const textIn = (one: Page) => one.locator(`${view} .fl-stage svg`).first().textContent();
    expect(await textIn(other)).toMatch(/at 99%/);
    await expect.poll(() => textIn(page)).toBe(await textIn(other));
  }
  expect(await other.getByRole("button", { name: "Reset zoom" }).count()).toBe(5);
  expect(await page.locator(".view-raw").getByLabel("Confidence").inputValue()).toBe("0.99");
  await other.getByRole("button", { name: "Reset zoom" }).first().click();
  await other.waitForURL(/confidence=0\.99$/);

  await other.evaluate(() => {
    location.hash = "cluster=tiny&metric=heat&node=99&confidence=99&from=2019-01-01&to=2019-02-01";
  });
  await other.locator(".unknown").first().waitFor();
  expect((await other.locator(".unknown").allTextContents()).join("\n")).toMatch(
    /no metric "heat".*\n.*no node "99".*\n.*confidence, "99".*\n.*zoom lies outside/,
  );
  await other.evaluate(() => void (location.hash = "cluster=tiny&from=2024-02-30"));
  await other.locator(".unknown", { hasText: "zoom needs dates" }).waitFor();
});

it("copies a link on plain http, and says when a link's cluster is unknown", async () => {
  const out = scratchFolder();
  await writeReport(troubledRows(), { out });
  const page = await browser.newPage({ offline: true });
  onTestFinished(() => page.close());
  // Loopback counts as secure, so the files are given under a name instead.
  await page.route("**", (route) =>
    route.fulfill({ path: path.join(out, new URL(route.request().url()).pathname) }),
  );
  const link = "http://report.test/index.html#cluster=tiny&metric=power&node=2";
  await page.goto(link, { waitUntil: "commit" });
  await evolutionOf(page, "2").waitFor();
  expect(await page.evaluate(() => "clipboard" in navigator)).toBe(false);
  expect(await copiedLink(page)).toBe(link);

  await page.evaluate(() => void (document.execCommand = () => false));
  await page.getByRole("link", { name: "Link to this view" }).click();
  await page.getByText("The browser would not copy it.").waitFor();
  expect(await page.getByRole("textbox", { name: "Link" }).inputValue()).toBe(link);

  await page.evaluate(() => void (location.hash = "cluster=<b>gone"));
  await page.getByRole("alert").filter({ hasText: "has no cluster <b>gone." }).waitFor();
});

it.each([false, true])(
  "summarises a large cluster, and opens any node (one file: %s)",
  async (singleFile) => {
    const history = gaussianHistory(1300, 200, 2);
    const { index, files } = await writeReport(history, { out: scratchFolder(), singleFile });
    const page = await open(index, "#cluster=gauss&metric=m0&node=1234");
    await evolutionOf(page, "1234").waitFor();
    const summary = (view: string, hasText: string) =>
      page.locator(`${view} .fl-stage svg`, { hasText }).first();
    await summary(".view-brutal", "Summary of 260,000 measurements in 1,300 series").waitFor();
    if (singleFile) return;

    const sizeOf = (start: string) =>
      statSync(files.find((file) => path.basename(file).startsWith(start))).size;
    expect(sizeOf("cluster-gauss")).toBeLessThan(200_000);
    await summary(".view-brutal", "Summary").click();
    await page.getByText("Every measurement of 1 node.").waitFor();
    const node = new URLSearchParams(new URL(page.url()).hash).get("node");
    expect(node).not.toBe("1234");
    await evolutionOf(page, node).waitFor();

    await page.evaluate(() => {
      location.hash = "cluster=gauss&metric=m1&confidence=0.99&from=1970-02-01&to=1970-02-11";
    });
    await summary(".view-brutal", "Summary of 13,000 measurements")
      .filter({ hasText: /m1.*at 99%/ })
      .waitFor();
    await page.getByRole("button", { name: /^Show it/ }).click();
    await summary(".view-joint", "Summary of 13,000 measurements").waitFor();
    expect(await page.locator(".fl-error").allTextContents()).toEqual([]);

    for (const file of files) if (path.basename(file).startsWith("data-")) rmSync(file);
    const stale = await browser.newPage();
    onTestFinished(() => stale.close());
    await stale.goto(`${pathToFileURL(index).href}#cluster=gauss`, { waitUntil: "commit" });
    await stale.locator(".fl-error", { hasText: "may have been made again" }).first().waitFor();
  },
);

it("keeps a served page's address usable after the next night's run", async () => {
  const out = scratchFolder();
  await writeReport(troubledRows(), { out });
  const server = createServer((request, response) => {
    response.end(readFileSync(path.join(out, path.basename(request.url ?? ""))));
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  const page = await browser.newPage();
  onTestFinished(() => page.close());
  await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/index.html`);
  await page.getByRole("link", { name: "tiny 2" }).click();
  await evolutionOf(page, "2").waitFor();

  await writeReport(troubledRows({ days: 31 }), { out });
  await page.reload({ waitUntil: "commit" });
  await evolutionOf(page, "2").waitFor();
  expect(await page.locator("header .note").textContent()).toContain("2024-01-31");
});

it("holds everything in a single file, where names stay text", async () => {
  const cluster = `</script><img src=x onerror=alert(1)>"&#`;
  const nodes = ["a", "<b>&node=a", "c"];
  const links = nodes.map((node) => ({ from: node, to: "switch" }));
  const { index } = await writeReport(troubledRows({ cluster, nodes }), {
    out: path.join(scratchFolder(), "mail.html"),
    singleFile: true,
    title: "</title><img src=x>",
    topology: topologyFromRows({ links }),
  });
  const page = await open(index);
  expect(await page.title()).toBe("</title><img src=x>");
  await page.getByRole("link", { name: `${cluster} ${nodes[1]}` }).click();
  await evolutionOf(page, nodes[1]).waitFor();
  await allDrawn(page, 8);
  await page.locator(".view-topology .fl-network").scrollIntoViewIfNeeded();
  await page.locator(".view-topology .fl-network", { hasText: "score" }).waitFor();
  expect(await page.locator("img").count()).toBe(0);
  await page.setViewportSize({ width: 390, height: 664 });
  await expect.poll(() => sidewaysIn(page)).toEqual([]);
  await page.locator(".home a").click();
  await page.getByText("Latest status").waitFor();
  expect(await page.locator(".unknown").isVisible()).toBe(false);
  await page.evaluate(() => void (location.hash = "cluster=gone"));
  await page.getByRole("alert").filter({ hasText: "has no cluster gone." }).waitFor();
});

it("mounts an embedded payload in any page", async () => {
  const { script, style } = await standaloneAssets();
  const widget = embedPayload(histogram(smallFleet(), { metric: "temperature" }).payload);
  const file = path.join(scratchFolder(), "page.html");
  writeFileSync(file, `<style>${style}</style><script>${script}</script>${widget}`);
  await allDrawn(await open(file), 1);
});

it("a view saved as a page is interactive with no kernel or network", async () => {
  const file = path.join(scratchFolder(), "overview.html");
  await saveView(overview(detect(smallFleet(), { metric: "temperature" })), file);
  const page = await open(file);
  await page.locator(".fl-stage svg", { hasText: "temperature" }).first().waitFor();
  await page.getByLabel("Metric").selectOption(JSON.stringify(["frequency"]));
  await page.locator(".fl-stage svg", { hasText: "frequency" }).first().waitFor();
  expect(await page.locator(".fl-stage").first().textContent()).not.toContain("temperature");
});
