import { describe, expect, test } from "vitest";
import { findMetric } from "../../../kernel-lib/src/fleet/history/history";
import { readHistory } from "../../../kernel-lib/src/io/fleet/read-history";
import { describeLoad } from "../../../kernel-lib/src/fleet/history/load-report";
import { readText } from "../../fleet/history/read-text";
import { fileOf } from "../../support/table-files";

/** Beside a plain metric, so that the load goes on if the column is dropped. */
const table = (header: string, cells: string[], firstTime = 1) =>
  `node\ttime\tother\t${header}\n${cells.map((cell, row) => `a\t${firstTime + row}\t1\t${cell}\n`).join("")}`;

describe("a column of quantities", () => {
  test.each<[string, string[], string, number[]]>([
    ["Elapsed", ["00:10:00", "1-00:00:01", "UNLIMITED"], "s", [600, 86_401, NaN]],
    ["TotalCPU", ["01:02.500", "00:00:00", "1:00:00"], "s", [62.5, 0, 3600]],
    ["TIME_USED", ["5:23", "1:02:03"], "s", [323, 3723]],
    ["TIME_USED", ["5:23", "1-00:00:01"], "s", [323, 86_401]],
    ["mem", ["1024kb", "4gb"], "KiB", [1024, 4_194_304]],
    ["mem (GB)", ["16Gb", "8Gb"], "GB", [16, 8]],
    ["mem (G)", ["512M", "8"], "MiB", [512, 8192]],
    ["sent (MB)", ["16 Mb"], "MB", [2]],
    ["coolant (K)", ["300 K", "301"], "K", [300, 301]],
    ["events (M)", ["5", "6k"], "", [5e6, 6000]],
    ["wall (mm:ss)", ["05:23"], "s", [323]],
    ["wall (hh:mm)", ["05:23"], "s", [19_380]],
    ["wall (min)", ["00:01:30", "2"], "min", [1.5, 2]],
    [
      "wall",
      ["0 days 00:01:00", "NaT", "1m30.5s", "PT2M", "3 days"],
      "s",
      [60, NaN, 90.5, 120, 259_200],
    ],
    ["wall", ["5m", "30s"], "s", [300, 30]],
    ["latency", ["950 ms", "1.2 s"], "s", [0.95, 1.2]],
    ["latency", ["950 µs", "1.1 ms"], "µs", [950, 1100]],
    ["power.draw [W]", ["300.00 W", "[N/A]", "[Not Supported]"], "W", [300, NaN, NaN]],
    ["power (W)", ["0.3 kW", "290"], "W", [300, 290]],
    ["power", ["300,5 W", "1.200,5 W"], "W", [300.5, 1200.5]],
    ["util", ["99 %", "0", "7%"], "%", [99, 0, 7]],
    ["temp", ["61C", "62C"], "C", [61, 62]],
    ["bw", ["1.1 GB/s", "0 B/s", "950 MB/s"], "MB/s", [1100, 0, 950]],
    ["bw", ["1 GiB/s", "512 MiB/s"], "MiB/s", [1024, 512]],
    ["rate", ["950 req/s", "1.20K req/s"], "req/s", [950, 1200]],
    ["events", ["950", "1.20 K", "3 Mil"], "", [950, 1200, 3e6]],
    ["MaxRSS", ["512K", "1.50M", "0", "2G"], "KiB", [512, 1536, 0, 2_097_152]],
    ["AveCPUFreq", ["800M", "2.40G"], "", [8e8, 2.4e9]],
  ])("%s with %j is in %j", (header, cells, unit, values) => {
    const { metrics, warnings } = readText(table(header, cells));
    expect([metrics[1].unit, [...metrics[1].values], warnings]).toEqual([unit, values, []]);
  });

  test.each<[string, string[], RegExp]>([
    ["x", ["300 W", "301 W", "61 °C"], /line 4, column "x": "61 °C" cannot be converted to "W"/],
    ["x (W)", ["99 %"], /line 2.*"99 %" cannot be converted to "W", the unit that is stated/],
    ["x", ["1.5 GB/s", "2 GB/s", "950"], /line 4.*"950" has no unit/],
    ["x", ["1", "2", "3 ms"], /line 4.*"3 ms" is not a number like most/],
    ["x", ["1,234 W"], /decimal mark or a thousands mark/],
  ])("%s with %j is refused", (header, cells, message) => {
    expect(() => readText(table(header, cells))).toThrow(message);
  });

  test("a failed reading is missing, and is told", () => {
    const { metrics, warnings } = readText(table("power", ["300 W", "[GPU is lost]"]));
    expect([...metrics[1].values]).toEqual([300, NaN]);
    expect(warnings).toEqual([expect.stringMatching(/line 3.*GPU is lost/)]);
  });

  test("files that chose different prefixes come to one", async () => {
    const files = [fileOf(table("bw", ["1.2 GB/s"])), fileOf(table("bw", ["950 MB/s"], 2))];
    expect((await readHistory(files)).metrics[1]).toMatchObject({
      unit: "MB/s",
      values: Float64Array.of(1200, 950),
    });
  });

  test("in long form each metric has its own unit, also when rows are left out", () => {
    const text =
      "node,time,metric,value\na,1,p,lots\na,1,bw,1 GB/s\na,2,bw,900 MB/s\na,2,p,300 W\n";
    const { metrics } = readText(text, { skipBadRows: true });
    expect(metrics.map(({ unit, values }) => [unit, ...values])).toEqual([
      ["MB/s", 1000, 900],
      ["W", NaN, 300],
    ]);
    expect(() => readText(`${text}a,3,bw,5 W\n`, { skipBadRows: true })).toThrow(/line 6.*"5 W"/);
  });
});

