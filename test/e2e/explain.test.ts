import type { Browser } from "playwright-core";
import { afterAll, beforeAll, expect, test } from "vitest";
import { detect, diagnostics, evolution, overview, type View } from "../../kernel-lib/src";
import { barePage } from "../support/bare-page";
import { openBrowser } from "../support/browser";
import { gaussianHistory } from "../support/gaussian-history";
import { overviewIn } from "../support/overview";

const entry = { clusters: "all", nodes: "all", jobid: "12", description: "<b>door</b>" } as const;
const result = detect({ ...gaussianHistory(4, 41), outliers: [entry] }, { metric: "m0" });

let browser: Browser;
let bare: Awaited<ReturnType<typeof barePage>>;
beforeAll(async () => {
  browser = await openBrowser();
  bare = await barePage(browser);
});
afterAll(() => browser?.close());

async function open(shown: View) {
  const view = overviewIn(await bare.mount(shown));
  await view.drawn();
  return view;
}
const offer = () => bare.page.locator(".fl-explainer summary");
const steps = async () => (await bare.page.locator(".fl-steps li").allTextContents()).join("\n");

test("a click on a cell opens its evolution, and offers an explanation that follows the controls", async () => {
  const view = await open(overview(result));
  await view.clickRow("2:0");
  await expect.poll(view.caption).toContain("node 2 ·");
  expect(await offer().textContent()).toContain("node 2, CPU 0 · 1970-01-21");
  await offer().click();
  const { score } = result.rows({ node: 2 })[20];
  await expect.poll(steps).toContain(`${Number(Math.abs(score!).toPrecision(3))}.\nVerdict`);
  expect(await steps()).toContain("job 12 (<b>door</b>)");
  await view.choose("Show", "Long-term (5 jobs)");
  await expect.poll(steps).toContain("r = 5 measurements");
});

test("E explains the keyboard's measurement, and Escape closes it", async () => {
  const view = await open(overview(result));
  await view.widget.locator(".fl-figure").focus();
  for (const key of ["ArrowLeft", "Home", "e"]) await bare.page.keyboard.press(key);
  await expect.poll(steps).toContain("needs 10 measurements and has 0");
  for (const key of ["End", "Enter"]) await bare.page.keyboard.press(key);
  await expect.poll(steps).toContain("n = 39 measurements");
  await bare.page.keyboard.press("Escape");
  expect(await offer().isVisible()).toBe(false);
});

test("a point of an evolution is explained", async () => {
  const view = await open(evolution(result, 1));
  await view.widget.locator(".fl-point-outlier path").click({ force: true });
  await offer().click();
  await expect.poll(steps).toContain("This one is logged, job 12");
});

test("the diagnostics are drawn and saved", async () => {
  const view = await open(diagnostics(result));
  expect(await view.count("lag")).toBe(20);
  expect(String((await view.save("CSV")).content)).toMatch(/^plot,at,expected,seen,synthetic/);
  expect(bare.errors).toEqual([]);
});
