import { createRequire } from "node:module";
import path from "node:path";
import { expect, test } from "vitest";
import * as library from "../../kernel-lib/src";
import { loopbackKernel } from "../support/loopback-kernel";
import { uses } from "./fixtures/7b41c32/every-option";
import { projectRoot, released, releasedJson, temporaryFolder } from "./released";

test("every export is still there, and of the same kind", () => {
  for (const [name, kind] of Object.entries(releasedJson("exports.json"))) {
    if (Array.isArray(kind)) expect(library[name], name).toEqual(expect.arrayContaining(kind));
    else expect(library[name], name).toBeTypeOf("function");
  }
});

test("a fault in the input is a FleetlensError that has its place", async () => {
  const file = released("inputs/matrix.csv");
  const error = await library.readHistory(file).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(library.FleetlensError);
  expect(error).toBeInstanceOf(Error);
  expect(error).toMatchObject({ name: "FleetlensError", place: { file } });
});

test("programs written against the release compile against the built declarations", () => {
  // An import would first search the whole compiler for its exports.
  const ts: typeof import("typescript") = createRequire(__filename)("typescript");
  const files = ["every-type.ts", "every-option.ts"].map(released);
  const options = {
    strict: true,
    skipLibCheck: true,
    module: ts.ModuleKind.Node20,
    lib: ["lib.es2023.d.ts"],
    types: ["node"],
    typeRoots: [path.join(projectRoot, "node_modules/@types")],
    paths: { fleetlens: [path.join(projectRoot, "kernel-lib/dist/index.d.ts")] },
  };
  const host = ts.createCompilerHost(options);
  host.jsDocParsingMode = ts.JSDocParsingMode.ParseNone;
  const problems = ts.getPreEmitDiagnostics(ts.createProgram(files, options, host));
  expect(ts.formatDiagnostics(problems, host)).toBe("");
});

test.each(Object.keys(uses))("every option for %s is still accepted", async (subject) => {
  const folder = temporaryFolder();
  const files = { input: released, output: (name) => path.join(folder, name) };
  loopbackKernel();
  const results = await uses[subject](library, files);
  expect([results].flat()).not.toContain(undefined);
});
