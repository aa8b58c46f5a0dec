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
  ["a shorthand that a parameter hides", ["const x = 1", "[2].map((x) => ({ x }))[0]"], "{ x: 2 }"],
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
    "a const declared again, in an earlier function",
    ["const th = 5; function limit() { return th }", "const th = 10", "limit()"],
    "10",
  ],
  [
    "a function, a class and an import declared again, in an earlier function",
    [
      `import { EOL } from "node:os"; function f() { return 1 }; class K { v = 1 }
       const { z } = { z: 1 }, all = () => [f(), new K().v, EOL, { z }.z].join()`,
      `function f() { return 2 }; class K { v = 3 }; const EOL = "4", z = 5`,
      "all()",
    ],
    "2,3,4,5",
  ],
  [
    "a pattern over an iterable",
    [
      "const [s, t = s + 1, ...more] = new Set([1]); let { w = 4, ...rest } = { w: undefined, y: 5 }",
      "[s, t, more.length, w, rest.y].join()",
    ],
    "1,2,0,4,5",
  ],
  [
    "var in loops and blocks",
    [
      `var at, item; for (var at: any = 0; at < 2; at++) { var inner = at }
       for (var key in { k: 1 }); for (var [item] of [[7]] as any); const seen = [inner, key]`,
      "[at, ...seen, item].join()",
    ],
    "2,1,k,7",
  ],
  [
    "local names that hide shared ones",
    [
      "const h = 1; function hide(h: number) { { const h = 3 } return { h }.h }; h: for (const h of [5]) break h",
      "hide(2) + h",
    ],
    "3",
  ],
  [
    "the names of functions and classes",
    [
      "const arrow = async () => await 1, Made = class {}; class S { static one = new S() }",
      "[arrow.name, Made.name, S.one instanceof S].join()",
    ],
    "arrow,Made,true",
  ],
  [
    "a function used before its line",
    ["const hoisted = twice(2); function twice(n: number) { return 2 * n }", "hoisted"],
    "4",
  ],
  [
    "a namespace and a dynamic import",
    [
      `namespace N { export const v = 1 }; const { sep: slash } = await import("node:path")`,
      "N.v + slash.length",
    ],
    "2",
  ],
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
  ["a var read before its line", ["var cache: any = cache || { n: 1 }", "cache.n"], "1"],
  ["a var repeated without a value", ["var again = 5; var again: number", "again"], "5"],
  [
    "a call that has no this",
    [
      "const mine = 1; function clobber(_?: unknown) { this.mine = 2 }; clobber(); clobber``",
      "mine",
    ],
    "1",
  ],
  [
    "an imported variable that changes",
    [
      "/** @module tally */\nexport let tally = 0; export function raise() { tally++ }",
      `import { tally, raise } from "./tally"; const read = () => tally; raise(); const first = read()`,
      "raise(); [first, read(), tally].join()",
    ],
    "1,2,2",
  ],
  [
    "a name that was passed on from a module",
    [`export { delimiter } from "node:path"`, "const delimiter = 4", "delimiter"],
    "4",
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

test("a cell that fails keeps what it had declared, with values and types", async () => {
  await kernel.evaluate("const stable = 1, replaced = 1, half = 1; class Old { n = 1 }");
  await kernel.evaluate(`import { extname } from "node:path"; var loose = 1`);
  const { reply } = await kernel.run(`
    import { basename as base, type ParsedPath } from "node:path";
    interface Fan { rpm: number }
    const replaced = "text", fan: Fan = { rpm: await Promise.resolve(9) };
    class Rack { size = 42 }
    let count = 1; count++;
    async function rpm() { return (await fan).rpm }
    const readLate = () => fresh;
    const early = 3, { half, none: { deeper } } = { half: "a", none: null as any };
    const stable = "text", fresh = 2, extname = 0;
    var loose = "text";
    import { tmpdir } from "node:os";
    class Old { text = "" }`);
  expect(reply.ename).toBe("TypeError");
  expect(
    await kernel.evaluate(`[base("a/b"), replaced.toUpperCase(), await rpm(), new Rack().size,
      ++count, early, stable.toFixed(1), half.toFixed(1), new Old().n].join()`),
  ).toBe("b,TEXT,9,42,3,3,1.0,1.0,1");
  expect(await kernel.evaluate(`loose.toFixed() + extname("a.ts")`)).toBe("1.ts");
  for (const [code, message] of [
    ["fresh", "Cannot find name 'fresh'"],
    ["tmpdir", "Cannot find name 'tmpdir'"],
    ["fan.watts", "does not exist on type 'Fan'"],
    ["({} as ParsedPath).watts", "does not exist on type 'ParsedPath'"],
    ["early = 4", "it is a constant"],
    ["readLate()", "fresh is not defined"],
  ]) {
    await expect(kernel.evaluate(code)).rejects.toThrow(message);
  }
});

test("the variables stay quick to reach after a failed pattern, and after an import replaces one", async () => {
  await kernel.evaluate(`const posix = 1; import { setFlagsFromString } from "node:v8";
    setFlagsFromString("--allow-natives-syntax");
    const isFast = new Function("object", "return %HasFastProperties(object)")`);
  await kernel.run("const { one, two, three: { four } } = { one: 1, two: 2 } as any");
  expect(await kernel.evaluate(`import { posix } from "node:path"; posix.sep`)).toBe("/");
  expect(await kernel.evaluate(`isFast(eval("exports"))`)).toBe("true");
});

test("an error in an imported file has that file's line and source", async () => {
  const source = `interface Unused {}\n\nexport function broken() {\n  throw new Error("a");\n}`;
  writeFileSync(join(kernel.folder, "broken.ts"), source);
  const { reply } = await kernel.run(`import { broken } from "./broken"; broken()`);
  expect(reply.traceback.slice(1, 3)).toEqual([
    "    at broken (broken.ts, line 4)",
    `        throw new Error("a");`,
  ]);
});

test("a traceback leaves out the passwords and tokens on a line", async () => {
  const source = `const apiToken: string = 'a\\'1'; export const db = { password: "b2", url: "pg://me:c3@host?pw=d4", port: JSON.parse("") }`;
  writeFileSync(join(kernel.folder, "login.ts"), source);
  const { reply } = await kernel.run(`import { db } from "./login"`);
  expect(reply.traceback).toContain(
    `        const apiToken: string = '…'; export const db = { password: "…", url: "pg://host", port: JSON.parse("") }`,
  );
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
