import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { startKernel, type TestKernel } from "../support/kernel";

let kernel: TestKernel;
beforeAll(async () => {
  kernel = await startKernel();
});
afterAll(() => kernel.stop());

test.each([
  [
    "a shorthand property",
    [`const cluster = "dahu", metric = "power"`, "({ cluster, metric })"],
    "{ cluster: 'dahu', metric: 'power' }",
  ],
  [
    "a shorthand that a parameter hides",
    ["const x = 1", "[2].map((x) => ({ x }))"],
    "[ { x: 2 } ]",
  ],
  ["a shorthand as a target", ["let a = 1, b = 1", "({ a, b = 3 } = { a: 2 })", "a + b"], "5"],
  ["a renaming pattern", ["const point = { u: 1 }", "const { u: v } = point", "v"], "1"],
  [
    "an import used only later",
    [
      `import { join } from "node:path"; import * as os from "node:os"; import fs from "node:fs"`,
      "typeof join + typeof os.cpus + typeof fs.stat",
    ],
    "functionfunctionfunction",
  ],
  [
    "an import made twice",
    [`import { sep } from "node:path"`, `import { sep } from "node:path"`, "({ sep }).sep.length"],
    "1",
  ],
  ["a const declared again", ["const c = 1", `const c = "one"`, "c.toUpperCase()"], "ONE"],
  [
    "a variable that a function shares",
    ["let n = 0; function bump() { return ++n }", "n = 10; bump()", "n"],
    "11",
  ],
  [
    "a destructured let",
    ["let [p, { q }] = [1, { q: 2 }]; const sum = () => p + q", "p = 5; sum()"],
    "7",
  ],
  ["a let without a value", ["let later: number", "later = 3", "later"], "3"],
  [
    "classes, enums and types",
    [
      "class A { v = 1 }; enum E { One = 1 }; interface I { v: number }",
      "class B extends A {}; const i: I = new B(); i.v + E.One",
    ],
    "2",
  ],
  [
    "a name that is also a global",
    [`const performance = 3, name = "n"`, "name + performance"],
    "n3",
  ],
  [
    "nested awaits",
    ["const one = async () => 1", "await (await Promise.resolve(one))() + await one()"],
    "2",
  ],
  [
    "for await",
    [
      "async function* count() { yield 1; yield 2 }",
      "let total = 0; for await (const k of count()) total += k",
      "total",
    ],
    "3",
  ],
  [
    "an exported declaration",
    ["export const shared = 1; export function get() { return shared }", "get() + shared"],
    "2",
  ],
  [
    "a module cell",
    ["/** @module helper */\nexport const five = 5", `import { five } from "./helper"; five`],
    "5",
  ],
])("cells handle %s", async (_, cells, expected) => {
  let result;
  for (const cell of cells) result = await kernel.evaluate(cell);
  expect(result).toBe(expected);
});

test("a cell that fails declares nothing", async () => {
  await kernel.evaluate("const stable = 1");
  await kernel.run(`const stable = "text", fresh = 2; throw new Error()`);
  expect(await kernel.evaluate("stable.toFixed(1)")).toBe("1.0");
  await expect(kernel.evaluate("fresh")).rejects.toThrow("Cannot find name 'fresh'");
});

test("a missing file can be written, imported and edited", async () => {
  const cell = `import { size } from "./lib/site"; size`;
  await expect(kernel.evaluate(cell)).rejects.toThrow("Cannot find module");
  mkdirSync(join(kernel.folder, "lib"));
  writeFileSync(join(kernel.folder, "lib/site.ts"), "export const size: number = 1");
  expect(await kernel.evaluate(cell)).toBe("1");
  writeFileSync(join(kernel.folder, "lib/site.ts"), "export const size: number = 2");
  await expect.poll(() => kernel.evaluate(cell)).toBe("2");
});

test("a missing package can be installed, and comes before the kernel's", async () => {
  await expect(kernel.evaluate(`import { mine } from "site-tools"`)).rejects.toThrow(
    "Cannot find module",
  );
  for (const name of ["site-tools", "jstat"]) {
    const folder = join(kernel.folder, "node_modules", name);
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, "index.js"), "exports.mine = 1");
    writeFileSync(join(folder, "index.d.ts"), "export const mine: number");
    expect(await kernel.evaluate(`import { mine } from "${name}"; mine`)).toBe("1");
  }
});
