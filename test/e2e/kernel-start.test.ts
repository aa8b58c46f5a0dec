// The kernel starts with less than everything, which no cell may be able to tell.
import { execFileSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, expect, onTestFinished, test } from "vitest";
import { packageRoot, startKernel, type TestKernel } from "../support/kernel";

let kernel: TestKernel;
beforeEach(async () => void (kernel = await startKernel()));
afterEach(() => kernel.stop());

test.each([
  [`import { sep } from "node:path"; const wrong: number = sep;`],
  [`import * as os from "os"; const wrong: number = os.hostname();`],
  [`const wrong: number = (await import(/* late */ "node:zlib")).gzipSync("").toString();`],
])("a module of Node has its types in the first cell: %s", async (cell) => {
  expect((await kernel.run(cell)).reply.evalue).toMatch(/not assignable to type 'number'/);
});

test("help has the comments of JavaScript and Node, and earlier names stay", async () => {
  await kernel.evaluate("const watts = [120]");
  const help = async (code: string) => {
    const { reply } = await kernel.request("inspect_request", {
      code,
      cursor_pos: code.length - 1,
    });
    return reply.data["text/plain"];
  };
  expect(await help("watts.map")).toContain("Calls a defined callback function");
  expect(await help("process.cwd")).toContain("current working directory");
  expect(await help(`import { readHistory } from "fleetlens"; readHistory`)).toContain("Reads ");
  expect(await kernel.evaluate("watts[0] + 1")).toBe("121");
});

test("the types that a first cell sees refer to none that are held back", () => {
  const script = `
    const compiler = require(${JSON.stringify(join(packageRoot, "kernel-lib/dist/kernel/set-up"))})
      .createRunner().compiler();
    compiler.convert("", 'import * as all from "fleetlens";');
    const checker = compiler.program().getTypeChecker();
    const files = compiler.program().getSourceFiles();
    const missing = files.flatMap(({ imports }) => imports)
      .filter((name) => name.pos >= 0 && !checker.getSymbolAtLocation(name));
    console.log(JSON.stringify({
      heldBack: files.filter(({ text }) => text === "").length > 10,
      missing: missing.map(({ text }) => text),
    }));
    process.exit();`;
  const printed = execFileSync(process.execPath, ["-e", script], { cwd: kernel.folder });
  expect(JSON.parse(`${printed}`)).toEqual({ heldBack: true, missing: [] });
});

test("a cell loads only the part of the library that it uses", async () => {
  await kernel.evaluate(`import { torus } from "fleetlens"; torus([2, 2]);`);
  const has = (part: string) =>
    kernel.evaluate(`Object.keys(require.cache).some((file) => file.includes("${part}"))`);
  expect([await has("topology"), await has("slurm/round")]).toEqual(["true", "false"]);
});

/** Starts a second kernel, each of whose threads first runs `script`. */
async function startAfter(script: string) {
  const file = join(kernel.folder, "first.cjs");
  writeFileSync(file, script);
  const started = await startKernel({ env: { NODE_OPTIONS: `--require ${JSON.stringify(file)}` } });
  onTestFinished(started.stop);
  return started;
}

test("an interrupt during a slow start leaves a working kernel", async () => {
  const slow = await startAfter(`
    const Module = require("node:module");
    const [load, wait] = [Module._load, Atomics.wait];
    Module._load = (name, ...rest) => {
      if (name === "./set-up") for (const end = Date.now() + 2500; Date.now() < end; );
      return load(name, ...rest);
    };
    // The watchdog first waits when it is on guard.
    if (!require("node:worker_threads").isMainThread) Atomics.wait = (...all) => {
      Atomics.wait = wait;
      process.kill(process.pid, "SIGINT");
      return wait(...all);
    };`);
  expect(await slow.evaluate("6 * 7")).toBe("42");
});

test.each([
  ["at once", ""],
  ["after a wait", "await new Promise((resolve) => setTimeout(resolve));"],
])("a part of the library that a cell loads %s outlives an interrupt", async (_, wait) => {
  const stuck = await startAfter(`
    const [Module, fs] = [require("node:module"), require("node:fs")];
    const load = Module._load;
    Module._load = (name, parent, ...rest) => {
      if (/generators\\.js$/.test(parent?.filename) && !fs.existsSync("loading")) {
        fs.writeFileSync("loading", "");
        for (;;);
      }
      return load(name, parent, ...rest);
    };`);
  const code = `import * as fleetlens from "fleetlens"; ${wait} fleetlens.torus([2, 2]).name`;
  const id = stuck.send("execute_request", { code });
  await expect.poll(() => existsSync(join(stuck.folder, "loading"))).toBe(true);
  stuck.child.kill("SIGINT");
  expect((await stuck.finished(id)).reply.evalue).toBe("The cell was stopped.");
  expect(await stuck.evaluate(code)).toBe("2×2 torus");
});

test("modules that import each other load anew after an interrupt", async () => {
  const at = (name: string) => join(kernel.folder, name);
  writeFileSync(at("b.cjs"), `const a = require("./a.cjs"); exports.read = () => a.watts;`);
  writeFileSync(
    at("a.cjs"),
    `const fs = require("fs");
    exports.read = require("./b.cjs").read;
    if (!fs.existsSync("loading")) for (fs.writeFileSync("loading", ""); ; );
    exports.watts = 120;`,
  );
  const code = `require(${JSON.stringify(at("a.cjs"))}).read()`;
  const id = kernel.send("execute_request", { code });
  await expect.poll(() => existsSync(at("loading"))).toBe(true);
  kernel.child.kill("SIGINT");
  await kernel.finished(id);
  expect(await kernel.evaluate(code)).toBe("120");
});
