import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { afterAll, expect, test } from "vitest";
import { run as runProgram } from "../../kernel-lib/src/jupyter/programs";
import { fleetlens } from "../support/cli";
import { besideJupyterLab, nbconvert, writeNotebook } from "../support/jupyter";
import { scratchFolder } from "../support/notebooks";
import { isRunning } from "../support/processes";

const cwd = scratchFolder();
const at = (name: string) => path.join(cwd, name);
const read = (name: string) => JSON.parse(readFileSync(at(name), "utf8"));
const NO_JUPYTER = { FLEETLENS_JUPYTER_LAB: at("no-jupyter-lab") };
afterAll(() => rmSync(cwd, { recursive: true, force: true }));

function run(name: string, sources?: string[], args: string[] = [], env = {}) {
  if (sources) writeNotebook(at(`${name}.ipynb`), sources);
  const all = ["run", `${name}.ipynb`, "--out", `${name}.out.ipynb`, ...args];
  return fleetlens(all, { cwd, env: { ...NO_JUPYTER, ...env } });
}

async function expectValid(name: string) {
  const script =
    "import json, sys, nbformat; nbformat.validate(json.load(open(sys.argv[1], 'rb')))";
  const python = await besideJupyterLab("python");
  expect(await runProgram(python, ["-c", script, at(name)])).toMatchObject({ ok: true, log: "" });
}

test("the result is nbconvert's, with no Jupyter at hand", async () => {
  writeNotebook(at("kinds.ipynb"), [
    'console.log("a\\r\\nb\\rc"); console.error("😀".slice(0, 1)); 6 * 7',
    'import { display, newDisplay } from "tslab";\nconst shown = newDisplay(); shown.text("old");',
    'display.html("<b>\\n</b>"); display.png(Buffer.from("png")); display.text("");',
    'shown.html("new\\nlines");',
    " \n",
    'throw new Error("skipped");',
    'console.log("before"); throw new RangeError("allowed");',
    'require("node:child_process").execSync("echo unseen", { stdio: "inherit" });',
    "# Title",
  ]);
  const notebook = read("kinds.ipynb");
  const old = [{ output_type: "stream", name: "stdout", text: "last\nnight" }];
  for (const cell of notebook.cells) {
    Object.assign(cell, { source: cell.source.split(/(?<=\n)/), outputs: old, execution_count: 9 });
  }
  notebook.cells[0].metadata.trusted = true;
  notebook.cells[5].metadata.tags = ["skip-execution"];
  notebook.cells[6].metadata.tags = ["raises-exception"];
  notebook.cells[8] = { id: "text", cell_type: "markdown", metadata: {}, source: ["# Title"] };
  Object.assign(notebook.metadata, { signature: "sha256:0", own: { b: 1, a: 2 } });
  writeFileSync(at("kinds.ipynb"), JSON.stringify(notebook));

  const [ours, theirs] = await Promise.all([run("kinds"), nbconvert(at("kinds.ipynb"))]);
  expect([ours.status, ours.stderr]).toEqual([0, ""]);
  expect(ours.stdout).not.toContain("unseen");
  for (const { metadata } of theirs.cells) Reflect.deleteProperty(metadata, "execution");
  expect(readFileSync(at("kinds.out.ipynb"), "utf8")).toBe(`${JSON.stringify(theirs, null, 1)}\n`);
  expect(theirs.cells[1].outputs?.[0].data).toEqual({ "text/html": ["new\n", "lines"] });
  await expectValid("kinds.out.ipynb");
});

test.each([
  [2, [undefined, undefined, undefined]],
  [5, ["same", "same", undefined]],
])("the cells' ids suit format 4.%i", async (minor, ids) => {
  const name = `minor-${minor}`;
  const notebook = JSON.parse(readFileSync(writeNotebook(at(name), ["1", "2", "3"]), "utf8"));
  ids.forEach((id, index) => (notebook.cells[index].id = id));
  writeFileSync(at(`${name}.ipynb`), JSON.stringify({ ...notebook, nbformat_minor: minor }));
  expect((await run(name)).stderr).toBe("");
  const result = read(`${name}.out.ipynb`);
  expect([result.nbformat_minor, result.cells[0].id]).toEqual([minor, ids[0]]);
  await expectValid(`${name}.out.ipynb`);
});

test("no output is lost, however many or large, and exit handlers run", async () => {
  const sources = [
    'import { display } from "tslab"; for (let i = 0; i < 20000; i++) display.text(`${i}`);',
    'console.log("x".repeat(3e7));',
    'process.on("exit", () => require("node:fs").writeFileSync("exit.json", "true"));',
  ];
  expect((await run("much", sources, ["--timeout", "999999999"])).stderr).toBe("");
  const [many, large] = read("much.out.ipynb").cells;
  const texts = many.outputs.map(({ data }: { data: object }) => Object.values(data).join());
  expect(texts).toEqual(Array.from({ length: 20000 }, (_, index) => String(index)));
  expect([large.outputs[0].text[0].length, read("exit.json")]).toEqual([3e7 + 1, true]);
});

test("a temporary folder whose path is too long for a socket file will do", async () => {
  const TMPDIR = at("long".repeat(30));
  mkdirSync(TMPDIR);
  expect((await run("long", ["6 * 7"], [], { TMPDIR })).stderr).toBe("");
  expect(read("long.out.ipynb").cells[0].outputs[0].data).toEqual({ "text/plain": ["42"] });
  expect(readdirSync(TMPDIR)).toEqual([]);
});

test.runIf(process.platform === "linux").each([
  ["loop", "for (;;) {}", "longer than --timeout", "6"],
  ["exit", "process.exit(0);", "The kernel ended", "600"],
  ["kill", 'process.kill(process.pid, "SIGKILL");', "The kernel ended", "600"],
  ["number", 'require("tslab").display.raw("text/plain", 5);', "not text", "600"],
])("a cell that fails by %s is named, and leaves no process", async (name, code, cause, limit) => {
  const start = `const child = require("node:child_process").spawn("sh", ["-c", "trap '' INT; exec sleep 600"]);
    require("node:fs").writeFileSync("${name}.json", JSON.stringify([process.pid, child.pid]));`;
  const { status, stderr } = await run(name, [start, code], ["--timeout", limit]);
  expect(stderr).toMatch(new RegExp(`Cell 2, [^]*${cause}`));
  expect([status, existsSync(at(`${name}.out.ipynb`))]).toEqual([2, false]);
  await expect.poll(() => read(`${name}.json`).filter(isRunning)).toEqual([]);
});

test("a kernel that cannot start is quoted", async () => {
  const script = 'if (process.env.JPY_PARENT_PID) { console.error("No room"); process.exit(1); }';
  writeFileSync(at("refuse.cjs"), script);
  const env = { NODE_OPTIONS: `--require ${JSON.stringify(at("refuse.cjs"))}` };
  expect((await run("start", ["1"], [], env)).stderr).toMatch(/could not start[^]*No room/);
});

test("a page with no nbconvert fails without waiting for the cells", async () => {
  writeNotebook(at("page.ipynb"), ["for (;;) {}"]);
  const args = ["run", "page.ipynb", "--out", "page.html"];
  const { status, stderr } = await fleetlens(args, { cwd, env: NO_JUPYTER });
  expect([status, stderr]).toEqual([2, expect.stringContaining("not a working JupyterLab")]);
});
