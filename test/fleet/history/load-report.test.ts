import { expect, test } from "vitest";
import { describeLoad } from "../../../kernel-lib/src/fleet/history/load-report";
import { file, readText, withTimes } from "./read-text";

test("a load says what it did", () => {
  const text =
    "Host;date;p;q;note\nné;13/04/2020;1,5;NA;a\nné;13/04/2020;1,5;NA;a\nné;14/04/2020;2;3;b\n" +
    "né;15/04/2020;oops;3;b\nné\nné;16/04";
  const history = readText(Buffer.from(text, "latin1"), {
    skipBadRows: true,
    timeZone: "Europe/Paris",
    outliers: file("o.csv", "node,job\nall,2020-04-14\n"),
  });
  expect(describeLoad(history).split("\n")).toEqual([
    "m.csv (measurements): 3 rows read",
    '  format: delimited text, Windows-1252, separator ";"',
    '  times: text such as "13/04/2020", day first; Europe/Paris where no zone is named',
    "  left out: 1 row (malformed)",
    "  left out: 1 row (cut short)",
    '  left out: 1 row (bad cell in "p")',
    '  node: "Host"',
    '  time: "date"',
    '  metric: "p", "q"',
    '  not read: "note", since most of its cells are text such as "a"',
    "o.csv (outlier log): 1 row read",
    '  format: delimited text, UTF-8, separator ","',
    '  node: "node"',
    '  jobid: "job"',
    "2 measurements in 1 series.",
    "Counted once: 1 repeated row.",
    'Missing values: 1 of "q".',
  ]);
});

test.each([
  ["1583071200", "epoch counts"],
  ["20200301", "digits such as 20200301"],
  ["43891", "spreadsheet day numbers"],
])("%s is reported as %s", (time, format) => {
  expect(readText(withTimes([time])).report?.files[0].timeFormat).toBe(format);
});

test("many warnings of one kind are counted, and hide none of another", () => {
  const entries = Array.from({ length: 100 }, (_, node) => `gone${node},1\n`).join("");
  const outliers = file("o.csv", `node,job\n${entries}a,77\n`);
  const { warnings } = readText("node,job,time,x\na,1,1,5\n", { outliers });
  expect(warnings.slice(4)).toEqual([
    expect.stringContaining('"gone4"'),
    "The logs have 95 more lines with an unknown node.",
    expect.stringContaining('job "77"'),
  ]);
});
