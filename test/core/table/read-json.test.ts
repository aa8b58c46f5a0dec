import fc from "fast-check";
import { expect, test } from "vitest";
import { JSON_SAMPLE_CHARACTERS } from "../../../kernel-lib/src/core/table/json-splitters";
import { isJson, JsonReader } from "../../../kernel-lib/src/core/table/read-json";
import type { Layout, TextColumn } from "../../../kernel-lib/src/core/table/table";
import { countedReads, mutationsOf } from "../../support/mutations";

const asText: Layout = {
  recognises: (name) => name === "node",
  plan: (header) => header.map(() => "text"),
};

function read(text: string, options = {}) {
  const reader = new JsonReader("f", asText, options);
  reader.push(Buffer.from(text));
  const table = reader.finish();
  if (!table) return [];
  const columns = table.columns as TextColumn[];
  const rowAt = (row: number) => columns.map(({ texts, codes }) => texts[codes[row]]).join();
  return [table.header.join(), ...Array.from({ length: table.length }, (_, row) => rowAt(row))];
}

test.each([
  ['[{"node":"a"},{"x":1,"node":"b"}]', ["node,x", "a,", "b,1"]],
  ['{"labels":{"node":"a"},"power":{"dram":5}}', ["node,power.dram", "a,5"]],
  ['{\n "node": [13, 14]\n}\n{\n "node": "}"\n}\n', ["node", "13/14", "}"]],
  ['{"node":1,"runs":[{"a":1}]}\n\n{"node":2}', ["node,runs", "1,[…]", "2,"]],
  ['{"schema":[{"name":"x"}],"data":[{"node":"\\"]"}]}', ["node", '"]']],
  ['{"data":[\n{"node":1},\n{"node":2}]}', ["node", "1", "2"]],
  [
    '[{"id":18446744073709551615,"a":NaN,"b":"x NaN"}]',
    ["id,a,b", "18446744073709551615,NaN,x NaN"],
  ],
  ['[{"__proto__":{"a":1},"constructor":2},{"b":3}]', ["__proto__.a,constructor,b", "1,2,", ",,3"]],
  ['{"node":"a","tags":[]}', ["node,tags", "a,"]],
  ["[ ]", []],
])("reads %j", (text, rows) => {
  expect(isJson(Buffer.from(text))).toBe(true);
  expect(read(text)).toEqual(rows);
});

test.each([
  ['[\n{"node":1},\n{"node":2,}\n]', "line 3: "],
  ['[\n{"node":1},\n7]', "line 3: A row must be an object"],
  ["[[1,2]]", "A row must be an object"],
  ['[\n{"node":1},\n{"no', "line 3: The JSON ends"],
  ['{"a":[{"node":1}],\n"b":[{"node":2}]}', "line 2: This is a second array"],
  ['[{"node":1}]\n{"node":2}', "line 2: There is more"],
  ['{"node":1,"tags":{"node":2}}', 'Two fields of the row are named "node"'],
  [`${'{"a":'.repeat(50)}1${"}".repeat(50)}`, "limit of 32 levels"],
])("refuses %j", (text, message) => {
  expect(() => read(text)).toThrow(message);
});

test("a damaged line does not take the next ones with it", () => {
  const text = '{"node":1}\n{"node":"2\n{"node":3}\n';
  expect(() => read(text)).toThrow("line 2");
  expect(read(text, { skipBadRows: true })).toEqual(["node", "1", "3"]);
});

test("rows may straddle chunks", () => {
  const rows = Array.from({ length: Math.ceil(JSON_SAMPLE_CHARACTERS / 80) }, (_, at) => ({
    node: `${'\\"'.repeat(25)}${at}`,
  }));
  expect(read(JSON.stringify(rows)).slice(1).join()).toBe(rows.map(({ node }) => node).join());
});

test("damaged JSON is read or refused, and a valid array loses no row", () => {
  const row = '{"node":"a\\"","p":{"q":1.5}}';
  const samples = [`[${row},\n${row}]`, `{"rows":[${row}]}`, `${row}\n${row}\n`];
  const reads = countedReads();
  const property = fc.property(mutationsOf(samples, [...'{}[]",:\\\n9', "NaN"]), (text) => {
    const rows = reads.unlessRefused(() => read(text));
    let parsed: unknown;
    try {
      parsed = JSON.parse(text);
    } catch {
      return;
    }
    if (!rows || !Array.isArray(parsed)) return;
    expect(rows.slice(1)).toHaveLength(parsed.filter((one) => JSON.stringify(one) !== "{}").length);
  });
  fc.assert(property, { seed: 6, numRuns: 1500 });
  expect(reads.share()).toBeGreaterThan(0.1);
});
