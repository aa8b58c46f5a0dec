import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import type { Notebook } from "./jupyter";
import { dahu, projectRoot } from "./shared";

export const scratchFolder = () => mkdtempSync(path.join(tmpdir(), "fleetlens-test-"));

export const dahuParameters = {
  data: dahu.measurements,
  changelog: dahu.changelog,
  outliers: dahu.outliers,
  cluster: "dahu",
  metric: "mean_temperature",
};

/** Copies one of our notebooks to `target`, with values edited into its parameters cell. */
export function copyNotebook(name: string, target: string, parameters: object = {}) {
  const file = path.join(projectRoot, "notebooks", name);
  const notebook: Notebook = JSON.parse(readFileSync(file, "utf8"));
  const cell = notebook.cells.find(({ metadata }) => metadata.tags?.includes("parameters"));
  for (const [key, value] of Object.entries(parameters)) {
    const source = [cell!.source].flat().join("");
    const declaration = new RegExp(`^(const ${key}\\b[^=]*= )[^;]*`, "m");
    if (!declaration.test(source)) throw new Error(`${name} has no parameter ${key}`);
    cell!.source = source.replace(declaration, (_, start) => start + JSON.stringify(value));
  }
  writeFileSync(target, JSON.stringify(notebook));
  return target;
}

/** The position of the cell with this id. */
export function cellIndex(file: string, id: string) {
  const { cells }: { cells: { id: string }[] } = JSON.parse(readFileSync(file, "utf8"));
  return cells.findIndex((cell) => cell.id === id);
}
