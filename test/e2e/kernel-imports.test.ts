import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  rmSync,
  symlinkSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { packageRoot, startKernel, type TestKernel } from "../support/kernel";

const project = mkdtempSync(join(tmpdir(), "fleetlens project "));
afterAll(() => rmSync(project, { recursive: true, force: true }));

/** The layout that npm gives a project which depends on fleetlens. */
function installHoisted() {
  const modules = join(project, "node_modules");
  const root = join(modules, "fleetlens");
  if (existsSync(root)) return root;
  mkdirSync(root, { recursive: true });
  for (const path of ["package.json", "kernel-lib/dist"]) {
    cpSync(join(packageRoot, path), join(root, path), { recursive: true });
  }
  for (const name of readdirSync(join(packageRoot, "node_modules"))) {
    symlinkSync(join(packageRoot, "node_modules", name), join(modules, name), "junction");
  }
  return root;
}

describe.each([
  ["a clone, in an unrelated folder", () => ({})],
  ["a clone, inside it", () => ({ within: join(packageRoot, ".cache") })],
  ["an installed package, in an unrelated folder", () => ({ root: installHoisted() })],
  ["an installed package, inside its project", () => ({ root: installHoisted(), within: project })],
])("the kernel of %s", (_, options) => {
  let kernel: TestKernel;
  beforeAll(async () => {
    kernel = await startKernel(options());
  });
  afterAll(() => kernel.stop());

  const atEnd = async (type: string, code: string) =>
    (await kernel.request(type, { code, cursor_pos: code.length })).reply;

  test("imports fleetlens, with types that last into later cells", async () => {
    await kernel.evaluate(`import { FleetlensError } from "fleetlens"`);
    await kernel.evaluate(`const place = new FleetlensError("Bad.", { line: 3 }).place`);
    expect(await kernel.evaluate("place.line")).toBe("3");
    await expect(kernel.evaluate("place.row")).rejects.toThrow("'row' does not exist");
    expect((await atEnd("complete_request", "place.")).matches).toEqual(["column", "file", "line"]);
    expect((await atEnd("inspect_request", "FleetlensError")).data["text/plain"]).toContain(
      "class FleetlensError",
    );
  });

  test("knows Node's types", async () => {
    expect(
      await kernel.evaluate(`import { existsSync } from "node:fs"; existsSync(process.cwd())`),
    ).toBe("true");
    await expect(kernel.evaluate("existsSync(process.pid)")).rejects.toThrow("not assignable");
  });

  test("imports danfojs-node, with types, and shows a DataFrame as a table", async () => {
    await kernel.evaluate(
      `import { DataFrame } from "danfojs-node"; const frame = new DataFrame([{ watts: 120 }])`,
    );
    expect(await kernel.evaluate("frame")).toBe("watts\n  120\n1 row, 1 column");
    expect((await atEnd("complete_request", "frame.groupb")).matches).toEqual(["groupby"]);
  });
});
