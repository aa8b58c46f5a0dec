import type { Locator } from "playwright-core";
import { networkIn } from "./network";

/** Drives one what-if panel as a user would. */
export function tuningIn(widget: Locator) {
  const viewer = networkIn(widget);
  const comparison = widget.getByLabel("Comparison");
  const press = (name: string) => widget.getByRole("button", { name, exact: true }).click();
  const picture = (canvas: Locator) =>
    canvas.evaluate((node: HTMLCanvasElement) => node.toDataURL());
  const drawn = async (part: Locator) => {
    await part.scrollIntoViewIfNeeded();
    await part.and(widget.locator('[aria-busy="false"]')).waitFor();
  };
  const text = async (part: Locator) => (await part.innerText()).replace(/\s+/g, " ").trim();

  return {
    widget,
    comparison,
    press,
    control: viewer.control,
    caption: viewer.frame,
    choose: (name: string, label: string) => viewer.control(name).selectOption({ label }),
    rows: async () => Promise.all((await widget.locator(".fl-trials tbody tr").all()).map(text)),
    async picture() {
      await drawn(widget.locator(".fl-body .fl-screen"));
      return picture(widget.locator(".fl-body canvas"));
    },
    async compare(...trials: number[]) {
      for (const trial of trials) await viewer.control(`Compare trial ${trial}`).check();
    },
    /** The pictures of the comparison, and its legend. */
    async compared() {
      await drawn(comparison.locator(".fl-panes"));
      const canvases = await comparison.locator("canvas:visible").all();
      return {
        pictures: await Promise.all(canvases.map(picture)),
        legend: await text(comparison.locator(".fl-legends")),
      };
    },
  };
}
