import * as fs from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { afterAll, expect, it } from "vitest";
import { readHistory } from "../../../kernel-lib/src";
import { historyFromRows } from "../../../kernel-lib/src/fleet/history/from-rows";
import type { Change } from "../../../kernel-lib/src/fleet/history/history";
import { logCsv } from "../../../kernel-lib/src/fleet/logs/rows";
import { historyFromBytes } from "../../../kernel-lib/src/fleet/history/from-bytes";
import { openLog } from "../../../kernel-lib/src/io/fleet/log-file";
import { withLogs } from "../../../kernel-lib/src/io/fleet/with-logs";

const folder = fs.mkdtempSync(path.join(tmpdir(), "logs-"));
afterAll(() => fs.rmSync(folder, { recursive: true }));

let count = 0;
function logWith(content?: string | Uint8Array, ending = "csv") {
  const file = path.join(folder, `${count++}.${ending}`);
  if (content !== undefined) fs.writeFileSync(file, content);
  return file;
}
const textOf = (file) => fs.readFileSync(file, "utf8");

const NODES = ["1", "2", "3", "1-3", "1/2", "all", "*", "=n", "a b", "x;y", "n[1]", "p,q"];
const history = historyFromRows(
  NODES.map((node) => ({ cluster: "c", node, jobid: "7", time: "2020-01-01", power: 1 })),
);
const HEADER = "date,cluster,node,type,description\n";
const change: Change = {
  time: Date.UTC(2020, 2, 4),
  clusters: ["c"],
  nodes: ["1", "2"],
  type: "fan",
  description: "new",
};

it("makes a missing log, and removes it on undo", async () => {
  const file = logWith();
  const log = await openLog(file, "changelog");
  const receipt = await log.append([change]);
  expect(textOf(file)).toBe(`${HEADER}2020-03-04,c,1/2,fan,new\n`);
  expect(textOf(file)).toBe(logCsv("changelog", [change]));
  await log.undo(receipt);
  expect(await log.bytes()).toBeUndefined();
  expect((await withLogs({ ...history, changes: [change] }, { changelog: file })).changes).toEqual(
    [],
  );
});

it.each([
  ["25/12/2019", "04/03/2020"],
  ["12/25/19", "03/04/20"],
  ["5.5.2019", "2020-03-04"],
  ["25 Dec 2019", "4 Mar 2020"],
  ["December 25, 2019", "March 4, 2020"],
  ["2019/12/25 10:00", "2020/03/04 00:00"],
  ["2019-12-25T10:00:00+01:00", "2020-03-04T01:00:00+01:00"],
  ["20191225", "20200304"],
  ["1577268000", "1583280000"],
])("follows a date such as %s with %s", async (old, expected) => {
  const file = logWith(`Date\tHost\tNote\n${old}\t1\told\n`);
  await (await openLog(file, "changelog")).append([change]);
  expect(textOf(file).split("\n")[2].replaceAll('"', "")).toBe(`${expected}\t1/2\tnew`);
});

it("writes an outlier's day, and keeps a formula as text", async () => {
  const outliers = logWith();
  const outlier = { clusters: ["c"], nodes: ["3"], jobid: "7", description: "=1+1" };
  const log = await openLog(outliers, "outliers", { history });
  await log.append([outlier]);
  expect(logCsv("outliers", [{ ...outlier, time: Date.UTC(2020, 0, 1, 15) }])).toBe(
    textOf(outliers),
  );
  expect(textOf(outliers).split("\n")[1]).toBe("2020-01-01,c,3,7,'=1+1");
  expect((await withLogs(history, { outliers })).outliers).toEqual([
    { ...outlier, description: "'=1+1" },
  ]);
  await expect(log.append([change])).rejects.toThrow("belongs in the changelog");
});

it("notices an edit made meanwhile, and loses none of it", async () => {
  const file = logWith(HEADER);
  const log = await openLog(file, "changelog");
  const edited = `${HEADER}2020-01-01,c,3,,by hand\n`;
  fs.writeFileSync(file, edited);
  await expect(log.append([change])).rejects.toThrow("was edited");
  expect(textOf(file)).toBe(edited);
  const receipt = await log.append([change]);
  fs.appendFileSync(file, "# later\n");
  await log.undo(receipt);
  expect(textOf(file)).toBe(`${edited}# later\n`);

  const again = await log.append([change]);
  const reworded = textOf(file).replace("fan,new", "fan,newer");
  fs.writeFileSync(file, reworded);
  await expect(log.undo(again)).rejects.toThrow("nothing was undone");
  expect(textOf(file)).toBe(reworded);
});

