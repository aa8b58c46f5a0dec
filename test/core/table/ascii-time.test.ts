import fc from "fast-check";
import { expect, test } from "vitest";
import { isoInstant } from "../../../kernel-lib/src/core/table/ascii-time";
import { parseTime } from "../../../kernel-lib/src/core/time/parse";
import { zoneNamed } from "../../../kernel-lib/src/core/time/zones";

/** The cell lies between digits, which must not be taken for part of it. */
const shortCut = (cell: string, isUtc = true) =>
  isoInstant(Buffer.from(`7${cell}7777`), 1, 1 + cell.length, isUtc);

test.each(["2024-02-29T23:59:59Z", "2024-03-01 14:05:00", "2024-03-01T14:05:00.1235-03:30"])(
  "the short cut takes %s",
  (cell) => expect(shortCut(cell)).toBe(parseTime(cell, zoneNamed(undefined)).dmy),
);

test("it leaves a time with no offset to a zone that was named", () => {
  expect(shortCut("2024-03-01 14:05:00", false)).toBeNaN();
  expect(shortCut("2024-03-01 14:05:00Z", false)).toBe(Date.UTC(2024, 2, 1, 14, 5));
});

test("it reads a time as the general code does, or declines", () => {
  const time = fc.stringMatching(
    /^[012][09][0-9]{2}-[01][0-3]-[0-3][0-19][T ][0-2][0-4]:[056][09]:[056][09](\.[0-9]{0,10})?(Z|[+-][01][0-5]:[0136][05])?$/,
  );
  const intruder = fc.constantFrom("", "", "", "", "", "", ...".:-+ x5");
  let taken = 0;
  fc.assert(
    fc.property(time, intruder, fc.nat(30), (text, extra, at) => {
      const cell = text.slice(0, at) + extra + text.slice(at + extra.length);
      const instant = shortCut(cell);
      if (Number.isNaN(instant)) return;
      taken++;
      expect(parseTime(cell, zoneNamed(undefined))).toEqual({ dmy: instant, mdy: instant });
    }),
    { seed: 1, numRuns: 10_000 },
  );
  expect(taken).toBeGreaterThan(200);
});
