import fc from "fast-check";
import { expect, test } from "vitest";
import { DelimitedReader } from "../../../kernel-lib/src/core/table/read-delimited";
import type { ColumnKind, TextColumn, ValueColumn } from "../../../kernel-lib/src/core/table/table";

function readColumn(kind: ColumnKind, cells: string[]) {
  const layout = { recognises: () => true, plan: (): ColumnKind[] => ["text", kind] };
  const reader = new DelimitedReader("log.csv", layout, { skipBadRows: true });
  reader.push(new TextEncoder().encode(`key,cell\n${cells.map((cell) => `k,${cell}\n`).join("")}`));
  return reader.finish().columns[1];
}

const sequencesOf = (cells: string[]) => fc.array(fc.constantFrom(...cells), { maxLength: 40 });

test("a text is read alike whichever texts came before it", () => {
  const cells = ["1", "10", "01", "", " ", " 1", "1\u00a0", "é", "\u2003é"];
  fc.assert(
    fc.property(sequencesOf(cells), (sequence) => {
      const { codes, texts } = readColumn("text", sequence) as TextColumn;
      expect(Array.from(codes, (code) => texts[code])).toEqual(sequence.map((cell) => cell.trim()));
      expect(new Set(texts).size).toBe(texts.length);
    }),
    { seed: 1 },
  );
});

test("a time is read alike whichever times, good or bad, came before it", () => {
  const times: Record<string, number[]> = {
    "1600000000": [1_600_000_000_000],
    "1600000001": [1_600_000_001_000],
    "2020-03-01T14:00:00Z": [Date.UTC(2020, 2, 1, 14)],
    "2020-03-02": [Date.UTC(2020, 2, 2)],
    soon: [],
    "": [],
  };
  fc.assert(
    fc.property(sequencesOf(Object.keys(times)), (sequence) => {
      const { values } = readColumn("time", sequence) as ValueColumn;
      expect([...values]).toEqual(sequence.flatMap((cell) => times[cell]));
    }),
    { seed: 1 },
  );
});
