import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { decode } from "fast-png";
import { afterAll, expect, test } from "vitest";
import { chart, detect, overview, saveView } from "../../kernel-lib/src";
import { parsePayload } from "../../kernel-lib/src/views/registry";
import { DARK_THEME, inksOf, LIGHT_THEME } from "../../kernel-lib/src/views/shared/theme";
import { smallFleet } from "../support/small-fleet";

const folder = mkdtempSync(path.join(tmpdir(), "fleetlens-save-"));
afterAll(() => rmSync(folder, { recursive: true }));

const view = overview(detect(smallFleet(), { metric: "temperature" }));
const title = "</script><script>alert(1)</script> & co";
const hostile = chart([{ x: 1, y: 2 }], { x: "x", y: "y", title });

async function saved(given, name, options?) {
  await saveView(given, path.join(folder, name), options);
  return readFileSync(path.join(folder, name));
}

test.each([
  [undefined, 900, LIGHT_THEME],
  [{ theme: "dark", width: 600 }, 600, DARK_THEME],
])("a PNG with the options %j shows the alarm on its background", async (options, width, theme) => {
  const picture = decode(await saved(view, "new/overview.PNG", options));
  const colours = Buffer.from(picture.data).toString("hex").match(/.{8}/g);
  expect(picture.width).toBe(width);
  expect(colours[0]).toBe(`${theme.background.slice(1)}ff`);
  expect(colours).toContain(`${inksOf(theme).high.slice(1)}ff`);
});

test("an SVG keeps its words as text, and says that the data is synthetic", async () => {
  expect(String(await saved(view, "overview.svg"))).toMatch(/^<svg .*>[^<]*Synthetic data[^<]*</);
  expect(String(await saved(hostile, "chart.svg"))).toContain("&lt;/script&gt;&lt;script&gt;");
});

test("a page holds the payload as data, and may load nothing from elsewhere", async () => {
  const page = String(await saved(hostile, "chart.html"));
  const [, json] = /<div class="fl-embed"><script type="application\/json">(.*?)<\/script>/.exec(
    page,
  );
  expect(JSON.parse(json)).toEqual(parsePayload(hostile.payload));
  expect(page).not.toContain("<script>alert");
  expect(page).toContain("default-src &#39;none&#39;");
});

test.each([
  ["refused/a.pdf", {}, /ends in .png, .svg or .html/],
  ["refused/a.png", { width: 1e6 }, /width takes a whole number from 300 to 4,000/],
  ["refused/a.png", { theme: "black" }, /theme takes "light" or "dark"/],
])("%s with %j is refused, and nothing is written", async (name, options, message) => {
  await expect(saved(view, name, options)).rejects.toThrow(message);
  expect(readdirSync(folder)).not.toContain("refused");
});
