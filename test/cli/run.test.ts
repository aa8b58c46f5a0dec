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
  ["py.ipynb --out a.html", "not TypeScript"],
])("run %s is refused", async (args, message) => {
  const { status, stderr } = await fleetlens(["run", ...args.split(" ")], { cwd });
  expect(stderr).toContain(message);
  expect(status).toBe(2);
});