it.each([
  ["utf8", "\n"],
  ["utf16le", "\r\n"],
] as const)("removes a row and puts it back, in %s, and keeps all else", async (encoding, end) => {
  const bytesOf = (...lines: string[]) => Buffer.from(`\ufeff${lines.join(end)}${end}`, encoding);
  const top = ["Our log", "Date;Cluster;Node;Type;Description;Who", "2020-01-01;c;1;a;déjà;me"];
  const [row, later] = ["2020-03-04;c;1/2;fan;new;you", "2020-05-05;c;2;b;later;me"];
  const file = logWith(bytesOf(...top, row));
  const log = await openLog(file, "changelog");
  const receipt = await log.remove([change]);
  expect(fs.readFileSync(file)).toEqual(bytesOf(...top));
  fs.writeFileSync(file, bytesOf(...top, later));
  await log.undo(receipt);
  expect(fs.readFileSync(file)).toEqual(bytesOf(...top, later, row));
});

it.each([
  ['"new\n2020-03-05,c,1,a,b"', "new\n2020-03-05,c,1,a,b"],
  ['a 3" fan', 'a 3" fan'],
])("removes the whole row that ends in %j, and no more", async (cell, description) => {
  const next = "2020-03-06,c,1,a,b\n";
  const file = logWith(`${HEADER}2020-03-04,c,1/2,fan,${cell}\n${next}`);
  const log = await openLog(file, "changelog");
  await log.remove([{ ...change, description }]);
  expect(textOf(file)).toBe(HEADER + next);
});

it("leaves a row whose end is in doubt, rather than take the next one along", async () => {
  const text = `${HEADER}2020-03-04,c,"1/2",fan,a 3" fan\n2020-03-06,c,1,a,b\n`;
  const file = logWith(text);
  const log = await openLog(file, "changelog");
  await expect(log.remove([{ ...change, description: 'a 3" fan' }])).rejects.toThrow("by hand");
  expect(textOf(file)).toBe(text);
});

it.each([
  ["nothing", ""],
  ["a blank line", " \r\n"],
  ["a byte order mark", "\ufeff"],
  ["a mark and a line in UTF-16", Buffer.from("\ufeff\r\n", "utf16le")],
  ["cleared cells", ",,,,\r\n,,,,\r\n"],
])("a log that holds %s has no entries, and takes some", async (_, content) => {
  const file = logWith(content);
  const rows = [{ cluster: "c", node: 1, time: "2020-01-01", power: 1 }];
  const bytes = { name: "log.csv", bytes: Buffer.from(content) };
  const stats = { name: "stats.csv", bytes: Buffer.from("node,time,power\n1,2020-01-01,1\n") };
  const logs = { changelog: file, outliers: file };
  for (const history of [
    await readHistory(rows, logs),
    await withLogs(historyFromRows(rows), logs),
    historyFromBytes(stats, { changelog: bytes, outliers: bytes }),
  ])
    expect([history.changes, history.outliers]).toEqual([[], []]);
  await expect(readHistory(file)).rejects.toThrow(/line of column names|no node column/);

  const log = await openLog(file, "changelog");
  const receipt = await log.append([change]);
  expect(textOf(file)).toBe(logCsv("changelog", [change]));
  await log.undo(receipt);
  expect(fs.readFileSync(file)).toEqual(Buffer.from(content));
});

it("follows a symbolic link, even to a missing file, and keeps the mode", async () => {
  const [file, link] = [logWith(), logWith()];
  fs.symlinkSync(path.basename(file), link);
  const log = await openLog(link, "changelog");
  const first = await log.append([change]);
  fs.chmodSync(file, 0o660);
  const second = await log.append([change]);
  expect(fs.statSync(file).mode & 0o777).toBe(0o660);
  await log.undo(second);
  await log.undo(first);
  expect([fs.lstatSync(link).isSymbolicLink(), fs.existsSync(file)]).toEqual([true, false]);
});

