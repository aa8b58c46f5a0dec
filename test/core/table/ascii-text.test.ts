import { randomLcg } from "d3-random";
import fc from "fast-check";
import { expect, test } from "vitest";
import { AsciiText } from "../../../kernel-lib/src/core/table/ascii-text";
import { readNumber } from "../../../kernel-lib/src/core/table/numbers";

const ascii = new AsciiText();

/** The cell lies between digits, which must not be taken for part of it. */
function shortCut(cell: string) {
  const reading = { value: NaN, shape: -1 };
  ascii.load(`7${cell}7777`);
  return ascii.readNumber(1, 1 + cell.length, reading) ? reading : undefined;
}

test.each(["0", "-0", "12", "-1.5", "7.662239583e+01", "3.9E-02", "0.12345678"])(
  "the short cut takes %s",
  (cell) => expect(shortCut(cell)?.value).toBe(Number(cell)),
);

test("the short cut reads a cell as the general code does, or declines", () => {
  const number = fc.stringMatching(/^-?\d{0,5}\.?\d{0,14}([eE][+-]?[0-3]?\d)?$/);
  const intruder = fc.constantFrom("", "", "", ...".,/:-+e \t\x7f\0");
  fc.assert(
    fc.property(number, intruder, fc.nat(20), (text, extra, at) => {
      const cell = text.slice(0, at) + extra + text.slice(at);
      const general = { value: NaN, shape: -1 };
      readNumber(cell, 0, cell.length, general);
      expect(shortCut(cell) ?? general).toEqual(general);
    }),
    { seed: 1, numRuns: 5000 },
  );
});

test("a separator is found wherever it lies within the bounds, and nowhere else", () => {
  const text = fc.string({ unit: fc.constantFrom(...",,-+a\0\x7f"), maxLength: 30 });
  fc.assert(
    fc.property(text, text, text, (before, line, after) => {
      ascii.load("é".repeat(100));
      expect(ascii.load(before + line + after)).toBe(true);
      const places = [-1];
      const count = ascii.findAll(0x2c, before.length, before.length + line.length, places);
      const expected = Array.from(line.matchAll(/,/g), ({ index }) => before.length + index);
      expect(places).toEqual([-1, ...expected]);
      expect(count).toBe(expected.length);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test.each(["é", "1,°C", "€".repeat(500), "\ud800"])("text beyond ASCII is declined (%#)", (text) =>
  expect(new AsciiText().load(text)).toBe(false),
);

test("the short cut rounds the long numbers that pandas writes as Number does", () => {
  const random = randomLcg(1);
  const cells = Array.from({ length: 60_000 }, (_, index) => {
    const value = (1 + 9 * random() + random() / 2 ** 30) * 10 ** ((index % 13) - 3);
    return index % 2 ? String(value) : value.toPrecision(17 + (index % 3));
  });
  const readings = cells.map((cell) => shortCut(cell)?.value);
  expect(cells.filter((cell, at) => (readings[at] ?? Number(cell)) !== Number(cell))).toEqual([]);
  expect(readings.filter((value) => value === undefined).length).toBeLessThan(cells.length / 100);
});

test.each(["4503599627370496.5", "4503599627370497.5", "1125899906842624.125"])(
  "the short cut declines %s, which lies between two doubles",
  (cell) => expect(shortCut(cell)).toBeUndefined(),
);
