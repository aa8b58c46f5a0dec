import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { DelimitedReader } from "../../../kernel-lib/src/core/table/read-delimited";
import type { Layout, TextColumn } from "../../../kernel-lib/src/core/table/table";
import { toCsv } from "../../../kernel-lib/src/core/table/write-csv";
import { readText, valuesOf, withValues } from "../../fleet/history/read-text";
import { countedReads, mutationsOf } from "../../support/mutations";

const clean = "node,time,x\nnœud-1,2020-03-01,1.5\nnœud-1,2020-03-02,2.5\n";
const utf16 = (text: string) => Buffer.from(text, "utf16le");

test.each<[string, string | Uint8Array]>([
  ["semicolons and decimal commas", clean.replaceAll(",", ";").replaceAll(".", ",")],
  ["tabs", clean.replaceAll(",", "\t")],
  ["bars with padding", clean.replaceAll(",", " | ")],
  ["a byte order mark and CRLF", `\ufeff${clean.replaceAll("\n", "\r\n")}`],
  ["CR", clean.replaceAll("\n", "\r")],
  ["UTF-16", utf16(`\ufeff${clean}`)],
  ["big-endian UTF-16 with no mark", utf16(clean).swap16()],
  ["Windows-1252", Buffer.from(clean.replaceAll("œ", "\x9c"), "latin1")],
  ["a sep= line", `sep=^\n${clean.replaceAll(",", "^")}`],
  ["title rows", `"Report, March\nDate,2020-03-09,,\n\n${clean}`],
  ["empty rows and comments", clean.replaceAll("\n", "\n\n,,\n# note\n")],
  ["trailing separators", clean.replaceAll("\n", ",,\n")],
  ["quotes", clean.replace(/[^,\n]+/g, '"$&"')],
  ["row numbers", clean.replace(/^nœ/gm, "7,$&").replace("node", ",node")],
  ["the header again", clean.replace("1.5\n", "1.5\nnode,time,x\n")],
  ["no last line break", clean.trimEnd()],
  ["gzip", gzipSync(clean)],
])("%s changes nothing", (_, content) => {
  expect(readText(content)).toEqual(readText(clean));
});

test.each(["a,4", 'a,4,"1.2', "a,4,1.250e", "a,4,1.2"])("leaves out the cut line %s", (line) => {
  const text = withValues(["1.100e+01", "1.200e+01", "1.300e+01"], ",") + line;
  expect(valuesOf(text)).toEqual([11, 12, 13]);
  expect(readText(text).warnings).toEqual([expect.stringMatching(/line 5.*cut short/)]);
});

test.each<[string | Uint8Array, RegExp]>([
  ["node,time,x\na,1\na,2,3\n", /line 2: The row has 2 cells, but the header has 3/],
  ["node,time,x\na,1,2,5\n", /line 2: The row has 4 cells/],
  ['t\n\nnode,time,x\n"a\nb",1,2\n\na,2,?\n', /line 7, column "x"/],
  ['node,time,x\n"a,1,2\n"b",2,3\n', /line 2: A quote/],
  ["node,time,x,x\na,1,2,3\n", /line 1: Two columns are named "x"/],
  ["", /m.csv: The file is empty/],
  ["node,time,x\n", /m.csv: There are no measurements/],
  ["<!DOCTYPE html>", /web page/],
  ["PK\x03\x04", /workbook/],
  [gzipSync(clean).subarray(0, 30), /damaged or cut short/],
])("names the fault, case %#", (content, message) => {
  expect(() => readText(content)).toThrow(message);
});

test("refuses an endless line and a decompression bomb by their limits", () => {
  expect(() => readText("x".repeat(6e6))).toThrow(/line 1.*limit of 4,000,000 characters/);
  expect(() => readText(clean + "x".repeat(6e6))).toThrow(/line 4.*limit of 4,000,000/);
  const bomb = gzipSync(clean + `${" ".repeat(5000)}\n`.repeat(8000));
  expect(() => readText(bomb)).toThrow("limit of 200 times");
});

test("written cells are read back with their lines, wherever the chunks end", () => {
  const layout: Layout = { recognises: (name) => name === "id", plan: () => ["skip", "text"] };
  const cell = fc.string({ unit: fc.constantFrom(...'a",;\n é€😀'), maxLength: 8 });
  // Long enough that the cells come after the sample, which is read whole.
  const padding = `${"p".repeat(70_000)},p\n`;
  const encodings = fc.constantFrom<BufferEncoding>("utf8", "utf16le");
  fc.assert(
    fc.property(
      fc.array(cell),
      fc.integer({ min: 1, max: 9 }),
      encodings,
      (cells, size, encoding) => {
        const csv = toCsv(
          ["id", "text"],
          cells.map((text, row) => [row, text]),
        );
        const reader = new DelimitedReader("t.csv", layout, {});
        reader.push(Buffer.from(`id,text\n${padding}`, encoding));
        const bytes = Buffer.from(csv.slice(8).replaceAll("\n", "\r\n"), encoding);
        for (let at = 0; at < bytes.length; at += size) reader.push(bytes.subarray(at, at + size));
        const table = reader.finish();
        const { codes, texts } = table.columns[1] as TextColumn;
        expect(Array.from(codes, (code) => texts[code]).slice(1)).toEqual(
          cells.map((c) => c.trim()),
        );
        const breaks = cells.slice(0, -1).join("").split("\n").length - 1;
        expect(table.placeOf(cells.length).line).toBe(2 + cells.length + breaks);
      },
    ),
    { seed: 1, numRuns: 200 },
  );
});

test("a damaged file gives a sound history or our own error", { tags: "long" }, () => {
  const long = "host;date;kind;value\na;1 Mar 2020;p;1,5\na;1 Mar 2020;q (W);2\n";
  const damaged = mutationsOf([clean, long], [...',;"\n\r\t\0.-9e#', "NA", "Infinity", "node"]);
  const reads = countedReads();
  fc.assert(
    fc.property(damaged, fc.boolean(), (text, skipBadRows) => {
      const history = reads.unlessRefused(() => readText(text, { skipBadRows }));
      if (!history) return;
      expect(history.series.at(-1)?.end).toBe(history.length);
      expect(history.time.every(Number.isSafeInteger)).toBe(true);
      expect(history.metrics.some(({ values }) => values.includes(Infinity))).toBe(false);
    }),
    { seed: 1, numRuns: 4000 },
  );
  expect(reads.share()).toBeGreaterThan(0.1);
});
