import { readFileSync, writeFileSync } from "node:fs";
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
import { contentsOf, scratchFolder, troubledRows } from "../support/report";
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

it("answers with no script, and fits a phone", async () => {
  const { index, summary } = await writeReport(troubledRows(), { out: scratchFolder() });
  const viewport = { width: 390, height: 800 };
  const plain = await open(index, "", { javaScriptEnabled: false, viewport });
  expect(await plain.locator(".answer").textContent()).toBe(summary);
  const page = await open(index, "#cluster=tiny", { viewport });
  await allDrawn(page, 8);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
});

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
  await page.locator(".home a").click();
  await page.getByText("Latest status").waitFor();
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
