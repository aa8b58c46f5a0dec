import fc from "fast-check";
import { expect, test } from "vitest";
import { detect } from "../../../kernel-lib/src/fleet/detect/detect";
import { historyFromRows } from "../../../kernel-lib/src/fleet/history/from-rows";

function verdicts(values: number[], sdFloor?: number) {
  const history = historyFromRows(values.map((x, time) => ({ node: "a", time: 1e9 + time, x })));
  return detect(history, { metric: "x", sdFloor })
    .rows()
    .map(({ verdict }) => verdict);
}

test("verdicts do not depend on the unit, nor on the origin with the floor off", () => {
  const value = fc.oneof(
    { arbitrary: fc.integer({ min: 90, max: 110 }), weight: 15 },
    fc.integer({ min: -900, max: 900 }),
  );
  const series = fc.array(value, { minLength: 20, maxLength: 40 });
  const seen = new Set<string>();
  const property = fc.property(
    series,
    fc.integer({ min: -12, max: 12 }),
    fc.integer({ min: -1e9, max: 1e9 }),
    (values, power, shift) => {
      const plain = verdicts(values);
      for (const verdict of plain) seen.add(verdict);
      expect(verdicts(values.map((x) => x * 10 ** power))).toEqual(plain);
      expect(
        verdicts(
          values.map((x) => x + shift),
          0,
        ),
      ).toEqual(verdicts(values, 0));
    },
  );
  fc.assert(property, { seed: 6, numRuns: 100 });
  expect([...seen]).toEqual(expect.arrayContaining(["normal", "high", "low"]));
});
