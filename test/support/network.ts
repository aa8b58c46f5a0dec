import type { Locator } from "playwright-core";
import { readWriting, watchWriting } from "./canvas-writing";

/** Drives one network viewer as a user would. */
export function networkIn(widget: Locator) {
  const canvas = widget.locator(".fl-viewport");
  const control = (name: string) => widget.getByLabel(name, { exact: true });
  const words = async (selector: string) =>
    (await widget.locator(selector).innerText()).replace(/\s+/g, " ").trim();

  /** Waits until the picture is up to date and the camera at rest. */
  const drawn = async () => {
    await widget
      .locator(".fl-screen")
      .first()
      .evaluate((screen) => screen.scrollIntoView({ block: "nearest" }));
    await widget.evaluate(
      (root: HTMLElement) =>
        new Promise<void>((resolve) => {
          const check = () => root.dataset.flying === "false" && resolve();
          root.addEventListener("fl-drawn", check);
          if (root.querySelector('.fl-screen[aria-busy="false"]')) check();
        }),
    );
  };

  const find = async (name: string) => {
    await control("Find").fill(name);
    await control("Find").press("Enter");
    await drawn();
  };

  /** The canvas's colour at its centre, where `find` puts a node. */
  const centreColour = () =>
    canvas.evaluate((node: HTMLCanvasElement) => {
      const { data } = node.getContext("2d")!.getImageData(node.width >> 1, node.height >> 1, 1, 1);
      return `#${[...data.slice(0, 3)].map((byte) => byte.toString(16).padStart(2, "0")).join("")}`;
    });

  return {
    widget,
    canvas,
    control,
    drawn,
    find,
    centreColour,
    status: () => words(".fl-status"),
    legend: () => words(".fl-legends"),
    selection: () => words(".fl-inspector"),
    frame: () => words(".fl-frame-caption"),
    hottest: (kind: "nodes" | "links") => control(`Hottest ${kind}`).getByRole("button"),

    async choose(name: string, label: string) {
      await control(name).selectOption({ label });
      await drawn();
    },

    async slide(name: string, value: number) {
      await control(name).fill(String(value));
      await drawn();
    },

    /** A node's colour on the canvas. It switches to the flat view, which has no shading. */
    async colourOf(name: string) {
      await control("Flat").check();
      await drawn();
      await find(name);
      return centreColour();
    },

    /** What is written on the canvas. It zooms in and out again, to see it being written. */
    async labels() {
      await canvas.evaluate(watchWriting);
      await canvas.press("+");
      await canvas.press("-");
      await drawn();
      return canvas.evaluate(readWriting);
    },

    /** The share of the canvas that is not background. */
    coverage: () =>
      canvas.evaluate((node: HTMLCanvasElement) => {
        const { data } = node.getContext("2d")!.getImageData(0, 0, node.width, node.height);
        const words = new Uint32Array(data.buffer);
        const counts = new Map<number, number>();
        for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
        return 1 - [...counts.values()].reduce((a, b) => Math.max(a, b)) / words.length;
      }),
  };
}
