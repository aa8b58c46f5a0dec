import { range } from "d3-array";
import { describe, expect, test } from "vitest";
import { readDelimited } from "../../../kernel-lib/src/core/table/read-delimited";
import { changelogLayout } from "../../../kernel-lib/src/fleet/history/read-logs";
import { readHistory } from "../../../kernel-lib/src/io/fleet/read-history";
import { fileOf, WRITERS } from "../../support/table-files";
import { readText } from "./read-text";

const lines = (header: string, cells: string[], row: (cell: string, at: number) => string) =>
  `${[header, ...cells.map((cell, at) => row(cell, at + 1))].join("\n")}\n`;
const beside = (name: string, cells: string[]) =>
  lines(`node,date,${name},x`, cells, (cell, day) => `a,2024-03-0${day},${cell},${day}.5`);
const valuesOf = (history, name: string) => [
  ...history.metrics.find((metric) => metric.name === name).values,
];

describe("a time with letters beside a date", () => {
  const text = beside("time", ["1h05m", "7h06m"]);

  test("is refused if it may be a time of day, and both remedies work", () => {
    expect(() => readText(text)).toThrow(/line 2.*"1h05m" may be a duration or a time of day/);
    expect(valuesOf(readText(text, { columns: { time: "date" } }), "time")).toEqual([3900, 25_560]);
    const { time } = readText(text.replace("time", "time of day"));
    expect(time[1]).toBe(Date.UTC(2024, 2, 2, 7, 6));
  });

  test.each([
    ["26h00m", 93_600],
    ["12m30s", 750],
  ])("is a duration beside %s", (cell, seconds) => {
    const history = readText(beside("time", ["1h05m", "7h06m", cell]));
    expect(valuesOf(history, "time")).toEqual([3900, 25_560, seconds]);
  });

  test("is a time of day as in 14h05", () => {
    expect(readText(beside("time", ["14h05"])).time[0]).toBe(Date.UTC(2024, 2, 1, 14, 5));
  });
});

describe("a bare number among sizes", () => {
  test("is told if it is far from them", () => {
    const told = [expect.stringMatching(/line 3.*"512" has no unit and is read as bytes/)];
    expect(readText(beside("mem_used", ["4G", "512", "5G"])).warnings).toEqual(told);
    const long = lines(
      "node,time,metric,value",
      ["4G", "512"],
      (cell, at) => `a,${at},rss,${cell}`,
    );
    expect(readText(long).warnings).toEqual(told);
  });

  test.each(["0", "4294967296"])("is no news as %s", (cell) => {
    expect(readText(beside("mem_used", ["4G", cell])).warnings).toEqual([]);
  });
});

describe("a short year beside a month's name", () => {
  const dated = (...dates: string[]) => lines("node,time,x", dates, (date) => `a,${date},1`);

  test.each(["24-Mar-0", "24Mar0"])("is refused if the rows show it first, as in %s1", (start) => {
    expect(() => readText(dated(`${start}1`, `${start}2`))).toThrow("may have the year first");
  });

  test("is last in a log, whose few dates show nothing", () => {
    const log = `date,cluster,node,type\n24-Mar-01,all,all,fan\n24-Mar-02,all,all,fan\n`;
    const table = readDelimited({ name: "log", bytes: Buffer.from(log) }, changelogLayout, {});
    expect(table.columns[0]).toMatchObject({
      values: Float64Array.of(Date.UTC(2001, 2, 24), Date.UTC(2002, 2, 24)),
    });
    expect(table.warnings).toEqual([expect.stringContaining("read with the year last")]);
  });

  test("is last if the rows show that", () => {
    const { time, warnings } = readText(dated("01-Mar-24", "02-Mar-24"));
    expect([time[1], warnings]).toEqual([Date.UTC(2024, 2, 2), []]);
  });
});

