import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { readInParts } from "../../../kernel-lib/src/io/fleet/read-clusters";
import { writeParquet } from "../../support/duckdb";

const folder = mkdtempSync(path.join(tmpdir(), "fleetlens-missing-"));
afterAll(() => rmSync(folder, { recursive: true }));

type Cell = string | number | null;
type Rows = Record<string, Cell>[];

function written(name: string, text: string) {
  writeFileSync(path.join(folder, name), text);
  return path.join(folder, name);
}

function parquetOf(rows: Rows, literal: (cell: Cell, column: string) => string) {
  const selects = rows.map((row) =>
    Object.entries(row).map(([column, cell]) => `${literal(cell, column)} AS "${column}"`),
  );
  const query = selects.map((cells) => `SELECT ${cells.join(", ")}`).join(" UNION ALL ");
  return writeParquet(query, path.join(folder, "a.parquet"));
}

const asText = (cell: Cell) => (cell === null ? "NULL" : `'${cell}'`);
const formats: Record<string, (rows: Rows) => string | Promise<string>> = {
  CSV: (rows) =>
    written("a.csv", [Object.keys(rows[0]), ...rows.map(Object.values), ""].join("\n")),
  JSON: (rows) => written("a.json", JSON.stringify(rows)),
  "Parquet of text": (rows) => parquetOf(rows, asText),
  "Parquet of numbers": (rows) =>
    parquetOf(rows, (cell, column) =>
      ["node", "time", "metric"].includes(column)
        ? asText(cell)
        : `TRY_CAST(${asText(cell)} AS DOUBLE)`,
    ),
};

// Most cells are missing, and node b has no value at all.
const wide = [5, null, "", "NaN", "N/A", null].map((cell, day) => ({
  node: day < 5 ? "a" : "b",
  time: `2024-01-0${day + 1}`,
  speed: cell,
  heat: cell,
}));
const long = wide.flatMap(({ speed, heat, ...key }) => [
  { ...key, metric: "speed", value: speed },
  { ...key, metric: "heat", value: heat },
]);

describe.each(Object.keys(formats))("a run with no value stays a row, in %s", (format) => {
  test.each(Object.entries({ wide, long }))("in %s form", async (_, rows) => {
    const file = await formats[format](rows);
    for (const options of [{}, { metric: "speed" }]) {
      const read = [];
      for await (const { series, metrics } of readInParts(file, options)) {
        const { values } = metrics.find(({ name }) => name === "speed")!;
        read.push(...series.map(({ node, start, end }) => [node, ...values.slice(start, end)]));
      }
      expect(read).toEqual([
        ["a", 5, NaN, NaN, NaN, NaN],
        ["b", NaN],
      ]);
    }
  });
});
