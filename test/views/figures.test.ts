import { existsSync, readdirSync } from "node:fs";
import path from "node:path";
import { encode } from "fast-png";
import { describe, expect, test } from "vitest";
import { toSvg } from "../../kernel-lib/src/io/picture";
import { drawStill, findKind, KIND_NAMES, parsePayload } from "../../kernel-lib/src/views/registry";
import { DARK_THEME, LIGHT_THEME } from "../../kernel-lib/src/views/shared/theme";
import { reviewableSvg } from "../support/reviewable-svg";
import { savedPayloads } from "../support/saved-payloads";
import { projectRoot } from "../support/shared";

// The bytes that zlib writes vary with the version of Node, so a snapshot cannot hold them.
function rasterToUrl({ width, height, pixels }) {
  const png = encode({ width, height, data: pixels }, { zlib: { level: 3 } });
  return `data:image/png;base64,${Buffer.from(png).toString("base64")}`;
}

const snapshots = path.join(__dirname, "snapshots");
// The lessons share their inks, so one of them stands for all in the dark.
const themesOf = ({ kind, name }) =>
  kind === "lesson" && name !== "several-metrics" ? [LIGHT_THEME] : [LIGHT_THEME, DARK_THEME];

const figures = Object.entries(savedPayloads).flatMap(([name, payload]) =>
  themesOf(payload).map((theme) => ({
    file: `${name.toLowerCase().replace(/\W+/g, "-")}.${theme.dark ? "dark" : "light"}.svg`,
    payload,
    theme,
  })),
);

// After a change that is meant, run this file with --update, and look at the figures that changed.
test.each(figures)("the figure $file is as it was", async ({ file, payload, theme }) => {
  const drawing = drawStill(parsePayload(payload), { width: 700, theme, rasterToUrl });
  expect(drawing.description, "what a screen reader says of it").not.toBe("");
  await expect(reviewableSvg(await toSvg(drawing))).toMatchFileSnapshot(path.join(snapshots, file));
});

test("no snapshot is left over", () => {
  const files = figures.map(({ file }) => file);
  expect(readdirSync(snapshots).filter((file) => !files.includes(file))).toEqual([]);
});

describe.each(KIND_NAMES)("the kind %s", (kind) => {
  test("has a snapshot", () => {
    expect(figures.map(({ payload }) => payload.kind)).toContain(kind);
  });

  test("has a widget", () => {
    const mount = `lab-extension/src/widgets/${findKind({ kind }).folder}/mount.ts`;
    expect(existsSync(path.join(projectRoot, mount)), mount).toBe(true);
  });
});
