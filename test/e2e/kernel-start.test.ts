// The kernel starts with less than everything, which no cell may be able to tell.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test } from "vitest";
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
