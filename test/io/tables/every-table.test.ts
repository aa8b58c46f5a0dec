import path from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { LONGEST_RECORD } from "../../../kernel-lib/src/core/table/records";
import { readHistory } from "../../../kernel-lib/src/io/fleet/read-history";
import { readRecording } from "../../../kernel-lib/src/io/network/read-recording";
import { readTraffic } from "../../../kernel-lib/src/io/network/read-traffic";
import type { Source } from "../../../kernel-lib/src/io/tables/read-tables";
import { star } from "../../support/counters";
import { delimited, fileOf, folderOf, WRITERS, xlsx, type Grid } from "../../support/table-files";
import { rowsOf } from "../../support/traffic";

const day = (number: number) => new Date(Date.UTC(2020, 2, number, 14, 0, 7));
const NODES = ["007", "nœud-1", "=1+1"];
const measured = NODES.map((node, at) => ({ node, jobid: at + 1, time: day(at + 1), power: at }));

interface Kind {
  grid: Grid;
  /** A column whose cells are checked, and a cell that it cannot hold. */
  bad: [column: number, cell: string];
  read(source: Source, options?: object): Promise<{ content: unknown; warnings: unknown }>;
}

const KINDS: Record<string, Kind> = {
  measurements: {
    grid: [["time", "node", "power"], ...NODES.map((node, at) => [day(at + 1), node, 1000.5 + at])],
    bad: [2, "Infinity"],
    async read(source, options) {
      const { series, time, metrics, warnings } = await readHistory(source, options);
      return { content: { series, time, metrics }, warnings };
    },
  },
  changelog: {
    grid: [
      ["date", "node", "description"],
      ...NODES.map((node, at) => [day(at + 1), node, "</script>"]),
    ],
    bad: [0, "soon"],
    async read(changelog, options) {
      const { changes, warnings } = await readHistory(measured, { ...options, changelog });
      return { content: changes, warnings };
    },
  },
  "outlier log": {
    grid: [["jobid", "node", "description"], ...NODES.map((node, at) => [at + 1, node, "a.b[0]"])],
    bad: [1, ""],
    async read(source, options) {
      const { outliers, warnings } = await readHistory(measured, { ...options, outliers: source });
      return { content: outliers.map((one) => JSON.stringify(one)).sort(), warnings };
    },
  },
  recording: {
    grid: [["time", "node", "heat"], ...NODES.map((node, at) => [day(1), node, 1000.5 + at])],
    bad: [2, "Infinity"],
    async read(source, options) {
      const frames = await readRecording(star(...NODES), source, options);
      const content = frames.map(({ time, counters }) => ({ time, counters }));
      return { content, warnings: frames.flatMap(({ notes }) => notes ?? []) };
    },
  },
  traffic: {
    grid: [["source", "target", "bytes"], ...NODES.map((_, at) => [at, at + 1, 1000.5 + at])],
    bad: [2, "Infinity"],
    async read(source, options) {
      const traffic = await readTraffic(source, options);
      return { content: rowsOf(traffic), warnings: traffic.warnings };
    },
  },
};

const mapCells = (grid: Grid, change: (cell: Grid[0][0]) => Grid[0][0]) =>
  grid.map((row) => row.map(change));
const withTimes = (write: (date: Date) => string | number) => (grid: Grid) =>
  delimited(mapCells(grid, (cell) => (cell instanceof Date ? write(cell) : cell)));
const european = (grid: Grid) =>
  mapCells(grid, (cell) => (typeof cell === "number" ? cell.toLocaleString("de") : cell));

const SAVED: Record<string, (grid: Grid) => string | Uint8Array> = {
  ...WRITERS,
  bars: (grid) => delimited(grid, "|"),
  "semicolons, decimal commas and thousands marks": (grid) => delimited(european(grid), ";"),
  "a BOM and CRLF": (grid) => `\ufeff${delimited(grid).replaceAll("\n", "\r\n")}`,
  "UTF-16": (grid) => Buffer.from(`\ufeff${delimited(grid)}`, "utf16le"),
  "Windows-1252": (grid) => Buffer.from(delimited(grid).replaceAll("œ", "\x9c"), "latin1"),
  "a sep= line": (grid) => `sep=;\n${delimited(grid, ";")}`,
  "a title and empty rows": (grid) => `Export\n\n${delimited(grid).replaceAll("\n", "\n,,\n")}`,
  "trailing separators": (grid) => delimited(grid).replaceAll("\n", ",\n"),
  "an untidy header": ([header, ...rows]) =>
    delimited([
      header.map((name, at) => (at < 2 ? ` ${String(name).toUpperCase()} ` : name)),
      ...rows,
    ]),
  "rows out of order": ([header, ...rows]) => delimited([header, ...rows.toReversed()]),
  "epoch seconds": withTimes((date) => Number(date) / 1000),
  "epoch milliseconds": withTimes(Number),
  "times without a zone": withTimes((date) => date.toISOString().slice(0, 19).replace("T", " ")),
  "times in words": withTimes((date) => date.toUTCString().slice(5, -4)),
  "JSON in UTF-16": (grid) => Buffer.from(`\ufeff${WRITERS.JSON(grid)}`, "utf16le"),
  "gzipped JSON Lines": (grid) => gzipSync(WRITERS["JSON Lines"](grid)),
  "xlsx with notes, a title and empty rows": ([header, ...rows]) =>
    xlsx({ Notes: [["See over"]], Data: [[], ["Export"], header, [], ...rows] }),
};

