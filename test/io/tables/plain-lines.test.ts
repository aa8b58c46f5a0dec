import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import fc from "fast-check";
import { afterAll, expect, test, vi } from "vitest";
import { DelimitedReader } from "../../../kernel-lib/src/core/table/read-delimited";
import { TableBuilder } from "../../../kernel-lib/src/core/table/table-builder";
import { MeasurementLayout } from "../../../kernel-lib/src/fleet/history/measurement-layout";
import { readHistory } from "../../../kernel-lib/src/io/fleet/read-history";
import { scanner } from "../../../kernel-lib/src/io/tables/scanner";
import { cliScript } from "../../support/cli-process";

const folder = mkdtempSync(path.join(tmpdir(), "fleetlens-plain-"));
afterAll(() => rmSync(folder, { recursive: true }));

const HEADER = ["node", "time", "note", "watts", "jobid"];
const usual = (row: number) => [
  `node-${row % 7}`,
  String(1_700_000_000 + 60 * (row >> 2)),
  "a remark that fills the sample soon".repeat(4),
  (100.25 + (row % 13)).toFixed(4),
  String(row >> 2),
];
const usualRows = (count: number) => Array.from({ length: count }, (_, row) => usual(row));
/** The plain path starts after the reader's sample of 64 kB. */
const START = [HEADER, ...usualRows(900)];

/** All that a reader makes of a text, or its error. */
function read(text: Uint8Array, chunk: number, skipBadRows: boolean, scan?: typeof scanner) {
  const reader = new DelimitedReader(
    "a.csv",
    new MeasurementLayout({}),
    { skipBadRows },
    { scanner: scan, bytes: text.length },
  );
  try {
    for (let at = 0; at < text.length; at += chunk) reader.push(text.subarray(at, at + chunk));
    const { placeOf, columns, ...table } = reader.finish();
    const lines = Array.from({ length: table.length }, (_, row) => placeOf(row).line);
    return JSON.stringify({ ...table, columns, lines, leftOut: [...(table.leftOut ?? [])] });
  } catch (error) {
    return String(error);
  }
}

test("plain lines are read as the general reader reads them, whatever lies between", () => {
  const oddCell = fc.constantFrom(
    ...["", " ", "NA", "12", " 12 ", "-1.5", "1.250", "1e3", "7.5e+01", "0.1234567890123456789"],
    ...["inf", "x", "nœud", "2024-03-01T10:00:00Z", "03/04/2024", "13/04/2024", "20240301", "3 W"],
    ...['"q"', '"12"', '"a,b"', '"a;b"', '"a\nb"', '"a""b"', '19" rack', '"new" fan', '""', "\r"],
    ...["\t", "\0", "# x", "node", "n".repeat(70), "1700000000"],
  );
  const row = fc.nat(40).map(usual);
  const line = fc.oneof(
    { weight: 8, arbitrary: row },
    { weight: 6, arbitrary: fc.tuple(row, fc.nat(4), oddCell).map(([r, at, c]) => r.with(at, c)) },
    { weight: 1, arbitrary: row.map((cells) => cells.slice(1)) },
    { weight: 1, arbitrary: fc.tuple(row, oddCell).map(([cells, more]) => [...cells, more]) },
    { weight: 1, arbitrary: fc.constantFrom(HEADER, [], ["", "", "", "", ""], ["# note"]) },
  );
  const file = fc.record({
    // Some twice, since a cell that repeats the one above is taken apart.
    lines: fc.array(fc.tuple(line, fc.boolean()), { maxLength: 12 }),
    separator: fc.constantFrom(",", ";", "\t", "|"),
    lineEnd: fc.constantFrom("\n", "\n", "\r\n"),
    hasLastEnd: fc.boolean(),
    encoding: fc.constantFrom("utf8" as const, "utf8" as const, "latin1" as const),
    chunk: fc.oneof(fc.integer({ min: 150, max: 900 }), fc.constant(1 << 20)),
    skips: fc.boolean(),
  });
  fc.assert(
    fc.property(file, ({ lines, separator, lineEnd, hasLastEnd, encoding, chunk, skips }) => {
      const rows = [...START, ...lines.flatMap(([one, twice]) => (twice ? [one, one] : [one]))];
      const text = rows.map((cells) => cells.join(separator)).join(lineEnd);
      const bytes = Buffer.from(text + (hasLastEnd ? lineEnd : ""), encoding);
      expect(read(bytes, chunk, skips, scanner) === read(bytes, chunk, skips)).toBe(true);
    }),
    { seed: 1, numRuns: 250 },
  );
});

