import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { nbconvert, writeNotebook } from "../support/jupyter";

const folder = mkdtempSync(join(tmpdir(), "fleetlens notebook "));
afterAll(() => rmSync(folder, { recursive: true, force: true }));

test("nbconvert keeps 5,000 lines in order", async () => {
  const cell = "for (let i = 0; i < 5000; i++) console.log(i)";
  const { cells } = await nbconvert(writeNotebook(join(folder, "lines.ipynb"), [cell]));
  const text = cells[0].outputs?.flatMap((output) => output.text).join("");
  expect(text).toBe(Array.from({ length: 5000 }, (_, i) => `${i}\n`).join(""));
});

test("nbconvert fails on a failing cell, with its message", async () => {
  const file = writeNotebook(join(folder, "fails.ipynb"), [`throw new RangeError("too far")`]);
  await expect(nbconvert(file)).rejects.toThrow("RangeError: too far");
});