describe.each(Object.entries(KINDS))("%s", (_, { grid, bad, read }) => {
  const [header, ...rows] = grid;
  const contentOf = async (table: Grid) => (await read(fileOf(delimited(table)))).content;
  const withoutLast = grid.slice(0, -1);

  test("every row counts", async () => {
    expect(await contentOf(withoutLast)).not.toEqual(await contentOf(grid));
  });

  test.each(Object.entries(SAVED))("saved with %s is the clean table", async (_, save) => {
    expect(await read(fileOf(save(grid)))).toEqual(await read(fileOf(delimited(grid))));
  });

  test("may be split over files in any order, a folder or a glob", async () => {
    const folder = folderOf({
      "p1.csv": delimited([header, rows[0]]),
      "old/p2.jsonl": WRITERS["JSON Lines"]([header, rows[1]]),
      "p10.xlsx": WRITERS.xlsx([header, rows[2]]),
      "README.md": "Notes",
      "~$p10.xlsx": "lock",
      ".p1.csv": "swap",
    });
    const files = ["p10.xlsx", "p1.csv", "old/p2.jsonl"].map((name) => path.join(folder, name));
    for (const source of [files, folder, `${folder}/**/p*`, [folder, files[0]]]) {
      expect((await read(source)).content).toEqual(await contentOf(grid));
    }
    await expect(read(`${folder}/*.tsv`)).rejects.toThrow("matches it as a glob");
  });

  test.each([
    ["TSV", "line 4"],
    ["JSON", "line 4"],
    ["JSON in an object", "row 3"],
    ["JSON Lines", "line 3"],
    ["xlsx", 'sheet "Sheet1", row 4'],
  ] as const)("a bad cell of %s is named by %s, or skipped and counted", async (format, place) => {
    const file = fileOf(WRITERS[format]([...withoutLast, rows[2].with(...bad)]));
    await expect(read(file)).rejects.toThrow(`${file}, ${place}, column "${header[bad[0]]}"`);
    const { content, warnings } = await read(file, { skipBadRows: true });
    expect(content).toEqual(await contentOf(withoutLast));
    expect(String(warnings)).toContain("Left out 1 bad row");
  });

  test.each(["TSV", "JSON Lines"] as const)(
    "a last line of %s that is cut short is left out",
    async (format) => {
      const whole = WRITERS[format](grid);
      const { content, warnings } = await read(
        fileOf(whole.slice(0, whole.lastIndexOf(format === "TSV" ? "\t" : ","))),
      );
      expect(content).toEqual(await contentOf(withoutLast));
      expect(String(warnings)).toContain("cut short");
    },
  );

  test("a misspelt option gets the nearest names", async () => {
    await expect(read(fileOf(delimited(grid)), { shet: "a" })).rejects.toThrow('are: "sheet"');
  });

  test("a long line and a bomb are refused by their limits", async () => {
    await expect(read(fileOf(delimited(grid) + "9".repeat(2 * LONGEST_RECORD)))).rejects.toThrow(
      "limit",
    );
    await expect(read(fileOf(BOMB))).rejects.toThrow("limit");
  });
});

const BOMB = gzipSync(Buffer.alloc(40e6, "9"));

test.each(["measurements", "recording"])("a repeated row of %s counts once", async (kind) => {
  const { grid, read } = KINDS[kind];
  const { content, warnings } = await read(fileOf(delimited([...grid, grid[1]])));
  expect(content).toEqual((await read(fileOf(delimited(grid)))).content);
  expect(String(warnings)).toContain("1 repeated row");
  const other = read(fileOf(delimited([...grid, grid[1].with(2, 5)])));
  await expect(other).rejects.toThrow(/line 5.*line 2|line 2.*line 5/);
});

test.each(Object.entries(WRITERS))("a 64-bit total in %s keeps every digit", async (_, write) => {
  const rows = [0n, 30n].map((sent, at) => [1e9 + 10 * at, "a", 2n ** 63n + sent]);
  const file = fileOf(write([["time", "node", "packets_total"], ...rows]));
  const frames = await readRecording(star("a"), file);
  expect(frames.at(-1)?.counters[0].nodes.values[0]).toBe(3);
});