describe("a column with no name", () => {
  const told = (position: number) => [expect.stringContaining(`Column ${position} has no name`)];
  const first = (cells: string[]) => lines(",node,time,x", cells, (it, at) => `${it},a,${at},1`);

  test.each([[["61.5", "62"]], [["300", "310"]], [["300 W", "310 W"]]])(
    "is told with %j",
    (cells) => {
      expect(readText(beside("", cells)).warnings).toEqual(told(3));
    },
  );

  test("is told in first place, in last place, and with no node column", () => {
    expect(readText(first(["300", "310", "300"])).warnings).toEqual(told(1));
    expect(readText("node,time,x,Unnamed: 3\na,1,1,2.5\n").warnings).toEqual(told(4));
    expect(readText("time,,x\n2024-03-01,2.5,1\n").warnings).toEqual(told(2));
  });

  test("is told in a large file, also when another metric is asked for", async () => {
    const cells = range(60_000).map((row) => `${row % 7}.5`);
    const { warnings } = await readHistory(fileOf(first(cells)), { metrics: ["x"] });
    expect(warnings).toEqual(told(1));
  });

  test.each([[["0", "1", "2"]], [["9", "4", "7"]], [["0", "1", "0"]], [["", "", ""]]])(
    "is no news with %j",
    (cells) => expect(readText(first(cells)).warnings).toEqual([]),
  );

  test.each(Object.keys(WRITERS))("does not stop the load of %s", async (format) => {
    const grid = [
      ["node", "time", "Unnamed: 2", "x"],
      ["a", "2024-03-01", 2.5, 1],
    ];
    expect(valuesOf(await readHistory(fileOf(await WRITERS[format](grid))), "x")).toEqual([1]);
  });
});

describe("a stray word among units", () => {
  const text = beside("power", ["300 W", "oops", "310 W"]);

  test("costs the column, with its line, if nobody asked for it", () => {
    const { metrics, warnings } = readText(text);
    expect(metrics.map(({ name }) => name)).toEqual(["x"]);
    expect(warnings).toEqual([expect.stringMatching(/line 3.*power.*"oops".*--skip-bad-rows/)]);
    expect(valuesOf(readText(text, { skipBadRows: true }), "power")).toEqual([300, 310]);
  });

  test("stops the load if the column was asked for", async () => {
    await expect(readHistory(fileOf(text), { metrics: ["power"] })).rejects.toThrow(
      /line 3.*"oops".*--skip-bad-rows/,
    );
  });

  test("a stray unit names the ways to go on", () => {
    expect(() => readText(text.replace("oops", "12 V"))).toThrow(
      /--skip-bad-rows.*--ignore-column.*--metric/,
    );
  });
});

describe("a column of flags", () => {
  test.each(Object.keys(WRITERS))("marks failed runs with true and false in %s", async (format) => {
    const grid = [
      ["node", "time", "success", "x"],
      ["a", "2024-03-01", true, 1],
      ["a", "2024-03-02", false, 2],
    ];
    expect([...(await readHistory(fileOf(await WRITERS[format](grid)))).failed]).toEqual([0, 1]);
  });

  test.each([
    ["ok", "t", "f"],
    ["test_passed", "TRUE", "FALSE"],
    ["is_failed", "N", "Y"],
  ])("%s marks them with %s and %s", (name, good, bad) => {
    expect([...readText(beside(name, [good, bad])).failed]).toEqual([0, 1]);
  });

  test.each([
    ["success", "1", "0"],
    ["failed", "0.0", "1.0"],
  ])("%s of %s and %s stays a metric, and is told", (name, good, bad) => {
    const history = readText(beside(name, [good, bad]));
    expect([valuesOf(history, name), history.failed]).toEqual([[+good, +bad], undefined]);
    expect(history.warnings).toEqual([expect.stringMatching(/line 3.*mark no run as failed/)]);
    expect(readText(beside(name, [good, good])).warnings).toEqual([]);
    expect(readText(beside(name, [good, bad, "17"])).warnings).toEqual([]);
  });
});
