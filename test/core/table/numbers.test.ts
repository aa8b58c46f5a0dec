import fc from "fast-check";
import { expect, test } from "vitest";
import { readNumber, Shape } from "../../../kernel-lib/src/core/table/numbers";
import { readText, valuesOf, withValues } from "../../fleet/history/read-text";
import { mutationsOf } from "../../support/mutations";

function read(cell: string) {
  const reading = { value: 0, shape: 0 };
  readNumber(`9${cell}9`, 1, cell.length + 1, reading);
  return reading;
}

test("every way of printing a number reads exactly as Number reads it", () => {
  const doubles = fc.oneof(
    fc.double({ noNaN: true, noDefaultInfinity: true }),
    fc.integer().map((integer) => integer / 7919),
  );
  fc.assert(
    fc.property(doubles, fc.nat(18), (value, digits) => {
      for (const text of [String(value), value.toExponential(digits), value.toFixed(digits)]) {
        expect(read(text).value).toBe(Number(text));
        expect(read(text.replace(".", ",")).value).toBe(Number(text));
      }
    }),
    { seed: 1, numRuns: 3000 },
  );
});

test("a damaged number is text, missing or a number, and agrees with Number where plain", () => {
  const damaged = mutationsOf(["-1.5e-3", "1,234.5", "NaN"], [..."019.,eE+- x'−"]);
  fc.assert(
    fc.property(damaged, (cell) => {
      const { value, shape } = read(cell);
      expect(Number.isNaN(value)).toBe(shape === Shape.Text || shape === Shape.Missing);
      if (/^[^x]*\d[^x]*$/.test(cell) && !Number.isNaN(Number(cell))) expect(value).toBe(+cell);
    }),
    { seed: 1, numRuns: 5000 },
  );
});

test.each([
  [
    ["1", "", "NA", "NaN", "null", "None", "-", "#N/A"],
    [1, ...Array(7).fill(NaN)],
  ],
  [
    ["1,234", "2,5"],
    [1.234, 2.5],
  ],
  [
    ["1,234", "2.5"],
    [1234, 2.5],
  ],
  [
    ["1.234", "1.234,5"],
    [1234, 1234.5],
  ],
  [
    ["1.234", "987"],
    [1.234, 987],
  ],
  [
    ["1 234,5", "1\u202f234", "1'234"],
    [1234.5, 1234, 1234],
  ],
  [
    [" +1.5 ", "−2", "1E3", ".5"],
    [1.5, -2, 1000, 0.5],
  ],
])("reads %j", (cells, values) => {
  expect(valuesOf(withValues(cells))).toEqual(values);
});

test("a doubtful mark is settled by another column or the option, and never guessed", () => {
  expect(valuesOf("node;time;x;y\na;1;1,234;0,5\n")).toEqual([1.234]);
  expect(valuesOf(withValues(["1,234"]), { decimalMark: "." })).toEqual([1234]);
  expect(() => readText(withValues(["1,234"]))).toThrow(/line 2.*"1,234".*--decimal-mark/);
  expect(() => readText(withValues(["987", "1.234"], ";"))).toThrow(/line 3.*--decimal-mark/);
});

test("among semicolons, a column of nothing but doubtful points gets a warning", () => {
  const text = withValues(["1.200", "25.000"], ";");
  expect(valuesOf(text)).toEqual([1.2, 25]);
  expect(readText(text).warnings).toEqual([expect.stringMatching(/"1.200".*--decimal-mark/)]);
  expect(readText(withValues(["1.200", "2.5"], ";")).warnings).toEqual([]);
});

test("one stray comma does not turn a column into thousands", () => {
  const cells = [...Array(20).fill("2.345"), "2,5"];
  expect(() => readText(withValues(cells))).toThrow(/"2.345".*--decimal-mark/);
  expect(() => readText(withValues(cells), { decimalMark: "." })).toThrow(/line 22.*"2,5"/);
});

test.each(["Infinity", "-inf", "1e999", "oops", "0x10", "1,5", "10.0.0.1"])(
  "refuses %s among numbers, or skips and counts its row",
  (cell) => {
    const text = withValues(["1.5", cell, "2.5"]);
    expect(() => readText(text)).toThrow(`m.csv, line 3, column "x": "${cell}" is not a`);
    expect(valuesOf(text, { skipBadRows: true })).toEqual([1.5, 2.5]);
    expect(readText(text, { skipBadRows: true }).warnings[0]).toMatch(/1 bad row.*line 3/);
  },
);
