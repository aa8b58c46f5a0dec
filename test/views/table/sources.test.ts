import { DataFrame, Series } from "danfojs-node";
import { expect, test } from "vitest";
import { detect, historyFromRows, show, table, toDataFrame } from "../../../kernel-lib/src";
import { present } from "../../../kernel-lib/src/kernel/value";
import { presentTable } from "../../../kernel-lib/src/notebook/table-output";
import { MIME_TYPE } from "../../../kernel-lib/src/views/shared/view";
import { openTable } from "../../../kernel-lib/src/views/table/codec";
import { describeColumnsLeftOut } from "../../../kernel-lib/src/views/table/model";
import { KernelRows } from "../../../lab-extension/src/widgets/table/kernel-rows";
import { gaussianHistory } from "../../support/gaussian-history";
import { loopbackKernel } from "../../support/loopback-kernel";

const lines = (value) => String(presentTable(value)["text/plain"]).split("\n");
const words = (value) => lines(value).map((line) => line.trim().replace(/ +/g, " "));

test("a DataFrame keeps its text, its numbers and an index that says something", async () => {
  const frame = await toDataFrame([
    { node: "007", p: 2.08e-18 },
    { node: "7", p: 1e21 },
    { node: "007", p: null },
  ]);
  expect(lines(frame.head(2))).toEqual([
    "node         p",
    "007   2.08e-18",
    "7        1e+21",
    "2 rows, 2 columns",
  ]);
  expect(words(frame.tail(1))).toEqual(["(index) node p", "2 007 NaN", "1 row, 2 columns"]);
  expect(words(frame.column("node"))).toEqual(["node", "007", "7", "007", "3 rows, 1 column"]);
});

test("describe, grouped means, Series and empty frames are tables", () => {
  const frame = new DataFrame([
    { rack: "a", watts: 1 },
    { rack: "a", watts: 2 },
    { rack: "b", watts: 6 },
  ]);
  expect(words(frame.describe()).slice(0, 3)).toEqual(["(index) watts", "count 3", "mean 3"]);
  expect(words(frame.groupby(["rack"]).mean()).slice(1, 3)).toEqual(["a 1.5", "b 6"]);
  expect(words(frame.column("rack").valueCounts())[0]).toBe("(index) value");
  expect(lines(new DataFrame([]))).toEqual(["0 rows, 0 columns"]);
  expect(lines(new Series([]))).toEqual(["0 rows, 0 columns"]);
});

test("a time with more digits than a Date holds stays text", () => {
  const rows = [{ fine: "2024-03-01T02:10:00.123456Z", padded: "2024-03-01T02:10:00.123000Z" }];
  expect(openTable(table(rows).payload).rows).toEqual([[rows[0].fine, Date.parse(rows[0].padded)]]);
});

test("no name of a column is special", () => {
  const frame = new DataFrame([[1, 2, 3]], { columns: ["index", "values", "payload"] });
  expect(words(frame).slice(0, 2)).toEqual(["index values payload", "1 2 3"]);
  const rows = JSON.parse('[{ "__proto__": 1, "constructor": "a" }, { "": 2 }]');
  expect(openTable(table(rows).payload).rows).toEqual([
    [1, "a", null],
    [null, null, 2],
  ]);
  expect(words(table([{ a: 1 }], { columns: ["a", "a"] }))[1]).toBe("1 1");
});

test("a history and a result have a row for each measurement, and say that they are synthetic", () => {
  const history = historyFromRows(
    [
      { node: "007", time: "2024-03-01", power: 121.5, fan: 3 },
      { node: "007", time: "2024-03-02", power: 122 },
      { node: "8", time: "2024-03-02", fan: 4 },
    ],
    { synthetic: true },
  );
  const { rows, columns, synthetic } = openTable(table(history).payload);
  expect(columns.map(({ title }) => title).join()).toBe("cluster,node,cpu,jobid,time,power,fan");
  expect(rows.map((row) => [row[1], ...row.slice(4)])).toEqual([
    ["007", Date.UTC(2024, 2, 1), 121.5, 3],
    ["007", Date.UTC(2024, 2, 2), 122, null],
    ["8", Date.UTC(2024, 2, 2), null, 4],
  ]);
  expect([synthetic, lines(history)[0]]).toEqual([true, "Synthetic data"]);
  expect(table(detect(history, { metric: "power" })).payload.leftOut).toBe(0);
  expect(lines(detect(history, { metric: "power" })).at(-1)).toBe("2 rows, 17 columns");

  const result = detect(gaussianHistory(3, 40), { metric: "m0" });
  expect(table(result).payload).toEqual(table(result.rows(), { synthetic: true }).payload);
});

