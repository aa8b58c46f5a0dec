import path from "node:path";
import { decode } from "fast-png";
import type { Locator, Page } from "playwright-core";
import { contentOf } from "./browser";
import { projectRoot } from "./shared";

/** Drives one overview or evolution widget as a user would. */
export function overviewIn(widget: Locator) {
  const page = widget.page();
  const drawn = () => widget.locator('.fl-stage[aria-busy="false"] svg').waitFor();
  const cells = widget.locator(".fl-cells image");
  const texts = async (name: string) => {
    await drawn();
    return widget.locator(`.fl-${name} text`).allTextContents();
  };

  /** The point of the window on a row, at a share of the heatmap's width. */
  const pointOn = async (label: string, share: number) => {
    await drawn();
    const row = widget.locator(".fl-row-label").getByText(label, { exact: true });
    await row.evaluate((node) => node.scrollIntoView({ block: "center" }));
    const [text, image] = [(await row.boundingBox())!, (await cells.boundingBox())!];
    return [image.x + image.width * share, text.y + text.height / 2 - 1] as const;
  };

  return {
    widget,
    drawn,
    texts,
    pointOn,
    caption: async () => (await texts("caption")).join(" "),
    count: (name: string) => widget.locator(`.fl-${name} > *`).count(),
    clickRow: async (label: string) => page.mouse.click(...(await pointOn(label, 0.5))),
    choose: (control: string, label: string) =>
      widget.getByLabel(control, { exact: true }).selectOption({ label }),
    tooltip: async () => (await widget.getByRole("tooltip").innerText()).replace(/\s+/g, " "),

    /** How many pixels of each `#rrggbb` the heatmap takes on screen. */
    async colours() {
      await drawn();
      const { data, channels } = decode(await cells.screenshot());
      const counts = new Map<string, number>();
      for (let at = 0; at < data.length; at += channels) {
        const colour = `#${Buffer.from(data.slice(at, at + 3)).toString("hex")}`;
        counts.set(colour, (counts.get(colour) ?? 0) + 1);
      }
      return counts;
    },

    async save(format: string) {
      const download = page.waitForEvent("download");
      await widget.getByRole("button", { name: format }).click();
      const file = await download;
      return { name: file.suggestedFilename(), content: await contentOf(file) };
    },
  };
}

/** Renews a picture of the docs, when FLEETLENS_SCREENSHOTS is set. */
export async function screenshotForDocs(target: Page | Locator, name: string) {
  if (!process.env.FLEETLENS_SCREENSHOTS) return;
  await target.screenshot({ path: path.join(projectRoot, "docs/images", `${name}.png`) });
}
