import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { writeInFolder } from "../../kernel-lib/src/io/files/write";
import { provideNotebooks } from "../../kernel-lib/src/jupyter/notebooks";
import { sandbox } from "./sandbox";

it("copies the notebooks that are missing, and never replaces one", () => {
  const { at } = sandbox();
  const copy = (name: string) => readFileSync(at("work/fleetlens-notebooks", name), "utf8");
  writeInFolder(at("source/anomalies.ipynb"), "ours");
  writeInFolder(at("source/explore.ipynb"), "ours");
  writeInFolder(at("source/learn/index.ipynb"), "the course");
  writeInFolder(at("work/fleetlens-notebooks/anomalies.ipynb"), "edited");
  expect(provideNotebooks(at("work"), at("source"))).toBe("fleetlens-notebooks/anomalies.ipynb");
  expect([copy("anomalies.ipynb"), copy("explore.ipynb")]).toEqual(["edited", "ours"]);
  expect(copy("learn/index.ipynb")).toBe("the course");
});

it("only warns when the copies cannot be written", () => {
  const { at, said } = sandbox();
  writeInFolder(at("work/fleetlens-notebooks"), "a file in the way");
  expect(provideNotebooks(at("work"), at("source"))).toBeUndefined();
  expect(said()).toContain("were not copied");
});
