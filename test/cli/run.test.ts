import { readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { afterAll, expect, it } from "vitest";
import { fleetlens } from "../support/cli";
import { copyNotebook, scratchFolder } from "../support/notebooks";

const cwd = scratchFolder();
const source = readFileSync(copyNotebook("anomalies.ipynb", path.join(cwd, "a.ipynb")), "utf8");
writeFileSync(path.join(cwd, "cut.ipynb"), source.slice(0, 100));
writeFileSync(path.join(cwd, "list.ipynb"), "[]");
writeFileSync(path.join(cwd, "py.ipynb"), source.replace(/(?<="language":")typescript/, "python"));
const damage = (name: string, change: object) => {
  const cell = { cell_type: "code", source: "1", metadata: {}, outputs: [], execution_count: null };
  const cells = [cell, { ...cell, ...change }];
  writeFileSync(path.join(cwd, name), JSON.stringify({ ...JSON.parse(source), cells }));
};
damage("kind.ipynb", { cell_type: "cod" });
damage("bare.ipynb", { outputs: undefined });
damage("tags.ipynb", { metadata: { tags: ["a", "a"] } });
afterAll(() => rmSync(cwd, { recursive: true, force: true }));

it.each([
  ["a.ipynb --out a.pdf", "ends with .ipynb or .html"],
  ["a.ipynb --out ./a.ipynb", "the notebook itself"],
  ["a.ipynb --out no/a.html", "a folder that exists"],
  ["a.ipynb --out a.html -p cluster", "NAME=VALUE"],
  ["a.ipynb --out a.html -p data=a -p data=b", "twice"],
  ["a.ipynb --out a.html -p clutser=a", 'Nearest first, there are: "cluster"'],
  ["none.ipynb --out a.html", "none.ipynb: Cannot read"],
  ["cut.ipynb --out a.html", "not JSON"],
  ["list.ipynb --out a.html", "not a notebook"],
  ["kind.ipynb --out b.ipynb", 'damaged: in cell 2, "cell_type" is not valid'],
  ["bare.ipynb --out b.ipynb", 'damaged: in cell 2, "outputs" is missing'],
  ["tags.ipynb --out b.ipynb", 'damaged: in cell 2, "metadata.tags" is not valid'],
  ["py.ipynb --out a.html", "not TypeScript"],
])("run %s is refused", async (args, message) => {
  const { status, stderr } = await fleetlens(["run", ...args.split(" ")], { cwd });
  expect(stderr).toContain(message);
  expect(status).toBe(2);
});
