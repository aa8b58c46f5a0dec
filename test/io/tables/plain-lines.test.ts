import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { afterAll, expect, test, vi } from "vitest";
import { readNumber, Shape } from "../../../kernel-lib/src/core/table/numbers";
import { PlainLines } from "../../../kernel-lib/src/core/table/plain-lines";
import { DelimitedReader } from "../../../kernel-lib/src/core/table/read-delimited";
import { TableBuilder } from "../../../kernel-lib/src/core/table/table-builder";
import { Dictionary } from "../../../kernel-lib/src/core/table/text-column";
import { MeasurementLayout } from "../../../kernel-lib/src/fleet/history/measurement-layout";
import { narrowed } from "../../../kernel-lib/src/fleet/history/narrow";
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
function read(
  text: Uint8Array,
  chunk: number,
  skipBadRows: boolean,
  scan?: typeof scanner,
  metrics?: string[],
) {
  const reader = new DelimitedReader(
    "a.csv",
    narrowed(new MeasurementLayout({ metrics }), { metrics, since: -Infinity, until: Infinity }),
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

const clock = (row: number) => new Date(1000 * row).toISOString().slice(11, 19);

test.each<[string, string, (row: number) => string, string]>([
  ["units", "x", (row) => (row % 3 ? `${row} MB/s` : `1.${row} GB/s`), "12"],
  ["units that start late", "x", (row) => (row < 2000 ? "0" : `${row} W`), "3 °C"],
  ["durations", "x", (row) => (row % 5 ? clock(row) : `1-${clock(row)}`), "00:1"],
  ["failed readings", "x", (row) => (row % 1700 ? `${row}.5` : "[GPU is lost]"), "ERR!"],
  ["times of day", "hour", clock, "10:0"],
  ["statuses", "status", (row) => (row % 900 ? "ok" : "FAILED"), "FAI"],
  ["hostlists", "host", (row) => (row % 50 ? `cn[1-${row % 9}]` : '"cn1,cn2"'), '"cn1,c'],
  ["a last column that fills late", "x", (row) => (row < 2000 ? "" : `${row}.2345`), "29"],
])("a large file with %s is read alike by both paths", (_, name, cellAt, lastCell) => {
  const line = (row: number, last = cellAt(row)) =>
    `${usual(row)[2]},2024-03-${10 + (row >> 8)},${row}.5,${last}`;
  const rows = Array.from({ length: 3000 }, (_, row) => line(row));
  const header = `${name === "host" ? "note" : "node"},date,watts,${name}`;
  for (const end of ["", line(3000, lastCell), `${line(3000, lastCell)}\n`]) {
    const bytes = Buffer.from([header, ...rows, end].join("\n"));
    for (const metrics of [undefined, ["watts"], [name]]) {
      const [fast, general] = [scanner, undefined].map((scan) =>
        read(bytes, 1 << 20, false, scan, metrics),
      );
      expect(fast.slice(-400)).toBe(general.slice(-400));
      expect(fast === general).toBe(true);
      if (end === "") expect(fast).toContain('"length":3000');
    }
  }
});

test("reads at once, packed or not, share the scanner and outlast one that is stopped", async () => {
  const files = ["a.csv", "b.csv", "c.csv.gz"].map((name) => {
    const rows = usualRows(20_000).map((cells) => cells.with(0, name[0] + cells[0]).join());
    const text = `${[HEADER.join(), ...rows].join("\n")}\n`;
    writeFileSync(path.join(folder, name), name.endsWith("gz") ? gzipSync(text) : text);
    return path.join(folder, name);
  });
  const stop = new AbortController();
  const stopped = readHistory(files[0], { signal: stop.signal, onProgress: () => stop.abort() });
  const together = Promise.all(files.map((file) => readHistory(file)));
  await expect(stopped).rejects.toThrow(/abort/i);
  for (const [at, history] of (await together).entries()) {
    expect(history.series[0].node).toBe(`${"abc"[at]}node-0`);
    expect(JSON.stringify(history) === JSON.stringify(await readHistory(files[at]))).toBe(true);
  }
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

test.each([
  ["1,250", 1.25],
  ["1.250", 1250],
])("a metric that is not asked for still settles the mark of %s", async (cell, value) => {
  const file = path.join(folder, "marks.csv");
  const line = (row: number) => `a;${1_700_000_000 + row};${cell};${row < 2500 ? "" : "0,5"}\n`;
  writeFileSync(
    file,
    `node;time;watts;load\n${Array.from({ length: 3000 }, (_, row) => line(row)).join("")}`,
  );
  expect((await readHistory(file, { metrics: ["watts"] })).metrics[0].values[0]).toBe(value);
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

test("the scanner reads a number as the general code does, or declines", () => {
  const lines = new PlainLines(scanner()!, ";", 2);
  const number = fc.stringMatching(/^-?\d{0,5}\.?\d{0,13}([eE][+-]?[0-3]?\d)?$/);
  const intruder = fc.constantFrom("", "", "", "", ...".,/:-+e \t\x7f\0");
  let taken = 0;
  fc.assert(
    fc.property(number, intruder, fc.nat(20), (text, extra, at) => {
      const cell = text.slice(0, at) + extra + text.slice(at);
      const general = { value: NaN, shape: -1 };
      readNumber(cell, 0, cell.length, general);
      lines.load(Buffer.from(`${cell};${cell}\r\n`));
      for (const column of [0, 1]) {
        const { values, shapes } = lines.numbersOf(column);
        if (shapes[0] === Shape.Text) continue;
        taken++;
        expect({ value: values[0], shape: shapes[0] }).toEqual(general);
      }
    }),
    { seed: 1, numRuns: 10_000 },
  );
  expect(taken).toBeGreaterThan(2000);
});

test("a dictionary numbers texts in the order they are met, rising or not", () => {
  fc.assert(
    fc.property(fc.array(fc.stringMatching(/^[0-2]{0,3}$/), { maxLength: 40 }), (texts) => {
      const [dictionary, distinct] = [new Dictionary(), [...new Set(texts)]];
      expect(texts.map((text) => dictionary.codeOf(text))).toEqual(
        texts.map((text) => distinct.indexOf(text)),
      );
    }),
    { seed: 1 },
  );
});