it("refuses what cannot be added to", async () => {
  for (const [file, cause] of [
    [logWith(gzipSync(HEADER)), "gzip"],
    [logWith('[{"date": "2020-01-01", "node": 1}]'), "JSON"],
    [logWith(undefined, "xlsx"), "workbook"],
    ["http://127.0.0.1/log.csv", "URL"],
    [folder, "not a file"],
  ]) {
    await expect(openLog(file, "changelog")).rejects.toThrow(cause);
  }
});

it("writes nothing that would be read as something else", async () => {
  const two = historyFromRows(
    ["c", "d"].map((cluster) => ({ cluster, node: 1, time: "2020-01-01", power: 1 })),
  );
  for (const [content, entry, cause] of [
    [Buffer.from(`${HEADER}2020-01-01,c,1,,é\n`, "latin1"), { description: "σ" }, 'has no "σ"'],
    ["date,node,description\n", {}, "every cluster"],
    ["date,cluster,node\n", {}, "no column for the description"],
    [HEADER, { nodes: ["01"] }, 'The node "01" would not be read back'],
    [HEADER, { time: NaN }, "no valid date"],
  ] as const) {
    const file = logWith(content);
    const log = await openLog(file, "changelog", { history: two });
    await expect(log.append([{ ...change, ...entry }])).rejects.toThrow(cause);
    expect(fs.readFileSync(file)).toEqual(Buffer.from(content));
  }
});

const ENCODINGS = {
  utf8: (text) => Buffer.from(text),
  marked: (text) => Buffer.from(`\ufeff${text}`),
  windows: (text) => Buffer.from(text, "latin1"),
  little: (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
  big: (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
};

it("keeps the bytes, the dialect and the meaning in any dialect", { tags: "long" }, async () => {
  const cases = fc.record({
    encoding: fc.constantFrom(...Object.keys(ENCODINGS)),
    separator: fc.constantFrom(",", ";", "\t", "|"),
    lineEnd: fc.constantFrom("\n", "\r\n", "\r"),
    isEnded: fc.boolean(),
    order: fc.shuffledSubarray([0, 1, 2, 3, 4, 5], { minLength: 6 }),
    date: fc.constantFrom(
      "2001-12-25",
      "25/12/2001",
      "12/25/01 10:00",
      "25-Dec-01",
      "1009274400",
      "20011225",
      "37250",
    ),
    timeZone: fc.constantFrom("UTC", "Europe/Paris", "America/St_Johns"),
    time: fc
      .tuple(fc.integer({ min: 1.5e9, max: 1.7e9 }), fc.constantFrom(1, 1000, 86_400_000))
      .map(([seconds, step]) => Math.floor((seconds * 1001) / step) * step),
    nodes: fc.subarray(NODES, { minLength: 1 }),
    description: fc.string({ unit: fc.constantFrom(...'a é°,;|"#') }).map((text) => text.trim()),
  });
  const holds = fc.asyncProperty(cases, async (one) => {
    const { separator, lineEnd, isEnded, timeZone, time, nodes, description } = one;
    const encode = ENCODINGS[one.encoding];
    const lines = [
      ["Timestamp", "Cluster", "Hosts", "Type", "Description", "Who"],
      [one.date, "c", "3", "fan", "déjà", "me"],
    ].map((cells) => one.order.map((column) => cells[column]).join(separator));
    const before = encode(lines.join(lineEnd) + (isEnded ? lineEnd : ""));
    const changelog = logWith(before);
    const log = await openLog(changelog, "changelog", { history, timeZone });
    const receipt = await log.append([{ ...change, time, nodes, description }]);

    const after = fs.readFileSync(changelog);
    expect(after.subarray(0, before.length)).toEqual(before);
    const ending = encode(lineEnd).subarray(encode("").length);
    expect(after.subarray(-ending.length).equals(ending)).toBe(isEnded);
    const [old, ...added] = (await withLogs(history, { changelog, timeZone })).changes;
    expect(old.description).toBe("déjà");
    expect(added.flatMap((entry) => entry.nodes).sort()).toEqual([...nodes].sort());
    for (const entry of added) expect(entry).toMatchObject({ time, description, clusters: ["c"] });
    await log.undo(receipt);
    expect(fs.readFileSync(changelog)).toEqual(before);
  });
  await fc.assert(holds, { seed: 1, numRuns: 200 });
});
