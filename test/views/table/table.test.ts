import { runInNewContext } from "node:vm";
import { expect, test } from "vitest";
import { table } from "../../../kernel-lib/src";
import { drawStill, parsePayload } from "../../../kernel-lib/src/views/registry";
import { pack } from "../../../kernel-lib/src/views/shared/pack";
import { openTable } from "../../../kernel-lib/src/views/table/codec";
import { cellWriters, sortedRows, tableCsv } from "../../../kernel-lib/src/views/table/model";
import { surface } from "../../support/small-fleet";

const saved = (rows, options?) =>
  parsePayload(JSON.parse(JSON.stringify(table(rows, options).payload)));
const columnOf = (values) => openTable(saved(values.map((value) => ({ value }))));
const written = (values) => {
  const column = columnOf(values);
  return column.rows.map(([cell]) => cellWriters(column)[0](cell));
};

test.each([
  ["number", [1, null, NaN, 2n]],
  ["time", [new Date(0), "2024-03-01", "2024-03-01T02:10:00Z", undefined]],
  ["text", ["007", "13"]],
  ["text", [1, "a"]],
  ["text", ["2024-02-30"]],
  ["number", [2n ** 64n]],
])("a column is of %s only if all its values are (%#)", (type, values) => {
  expect(columnOf(values).columns).toEqual([{ title: "value", type }]);
});

test("no number becomes another", () => {
  const numbers = [2.08e-18, 0.1 + 0.2, 1234567.8, 20240301021, -3, -Infinity, 1.5e300, NaN];
  expect(written(numbers).join(" ")).toBe(
    "2.08e-18 0.3 1234568 20240301021 −3 −Infinity 1.5e+300 NaN",
  );
  expect(written([-0, 1e21, 0.9999999, null, -(2n ** 64n) - 1n]).join(" ")).toBe(
    "−0 1e+21 1.00000  −18446744073709551617",
  );
});

test("times are in UTC, and as precise as their column needs", () => {
  expect(written(["2024-03-01", null])).toEqual(["2024-03-01", ""]);
  expect(written(["2024-03-01", "2024-03-01T02:10:00Z"])[0]).toBe("2024-03-01 00:00");
  expect(written(["2024-03-01T02:10:00.250Z"])).toEqual(["2024-03-01 02:10:00.250"]);
});

test("lists and objects are spelt out, even one that holds itself", () => {
  const loop = { name: "a" };
  loop.self = loop;
  expect(written([["n1", "n2"], loop, true])).toEqual([
    "n1, n2",
    "{name: a, self: {name: a, self: …}}",
    "true",
  ]);
});

test("dates and objects from a cell, which has classes of its own, are read alike", () => {
  expect(written(runInNewContext("[new Date(0)]"))).toEqual(["1970-01-01"]);
  expect(written(runInNewContext("[{ a: 1 }, new Set([1, 2])]"))).toEqual(["{a: 1}", "1, 2"]);
});

test("names sort naturally and numbers by value, with missing values last either way", () => {
  const sorted = (values, descending) =>
    sortedRows(columnOf(values), { column: 0, descending }).map((row) => values[row]);
  expect(sorted(["cn10", null, "cn2", "cn1"], false)).toEqual(["cn1", "cn2", "cn10", null]);
  expect(sorted([null, 9, Infinity, 1e-18, -1, 10], true)).toEqual([
    Infinity,
    10,
    9,
    1e-18,
    -1,
    null,
  ]);
  expect(sorted([NaN, Infinity, 1, Infinity], false)).toEqual([1, Infinity, Infinity, NaN]);
  const huge = 2n ** 64n;
  expect(sorted([huge + 1n, 2, -huge, huge], false)).toEqual([-huge, 2, huge, huge + 1n]);
});

test("the CSV has every digit, keeps a formula as text, and labels synthetic data", () => {
  const rows = [{ node: "=1+1", time: new Date(0), p: 0.1 + 0.2 }, { node: "b" }];
  expect(tableCsv(openTable(saved(rows, { synthetic: true })), [1, 0])).toBe(
    "node,time,p,synthetic\nb,,,true\n'=1+1,1970-01-01T00:00:00.000Z,0.30000000000000004,true\n",
  );
  expect(tableCsv(columnOf([-0, NaN, 2n ** 64n]), [0, 1, 2])).toBe(
    'value\n-0\n""\n18446744073709551616\n',
  );
});

test("rows past either limit are left out, and it says so", () => {
  const many = saved(Array.from({ length: 12_000 }, (_, index) => ({ index })));
  expect(drawStill(many, surface).description).toMatch(
    /^12,000 rows, 1 column\n.*first 1,000 of 12,000 rows.*other 11,000\.$/s,
  );
  expect(columnOf(Array(5).fill("x".repeat(1.5e5))).leftOut).toBe(3);
  expect(saved(Array(12_000).fill({ a: 1 }), { storedRows: 11_000 }).leftOut).toBe(1000);
});

test("the plain text is a table, and the picture says which columns it lacks", () => {
  const rows = [
    { node: "cn1", p: 2.08e-18 },
    { node: "cn10", p: 1 },
  ];
  expect(drawStill(saved(rows), surface).description).toBe(
    "2 rows, 2 columns\nnode         p\ncn1   2.08e-18\ncn10         1",
  );
  const wide = Object.fromEntries(Array.from({ length: 50 }, (_, index) => [`c${index}`, 1]));
  expect(drawStill(saved([wide]), surface).description).toMatch(/Not drawn: \d+ more columns/);
  expect(drawStill(saved([]), surface).description).toBe("0 rows, 0 columns");
});

test("bad input is refused", () => {
  expect(() => table([1, 2])).toThrow("table takes an array with an object for each row");
  expect(() => table([{ node: 1 }], { columns: ["nod"] })).toThrow(/no column "nod".*"node"/);
  expect(() => openTable({ ...saved([{ a: 1 }]), rows: pack([["text"]]) })).toThrow("damaged");
});