function save(rows: string[][], lineEnd = "\n") {
  const file = path.join(folder, "log.csv");
  writeFileSync(file, rows.map((cells) => cells.join() + lineEnd).join(""));
  return file;
}

test.each([
  ["plain", (cells: string[]) => cells, "\n"],
  ["quoted", (cells: string[]) => cells.map((cell) => `"${cell}"`), "\n"],
  ["CRLF", (cells: string[]) => cells, "\r\n"],
])("most rows of a large %s file take the plain path", async (_, write, lineEnd) => {
  const oneByOne = vi.spyOn(TableBuilder.prototype, "add");
  const history = await readHistory(save([HEADER, ...usualRows(20_000)].map(write), lineEnd));
  expect(history.length).toBe(20_000);
  expect(oneByOne.mock.calls.length).toBeLessThan(1000);
  oneByOne.mockRestore();
});

test.each([
  [usual(0).slice(1), /line 15002.*has 4 cells, but the header has 5/],
  [[...usual(0), "7"], /line 15002.*has 6 cells, but the header has 5/],
  [usual(0).with(3, "hot"), /line 15002, column "watts".*"hot" is not a number/],
])("a bad row far down keeps its line, when one metric is asked for", async (bad, message) => {
  const file = save([HEADER, ...usualRows(20_000).with(15_000, bad)]);
  await expect(readHistory(file, { metrics: ["watts"] })).rejects.toThrow(message);
});

test.each([10, 5000])(
  "a bad cell in row %i counts only if its metric is asked for",
  async (row) => {
    const rows = usualRows(6000).map((cells, at) => [...cells, at === row ? "hot" : "1.5"]);
    const file = save([[...HEADER, "volts"], ...rows]);
    expect((await readHistory(file, { metrics: ["watts"] })).length).toBe(6000);
    await expect(readHistory(file)).rejects.toThrow('"hot" is not a number');
    await expect(readHistory(file, { metrics: ["volt"] })).rejects.toThrow('"volts"');
  },
);

test("a metric that is not asked for still settles the decimal mark", async () => {
  const file = path.join(folder, "marks.csv");
  const line = (row: number) => `a;${1_700_000_000 + row};1,250;${row < 2500 ? "" : "0,5"}\n`;
  writeFileSync(
    file,
    `node;time;watts;load\n${Array.from({ length: 3000 }, (_, row) => line(row)).join("")}`,
  );
  expect((await readHistory(file, { metrics: ["watts"] })).metrics[0].values[0]).toBe(1.25);
});

test.runIf(process.platform === "linux")("a limit on virtual memory only makes it slower", () => {
  const file = save([HEADER, ...usualRows(3000)]);
  const command = 'ulimit -v 4000000 && exec "$@"';
  const args = [process.execPath, cliScript, "check", file, "--metric", "watts"];
  expect(`${execFileSync("sh", ["-c", command, "sh", ...args])}`).toContain("3,000 measurements");
});

test("names keep their rows past the size of the scanner's table, and among long ones", async () => {
  // Those that differ only in their last byte, at each length around the table's limit.
  const jobOf = (row: number) =>
    String(row >> 1).padStart(row % 1000 < 2 ? 44 + (row % 9000) / 1000 : 1, "j");
  const rows = Array.from({ length: 140_000 }, (_, row) => [
    `n${row % 2}`,
    String(1_700_000_000 + row),
    "",
    String(row),
    jobOf(row & ~1),
  ]);
  const history = await readHistory(save([HEADER, ...rows]));
  const { values } = history.metrics.find(({ name }) => name === "watts")!;
  expect(history.jobids).toHaveLength(70_000);
  expect(values.findIndex((row, at) => history.jobids[history.job[at]] !== jobOf(row & ~1))).toBe(
    -1,
  );
  expect(history.series.map(({ start, end }) => end - start)).toEqual([70_000, 70_000]);
});
