import { readFileSync } from "node:fs";
import path from "node:path";
import { Readable } from "node:stream";
import fc from "fast-check";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { detect } from "../../../kernel-lib/src/fleet/detect/detect";
import type { History } from "../../../kernel-lib/src/fleet/history/history";
import { readHistory } from "../../../kernel-lib/src/io/fleet/read-history";
import { dahu, hasShared } from "../../support/shared";
import { delimited, fileOf, folderOf, WRITERS, xlsx, type Grid } from "../../support/table-files";

const noon = new Date("2020-03-01T12:00:00Z");
const grid: Grid = [
  ["node", "time", "power"],
  ["a", noon, 95],
];
const changes: Grid = [
  ["date", "node"],
  [noon, "a"],
];

describe("a workbook", () => {
  test("has dates without a zone", async () => {
    const { time } = await readHistory(fileOf(xlsx({ a: grid })), { timeZone: "Europe/Paris" });
    expect([...time]).toEqual([Number(noon) - 3_600_000]);
  });

  test("with several tables needs the option sheet, and a log finds its own", async () => {
    const file = fileOf(xlsx({ Changes: changes, Power: grid }));
    await expect(readHistory(file)).rejects.toThrow(/"Changes", "Power".*--sheet/);
    await expect(readHistory(file, { sheet: "Powr" })).rejects.toThrow('are: "Power"');
    const history = await readHistory(file, { sheet: "Power", changelog: file });
    expect([history.metrics[0].values[0], history.changes.length]).toEqual([95, 1]);
  });

  test.each([
    ["a zip bomb", () => xlsx({ a: " ".repeat(33e6) }), "200 times"],
    [
      "a far cell",
      () => xlsx({ a: '<row r="999999"><c r="XFD999999"><v>1</v></c></row>' }),
      "50 million cells",
    ],
    ["half a file", () => xlsx({ a: grid }).subarray(0, 400), "damaged workbook"],
    ["no cells", () => xlsx({ a: [] }), "is empty"],
  ])(
    "with %s is refused",
    async (_, make, message) => {
      await expect(readHistory(fileOf(make()))).rejects.toThrow(message);
    },
    30_000,
  );
});

test("a folder's logs are never read as measurements", async () => {
  const folder = folderOf({
    "exchanges.csv": delimited(grid),
    "exp_changelog.csv": delimited(changes),
    "bad.csv": "jobid,node,time\n2020-03-01T12:00:00Z,a,1\n",
  });
  const outliers = path.join(folder, "bad.csv");
  for (const source of [folder, `${folder}/*.csv`]) {
    const { length, warnings } = await readHistory(source, { outliers });
    expect([length, ...warnings]).toEqual([1, expect.stringMatching(/exp_changelog.*--changelog/)]);
    const history = await readHistory(source, { outliers, changelog: source });
    expect([history.length, history.changes.length, history.outliers.length]).toEqual([1, 1, 1]);
  }
  const expanded = await readHistory([outliers, path.join(folder, "exchanges.csv")], { outliers });
  expect(expanded.metrics.map(({ name }) => name)).toEqual(["power"]);
  expect(expanded.length).toBe(1);
});

test("standard input is -, and can be read once", async () => {
  const stdin = Readable.from([...WRITERS.xlsx(grid)].map((byte) => Buffer.of(byte)));
  const spy = vi.spyOn(process, "stdin", "get").mockReturnValue(stdin as typeof process.stdin);
  onTestFinished(() => spy.mockRestore());
  expect([...(await readHistory("-")).metrics[0].values]).toEqual([95]);
  await expect(readHistory("-")).rejects.toThrow("only once");
});

test.each(Object.entries(WRITERS))("names, times and numbers survive %s", async (_, write) => {
  const row = fc.tuple(
    fc
      .string({ unit: fc.constantFrom(...'aé0,;"\\{}[]:<&'), minLength: 1 })
      .map((name) => `n${name}`),
    fc.integer({ min: 1e9, max: 2e9 }).map((seconds) => new Date(seconds * 1000)),
    fc.double({ min: -1e30, max: 1e30, noNaN: true }).map((value) => value + 0),
  );
  const rows = fc.uniqueArray(row, { selector: ([node]) => node, minLength: 1 });
  const property = fc.asyncProperty(rows, async (given) => {
    const file = fileOf(write([grid[0], ...given]));
    const { series, time, metrics } = await readHistory(file, { decimalMark: "." });
    const read = series.map(({ node }, at) => [node, new Date(time[at]), metrics[0].values[at]]);
    expect(new Set(read)).toEqual(new Set(given));
  });
  await fc.assert(property, { seed: 6, numRuns: 25 });
});

describe.skipIf(!hasShared)("the real dahu data", { tags: "long" }, () => {
  const gridOf = (file: string): Grid =>
    readFileSync(file, "utf8")
      .trim()
      .split(/\r?\n/)
      .map((line) =>
        line.split(/,(?=(?:[^"]*"[^"]*")*[^"]*$)/).map((cell) => {
          if (/^\d{4}-\d\d-\d\d$/.test(cell)) return new Date(cell);
          if (cell === "") return null;
          return Number.isNaN(Number(cell)) ? cell.replace(/^"|"$/g, "") : Number(cell);
        }),
      );
  const judged = (history: History) =>
    detect(history, { metric: ["mean_frequency", "mean_temperature"] })
      .rows()
      .map(({ node, cpu, time, verdict, score }) =>
        [node, cpu, Number(time), verdict, score].join(),
      );
  let expected: string[] | undefined;

  test.each(Object.entries(WRITERS))(
    "gives the same verdicts as %s",
    async (_, write) => {
      const { measurements, ...logs } = dahu;
      expected ??= judged(await readHistory(measurements, logs));
      const [source, changelog, outliers] = [measurements, logs.changelog, logs.outliers].map(
        (file) => fileOf(write(gridOf(file))),
      );
      const rows = judged(await readHistory(source, { changelog, outliers }));
      expect(rows).toHaveLength(13_540);
      expect(rows.filter((row, at) => row !== expected?.[at]).slice(0, 5)).toEqual([]);
    },
    60_000,
  );
});
