import path from "node:path";
import { runInNewContext } from "node:vm";
import { transpile } from "@tslab/typescript-for-tslab";
import fc from "fast-check";
import { expect, it } from "vitest";
import { writeInFolder } from "../../kernel-lib/src/io/files/write";
import { sourceOf, type Notebook } from "../../kernel-lib/src/jupyter/notebook-file";
import { anchorPath } from "../../kernel-lib/src/jupyter/parameter-values";
import { withParameters } from "../../kernel-lib/src/jupyter/parameters";
import { sandbox } from "./sandbox";

function set(source: string, values: Record<string, string>, tags = ["parameters"]) {
  const cells = [{ cell_type: "code", source, metadata: { tags } }];
  const notebook: Notebook = { nbformat: 4, metadata: {}, cells };
  return sourceOf(withParameters(notebook, "a.ipynb", new Map(Object.entries(values))).cells[0]);
}

it.each([
  ['const x: string = ""; // a; b', "007", 'const x: string = "007"; // a; b'],
  ["const x = -1", "1e-3", "const x = 0.001"],
  ["let x = true, y = 2;", "False", "let x = false, y = 2;"],
  ["let x: number | undefined;", "4", "let x: number | undefined = 4;"],
  ["const x: string[] = [];", "a, b", 'const x: string[] = ["a","b"];'],
  ["const x: readonly string[] = [];", '["a,b"]', 'const x: readonly string[] = ["a,b"];'],
  ["const x = [\n  8,\n  8,\n];", "4,2", "const x = [4,2];"],
  ["const x: Array<number> = [1];", "", "const x: Array<number> = [];"],
  ['// const x = 1;\nconst x = ";";', "$&", '// const x = 1;\nconst x = "$&";'],
])("in %j, %j takes the declared type", (source, x, expected) => {
  expect(set(source, { x })).toBe(expected);
});

it.each([
  ["const x = 1;", "", "takes a number"],
  ["const x = 1;", "1+1", "takes a number"],
  ["const x = 1;", "1e999", "takes a number"],
  ["const x = true;", "yes", "takes true or false"],
  ["const x = [1];", "1,,2", "takes a list of numbers"],
  ['const x = ["a"];', "[a]", "takes a list of texts"],
  ["const x = { a: 1 };", "2", "cannot be set"],
])("in %j, %j is refused", (source, x, message) => {
  expect(() => set(source, { x })).toThrow(`a.ipynb: The parameter "x" ${message}`);
});

it("offers the nearest names, and says if no cell is tagged", () => {
  const source = 'const data = "", metric = "";';
  expect(() => set(source, { metrik: "a" })).toThrow('there are: "metric", "data"');
  expect(() => set(source, { data: "a" }, [])).toThrow('No cell has the tag "parameters"');
});

it.each([
  ['const x = "old", y = 2;', 'const x = "7", y = 2;'],
  ['y = 2;\nx = "old";', 'y = 2;\nx = "7";'],
  ["x = null", 'x = "7"'],
])("a value also replaces the one that papermill injected as %j", (injected, expected) => {
  const cells = [
    { cell_type: "code", source: 'let x = "", y = 1;', metadata: { tags: ["parameters"] } },
    { cell_type: "code", source: injected, metadata: { tags: ["injected-parameters"] } },
  ];
  const notebook = withParameters(
    { nbformat: 4, metadata: {}, cells },
    "a.ipynb",
    new Map([["x", "7"]]),
  );
  expect(notebook.cells.map(sourceOf)).toEqual(['let x = "7", y = 1;', expected]);
});

it("hands over any text as that text", () => {
  const unit = fc.constantFrom(..."\"'`\\${};/*\n\r\u2028\u2029\0aé");
  const arrives = (x: string) => {
    const code = transpile(set('const x = "", y = 1; [x, y];', { x, y: "2" }));
    expect(runInNewContext(code)).toEqual([x, 2]);
  };
  fc.assert(fc.property(fc.string({ unit }), arrives), { seed: 1 });
});

it("anchors paths, and leaves words and URLs alone", () => {
  const { at } = sandbox();
  writeInFolder(at("here/dahu/stats.csv"), "");
  for (const text of ["dahu/stats.csv", "./dahu", "../new"]) {
    expect(anchorPath(text, at("here"))).toBe(path.resolve(at("here"), text));
  }
  for (const text of ["", "dahu", "GB/s", "beside.csv", "https://example.org/a.csv"]) {
    expect(anchorPath(text, at("here"))).toBe(text);
  }
});
