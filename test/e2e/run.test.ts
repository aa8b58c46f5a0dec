import { spawn } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { toCsv } from "../../kernel-lib/src/core/table/write-csv";
import { openBrowser } from "../support/browser";
import { cliScript, fleetlens } from "../support/cli";
import { writeNotebook } from "../support/jupyter";
import { scratchFolder } from "../support/notebooks";
import { overviewIn } from "../support/overview";
import { isRunning } from "../support/processes";

const MARKUP = "</script><img src=x onerror=window.ran=1>";
const cwd = scratchFolder();
const at = (name: string) => path.join(cwd, name);
const read = (name: string) => readFileSync(at(name), "utf8");
const run = (...args: string[]) => fleetlens(["run", ...args], { cwd });
mkdirSync(at("books"));
afterAll(() => rmSync(cwd, { recursive: true, force: true }));

/** Its first cell holds the parameters. */
function notebook(name: string, sources: string[]) {
  const content = JSON.parse(readFileSync(writeNotebook(at(name), sources), "utf8"));
  content.cells[0].metadata.tags = ["parameters"];
  writeFileSync(at(name), JSON.stringify(content));
  return name;
}

test("a notebook runs in its folder with the values given, and is left unchanged", async () => {
  const file = notebook("books/values.ipynb", [
    'const sizes = [1], url: string = "";',
    'import { readdirSync } from "node:fs";',
    'console.log(sizes[0] + sizes[1], new URL(url).password.length, readdirSync(".").join());',
    'console.log("😀".slice(0, 1)); // \ud83d',
  ]);
  const before = read(file);
  const url = "url=https://me:hunter2@example.org/a";
  expect((await run(file, "-p", "sizes=2,3", "-p", url, "--out", "out.ipynb")).stderr).toBe("");
  const { cells } = JSON.parse(read("out.ipynb"));
  expect(cells[2].outputs[0].text).toEqual([`5 7 ${readdirSync(at("books")).join()}\n`]);
  expect(cells[3].outputs[0].text).toEqual(["\uFFFD\n"]);
  expect(cells[0].source).toBe('const sizes = [2,3], url: string = "https://example.org/a";');
  expect(read("out.ipynb")).not.toContain("hunter2");
  expect(read(file)).toBe(before);
});

test("a failing cell ends the run with its message, and the previous output stays", async () => {
  const file = notebook("books/fails.ipynb", [
    "const a = 1;",
    'throw new Error("No " + "fan");',
    'require("node:fs").writeFileSync("../kept.html", "a later cell ran");',
  ]);
  writeFileSync(at("kept.html"), "last night");
  const { status, stderr } = await run(file, "--out", "kept.html");
  expect(stderr).toMatch(/fails.ipynb: Cell 2, .* failed[^]*Error: No fan/);
  expect(stderr).not.toMatch(/Traceback|\.py/);
  expect([status, read("kept.html")]).toEqual([2, "last night"]);
});

test.runIf(process.platform === "linux").each(["SIGINT", "SIGTERM", "SIGKILL"] as const)(
  "%s leaves no process and no scratch folder",
  async (signal) => {
    const file = notebook(`${signal}.ipynb`, [
      `const child = require("node:child_process").spawn("sleep", ["600"]);
       require("node:fs").writeFileSync("${signal}.json", JSON.stringify([process.pid, process.ppid, child.pid]));
       for (;;) {}`,
    ]);
    const env = { ...process.env, TMPDIR: at(signal) };
    mkdirSync(env.TMPDIR);
    const args = [cliScript, "run", file, "--out", "killed.ipynb"];
    const command = spawn(process.execPath, args, { cwd, env });
    onTestFinished(() => void command.kill());
    await expect.poll(() => read(`${signal}.json`), { timeout: 90_000 }).toContain("]");
    const pids: number[] = JSON.parse(read(`${signal}.json`));
    expect(pids.filter(isRunning)).toHaveLength(3);

    command.kill(signal);
    await expect.poll(() => pids.filter(isRunning), { timeout: 30_000 }).toEqual([]);
    await expect.poll(() => readdirSync(env.TMPDIR)).toEqual([]);
    expect(existsSync(at("killed.ipynb"))).toBe(false);
  },
);

test("a page's widgets work from disk with no network, and have pictures to fall back on", async () => {
  const rows = Array.from({ length: 30 }, (_, day) => {
    return [MARKUP, new Date(Date.UTC(2024, 0, day + 1)).toISOString(), 50 + (day % 3), day % 4];
  });
  writeFileSync(at("stats.csv"), toCsv(["node", "time", "heat", "speed"], rows));
  const file = notebook("books/page.ipynb", [
    'const data: string = "", note: string = "";',
    `import { detect, overview, readHistory, show } from "fleetlens";
     console.log(note);
     await show(overview(detect(await readHistory(data), { metric: "heat" })));`,
  ]);
  const values = ["-p", "data=stats.csv", "-p", `note=${MARKUP}`];
  expect((await run(file, ...values, "--hide-code", "--out", "page.html")).stderr).toBe("");

  const browser = await openBrowser();
  onTestFinished(() => browser.close());
  const address = pathToFileURL(at("page.html")).href;
  const page = await browser.newPage({ offline: true });
  const unexpected: string[] = [];
  page.on("pageerror", ({ message }) => unexpected.push(message));
  page.on("request", (request) => {
    if (!/^(data|blob):/.test(request.url()) && request.url() !== address)
      unexpected.push(request.url());
  });
  await page.goto(address);
  const view = overviewIn(page.locator(".fl-fleet"));
  await expect.poll(view.caption).toContain("heat");
  await view.choose("Metric", "speed");
  await expect.poll(view.caption).toContain("speed");
  expect(await page.locator(".fl-still").isVisible()).toBe(false);
  const text = await page.locator("main").innerText();
  expect(text).toContain(MARKUP);
  expect(text).not.toContain("readHistory");
  expect([await page.evaluate("window.ran"), unexpected]).toEqual([undefined, []]);

  const plain = await browser.newPage({ offline: true, javaScriptEnabled: false });
  await plain.goto(address);
  expect((await plain.locator(".fl-still").boundingBox())?.height).toBeGreaterThan(50);
});
