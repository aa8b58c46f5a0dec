import { execFileSync, spawnSync } from "node:child_process";
import { copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { packageRoot } from "../support/kernel";

const folder = mkdtempSync(join(tmpdir(), "fleetlens-bytecode-"));
const file = join(folder, "compiler.bytecode");
let saved: Buffer;

/** Loads a copy of the module in a new process, and prints an expression about it. */
function print(expression: string, first = "") {
  const script = `${first}; require("./compiler-code").compiler.${expression}`;
  const env = { ...process.env, NODE_PATH: join(packageRoot, "node_modules"), FORCE_COLOR: "0" };
  return `${execFileSync(process.execPath, ["-p", script], { cwd: folder, env })}`.trim();
}

beforeAll(() => {
  for (const name of ["compiler-code.js", "bytecode.js"]) {
    copyFileSync(join(packageRoot, "kernel-lib/dist/kernel", name), join(folder, name));
  }
  print("saveBytecode()");
  saved = readFileSync(file);
});
afterAll(() => rmSync(folder, { recursive: true }));

test("the bytecode is used, and names no folder of the machine that saved it", () => {
  writeFileSync(file, saved);
  expect(print("usedBytecode")).toBe("true");
  expect(saved.includes(packageRoot)).toBe(false);
});

test.each(["version", "arch"])("bytecode from another process.%s is passed over", (name) => {
  writeFileSync(file, saved);
  const pretend = `Object.defineProperty(process, "${name}", { value: "other" })`;
  expect(print("usedBytecode", pretend)).toBe("false");
});

test.each([
  ["damaged", () => Buffer.from(saved).fill(0xff, 5000, 9000)],
  ["empty", () => ""],
])("%s bytecode is passed over", (_, content) => {
  writeFileSync(file, content());
  expect(print("usedBytecode")).toBe("false");
});

test("the command starts from its bytecode too, and names no folder of the machine", () => {
  const built = join(packageRoot, "kernel-lib/dist/cli");
  const script = `console.error(require(${JSON.stringify(join(built, "main.js"))}).usedBytecode)`;
  const { stderr } = spawnSync(process.execPath, ["-e", script, "fleetlens", "--version"], {
    env: { PATH: process.env.PATH },
  });
  expect(`${stderr}`).toBe("true\n");
  for (const name of ["bundle.js", "bundle.bytecode"]) {
    expect(readFileSync(join(built, name)).includes(packageRoot)).toBe(false);
  }
});