describe("a column that is dropped", () => {
  test.each<[string, string[]]>([
    ["phase", ["COMPLETED", "FAILED"]],
    ["slot", ["1C", "2C"]],
    ["partition", ["1h", "24h"]],
    ["build", ["5.14.0", "5.15.2"]],
    ["card", ["00000000:07:00.0", "0000:18:00.0"]],
    ["card", ["18:00.0", "86:00.1"]],
    ["End", ["14:05:00", "15:00:00"]],
    ["finished_on", ["2024-03-01 14:05:00"]],
    ["signals", ["0:0", "1:0"]],
  ])("%s with %j is no metric, and no news", (header, cells) => {
    const history = readText(table(header, cells));
    expect([history.metrics.length, history.warnings]).toEqual([1, []]);
    expect(describeLoad(history)).toMatch(new RegExp(`not read: "${header}", since most`));
  });

  test.each<[string[], string]>([
    [["1a", "1b", "1d"], 'names such as "1a"'],
    [["1A", "1B", "1C"], 'names such as "1A"'],
    [["2x", "4x"], 'text such as "2x"'],
    [["9.5 ± 0.2"], 'text such as "9.5 ± 0.2"'],
    [["12 tokens"], 'text such as "12 tokens"'],
    [["05:23", "05:24"], "minutes and seconds, or hours and minutes"],
    [["5mb", "6mb"], "bits or bytes"],
    [["1h", "1h", "1h", "1h", "daily"], '"daily" is no number'],
    [["300 W", "301 W", "broken"], '"broken" is not a number'],
    [["5m", "6m"], "minutes, metres"],
    [["512K", "2M"], "1000s or 1024s"],
  ])("%j is told, also to whoever asks for it", (cells, reason) => {
    const history = readText(table("x", cells));
    expect([history.metrics.length, history.warnings]).toEqual([
      1,
      [expect.stringContaining(reason)],
    ]);
    expect(() => findMetric(history, "x")).toThrow(reason);
  });
});

describe("a column of what a job asked for", () => {
  const often = (cells: string[]) => cells.flatMap((cell) => Array<string>(4).fill(cell));

  test.each([
    ["mem", ["192G", "96G"]],
    ["gpu_mem", ["80GB", "40GB"]],
    ["walltime", ["02:00:00", "1-00:00:00"]],
    ["ReqMem", ["4000M"]],
  ])("%s with %j is a metric only by name", (header, cells) => {
    const text = table(header, often(cells));
    const history = readText(text);
    expect([history.metrics.length, history.warnings]).toEqual([
      1,
      [expect.stringContaining("asked for or installed")],
    ]);
    expect(() => findMetric(history, header)).toThrow("asked for or installed");
    expect(readText(text, { better: { [header]: "higher" } }).metrics).toHaveLength(2);
  });

  test("is told from all files together, and is read when it is asked for", async () => {
    const files = often(["192G"]).map((cell, run) => fileOf(table("mem", [cell], run + 1)));
    expect((await readHistory(files)).metrics).toHaveLength(1);
    expect((await readHistory(files, { metrics: ["mem"] })).metrics[0].values[0]).toBe(192);
  });

  test.each([
    ["mem", ["192G", "176G"]],
    ["mem", ["192", "96"]],
    ["walltime", ["02:00:00", "02:00:07"]],
    ["clock_sm", ["1410 MHz", "705 MHz"]],
  ])("%s with %j is measured", (header, cells) => {
    expect(readText(table(header, often(cells))).metrics).toHaveLength(2);
  });
});