test("the HTML keeps text as text, and both plain forms say what they lack", () => {
  const row = { "<b>": "<script>alert(1)</script>", note: "\u001b[2J\u202e" };
  const { "text/html": html, "text/plain": text } = presentTable(table([row], { title: "<i>" }));
  expect(html).toContain("&#60;script&#62;alert(1)");
  expect(html).not.toMatch(/<script|<i>|<th[^>]*><b>/);
  expect(text).toContain(" [2J\\u202e");

  const wide = Object.fromEntries(Array.from({ length: 1200 }, (_, at) => [`column${at}`, at]));
  const output = presentTable(table(Array(30).fill(wide)));
  const size = "30 rows, 1,200 columns. Shown here: the first 20 rows and 40 columns.";
  expect(output["text/html"]).toContain(size);
  const wrapped = String(output["text/plain"]).split("\n");
  expect([wrapped.at(-1), wrapped.filter((line) => line.length > 100)]).toEqual([size, []]);
  expect(output["text/plain"]).toContain("column39");
  expect(describeColumnsLeftOut(openTable(output[MIME_TYPE]))).toContain("the last 200 columns");
});

test("the kernel sorts and saves the rows that a small output does not store", async () => {
  const kernel = loopbackKernel();
  const rows = Array.from({ length: 60_000 }, (_, at) => ({
    node: `cn${at}`,
    load: at === 40_000 ? Infinity : at / 7,
    note: at === 59_999 ? "=1+1" : at,
  }));
  await show(rows);
  rows.length = 0;
  const [{ data }] = kernel.outputs;
  expect(JSON.stringify(data).length).toBeLessThan(30_000);
  const stored = openTable(data[MIME_TYPE]);
  expect([stored.rows.length, stored.columns[2].type]).toEqual([1000, "text"]);

  const served = new KernelRows(kernel.connect(data[MIME_TYPE].endpoint.id), stored);
  const [highest] = await served.page(0, { column: 1, descending: true });
  expect(highest).toEqual(["cn40000", Infinity, "40000"]);
  expect(await served.page(59_999, undefined)).toEqual([["cn59999", 59_999 / 7, "=1+1"]]);
  await expect(served.page(0, { column: 3, descending: true })).rejects.toThrow();

  const shares: number[] = [];
  const file = await served.csv({ column: 0, descending: true }, (share) => shares.push(share));
  const csv = (await file.text()).trimEnd().split("\n");
  expect(csv.slice(0, 2)).toEqual(["node,load,note", `cn59999,${59_999 / 7},'=1+1`]);
  expect([csv.length, new Set(csv).size, shares[0]]).toEqual([60_001, 60_001, 0]);

  await show(gaussianHistory(100, 600));
  const payload = kernel.outputs[1].data[MIME_TYPE];
  const large = new KernelRows(kernel.connect(payload.endpoint.id), openTable(payload));
  const pieces: number[] = [];
  const whole = await (await large.csv(undefined, (share) => pieces.push(share))).text();
  expect([pieces.length > 1, new Set(whole.trimEnd().split("\n")).size]).toEqual([true, 60_001]);

  kernel.runCell();
  await expect(served.csv(undefined, () => undefined)).rejects.toThrow("run again");
});

test("show takes no rows, and names what else it takes", async () => {
  const { outputs } = loopbackKernel();
  await show([]);
  expect(outputs[0].data["text/plain"]).toBe("0 rows, 0 columns");
  await expect(show([1, 2])).rejects.toThrow(/show takes a view.*a DataFrame/);
  await expect(show(toDataFrame([{ a: 1 }]))).rejects.toThrow("put await before");
});

test.each([
  [[], "[]"],
  [[1, 2], "[ 1, 2 ]"],
  [[[1], [2]], "[ [ 1 ], [ 2 ] ]"],
  [[{}], "[ {} ]"],
  [[{ a: 1 }, null], "[ { a: 1 }, null ]"],
  [[{ a: { b: 1 } }], "[ { a: { b: 1 } } ]"],
  [[new Map()], "[ Map(0) {} ]"],
  [{ a: 1 }, "{ a: 1 }"],
])("%j as a cell's value is no table", (value, text) => {
  expect(present(value)).toEqual({ "text/plain": text });
});
