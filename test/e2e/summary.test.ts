import { afterAll, beforeAll, expect, test } from "vitest";
import { detect } from "../../kernel-lib/src";
import { DEFAULT_LOOK } from "../../kernel-lib/src/views/overview/overview";
import { Explorer, LIMITS } from "../../kernel-lib/src/views/summary/explorer";
import { barePage } from "../support/bare-page";
import { openBrowser } from "../support/browser";
import { largeFleet } from "../support/large-fleet";

let browser;
beforeAll(async () => void (browser = await openBrowser()));
afterAll(() => browser.close());

test("a summary reads with no kernel, and with one zooms down to measurements and back", async () => {
  const result = detect(largeFleet(), { metric: "m0" });
  const explorer = new Explorer(result, result.settings, DEFAULT_LOOK, {
    ...LIMITS,
    detailValues: 10_000,
  });
  const { page, errors, mount } = await barePage(browser);
  await page.setViewportSize({ width: 1100, height: 1000 });
  const widget = await mount({ payload: explorer.summary() });
  const sees = (text: string | RegExp) =>
    widget.getByText(text).filter({ visible: true }).first().waitFor();
  const pointAt = async (node: number, job: number) => {
    const { x, y, width, height } = (await widget
      .locator(".fl-cells image")
      .first()
      .boundingBox())!;
    await page.mouse.move(x + (width * job) / 520, y + (height * node) / 700);
  };
  const back = async () => {
    await widget.getByRole("button", { name: "Back" }).click();
    await sees("Summary of 364,000 measurements");
    await widget.locator('.fl-stage[aria-busy="false"]').waitFor();
  };

  await sees("Summary of 364,000 measurements");
  await sees("This is the saved summary");
  expect(await widget.getByLabel("Nodes").isDisabled()).toBe(true);
  await pointAt(421.3, 334);
  expect(await widget.getByRole("tooltip").innerText()).toMatch(/node 421[^]*high \(worse\)/);

  await page.exposeFunction("answer", (query) => ({ value: explorer.answer(query) }));
  await page.evaluate(() =>
    window.widget.connect({
      onClose() {},
      request: (_, query) => window.answer(query),
    }),
  );
  await page.mouse.down();
  await page.mouse.up();
  await sees("Every measurement of 1 node.");
  await sees("gauss · node 421");
  await widget.locator(".fl-fleet .fl-cells image").click();
  await sees(/^Explain gauss · node 421/);
  await back();

  await pointAt(351, 260);
  await page.mouse.down();
  await pointAt(524, 390);
  await page.mouse.up();
  await sees(/Summary of 22,\d+ measurements in 175 series/);
  await back();

  await widget.getByLabel("Nodes").fill("70-79");
  await sees("Every measurement of 10 nodes.");
  await back();
  expect(await widget.getByLabel("Nodes").inputValue()).toBe("");
  expect(errors).toEqual([]);
});
