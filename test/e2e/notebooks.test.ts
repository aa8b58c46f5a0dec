import { cpSync, readdirSync, rmSync } from "node:fs";
import path from "node:path";
import { afterAll, expect, test } from "vitest";
import { MIME_TYPE } from "../../kernel-lib/src/views/payload";
import { nbconvert } from "../support/jupyter";
import { scratchFolder } from "../support/notebooks";
import { projectRoot } from "../support/shared";

const source = path.join(projectRoot, "notebooks");
const names = readdirSync(source, { recursive: true, encoding: "utf8" }).filter(
  (name) => name.endsWith(".ipynb") && !name.includes(".ipynb_checkpoints"),
);
const folder = scratchFolder();
cpSync(source, folder, { recursive: true });
afterAll(() => rmSync(folder, { recursive: true, force: true }));

test.each(names)("%s runs under nbconvert, and each view has a picture", async (name) => {
  const { cells } = await nbconvert(path.join(folder, name));
  const outputs = cells.flatMap((cell) => cell.outputs ?? []);
  expect(outputs.filter((output) => output.name === "stderr")).toEqual([]);
  const views = outputs.flatMap(({ data }) => (data?.[MIME_TYPE] ? [data] : []));
  expect(views.length).toBeGreaterThan(0);
  for (const data of views) {
    expect(Object.keys(data).sort()).toEqual([MIME_TYPE, "image/png", "text/plain"]);
    expect(String(data["image/png"])).toMatch(/^iVBORw0KGgo.{3000}/);
  }
});
