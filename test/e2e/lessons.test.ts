import type { Locator } from "playwright-core";
import { afterEach, beforeAll, expect, test } from "vitest";
import { lesson } from "../../kernel-lib/src";
import { LESSONS } from "../../kernel-lib/src/views/lesson/course";
import { initialValues } from "../../kernel-lib/src/views/lesson/lesson";
import { barePage } from "../support/bare-page";
import { openBrowser } from "../support/browser";

let host: Awaited<ReturnType<typeof barePage>>;

beforeAll(async () => {
  const browser = await openBrowser();
  host = await barePage(browser);
  return () => browser.close();
});
afterEach(() => expect(host.errors).toEqual([]));

/** The read-out as it is drawn, once the figure has caught up. */
async function readout(widget: Locator): Promise<string> {
  await widget.locator('.fl-stage[aria-busy="false"] svg').waitFor();
  return (await widget.locator(".fl-readout text").allTextContents()).join(" | ");
}

const reset = (widget: Locator) => widget.getByRole("button", { name: "Reset" }).click();

async function centreOf(target: Locator) {
  await target.scrollIntoViewIfNeeded();
  const { x, y, width, height } = await target.boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}

async function drag(from: { x: number; y: number }, across: number, down: number) {
  const { mouse } = host.page;
  await mouse.move(from.x, from.y);
  await mouse.down();
  await mouse.move(from.x + across, from.y + down, { steps: 3 });
  await mouse.up();
}

const sliderValues = (widget: Locator) =>
  widget.getByRole("slider").evaluateAll((all) => all.map((one: HTMLInputElement) => one.value));

test.each([...LESSONS])("%s: each slider changes the read-out", async (name, { controls }) => {
  const widget = await host.mount(lesson(name));
  const first = await readout(widget);
  for (const { label, initial, min, max } of Object.values(controls)) {
    const slider = widget.getByRole("slider", { name: label, exact: true });
    await slider.press(initial - min > max - initial ? "Home" : "End");
    expect(await readout(widget), label).not.toBe(first);
    await reset(widget);
    expect(await readout(widget)).toBe(first);
  }
});

test.each([...LESSONS])(
  "%s: each handle follows the pointer and the keys",
  async (name, taught) => {
    const widget = await host.mount(lesson(name));
    const first = await readout(widget);
    const atFirst = await sliderValues(widget);
    const { handles = [] } = taught.scene(initialValues(taught));
    expect(await widget.locator(".fl-handle").count()).toBe(handles.length);
    for (const [index, { label, x, y }] of handles.entries()) {
      const grip = widget.locator(".fl-handle").nth(index);
      await drag(await centreOf(grip), x ? 40 : 0, y ? -30 : 0);
      expect(await readout(widget), label).not.toBe(first);
      await reset(widget);
      await grip.press(x ? "ArrowRight" : "ArrowUp");
      expect(await sliderValues(widget), label).not.toEqual(atFirst);
      await reset(widget);
      await readout(widget);
    }
  },
);

test("the new value lands where it is dropped, and stops at the end of its axis", async () => {
  const widget = await host.mount(lesson("too-hot"));
  expect(await readout(widget)).toMatch(/\+3\.02 .* normal$/);
  const grip = widget.getByRole("button", { name: "New value:" });
  const value = async () => Number(await widget.getByRole("slider").first().inputValue());
  const start = await centreOf(grip);
  const tick = await centreOf(widget.getByText("80", { exact: true }).first());
  await drag(start, tick.x - start.x, 0);
  expect(await readout(widget)).toMatch(/high$/);
  expect(await value()).toBeCloseTo(80, 0);
  const dropped = await centreOf(grip);
  expect(Math.abs(dropped.x - tick.x)).toBeLessThan(2);
  await drag(dropped, -dropped.x, 0);
  expect(await readout(widget)).toMatch(/low$/);
  expect(await value()).toBe(40);
  expect(await widget.getByRole("status").textContent()).toContain("Verdict: low");
});
