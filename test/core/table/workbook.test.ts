import { expect, test } from "vitest";
import { readHistory } from "../../../kernel-lib/src/io/fleet/read-history";
import { fileOf, xlsx, type Grid } from "../../support/table-files";

const read = (grid: Grid, options?: Parameters<typeof xlsx>[1]) =>
  readHistory(fileOf(xlsx({ runs: grid }, options)));
/** A cell that holds this day number, and is formatted as a time. */
const formatted = (days: number) => new Date(Math.round((days - 25_569) * 86_400_000));

test("a merged cell holds for all its rows, and a header may take two", async () => {
  const grid = [
    ["node", "time", "power", null, "temp"],
    [null, null, "min", "max", null],
    ["a", "2024-03-01", 1, 2, 3],
    [null, "2024-03-02", 4, 5, 6],
  ];
  const { series, metrics } = await read(grid, {
    merged: ["A1:A2", "B1:B2", "C1:D1", "E1:E2", "A3:A4"],
  });
  expect(series).toMatchObject([{ node: "a", start: 0, end: 2 }]);
  expect(metrics.map(({ name, values }) => [name, ...values])).toEqual([
    ["power.min", 1, 4],
    ["power.max", 2, 5],
    ["temp", 3, 6],
  ]);
});

test.each([43_890.5, formatted(43_890.5)])("the day %s may count from 1904", async (day) => {
  const { time } = await read(
    [
      ["node", "time", "x"],
      ["a", day, 1],
    ],
    { from1904: true },
  );
  expect([...time]).toEqual([Date.UTC(2024, 2, 1, 12)]);
});

test.each([false, true])("durations and times of day are read (1904: %s)", async (from1904) => {
  const row = ["a", "2024-03-01", formatted(0.75), formatted(1.25 + 0.5 / 86_400)];
  const { time, metrics } = await read([["node", "date", "time", "wall"], row], { from1904 });
  expect([...time]).toEqual([Date.UTC(2024, 2, 1, 18)]);
  expect(metrics).toMatchObject([{ name: "wall", unit: "s", values: Float64Array.of(108_000.5) }]);
});
