// The inputs follow ReFrame's source and the format strings that sites publish. No value is measured.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { afterAll, describe, expect, test } from "vitest";
import { readBytes } from "../../../kernel-lib/src/core/table/read-bytes";
import { detect } from "../../../kernel-lib/src/fleet/detect/detect";
import { findingsOf } from "../../../kernel-lib/src/fleet/detect/findings";
import { historyFromTables } from "../../../kernel-lib/src/fleet/history/from-tables";
import type { History } from "../../../kernel-lib/src/fleet/history/history";
import { MeasurementLayout } from "../../../kernel-lib/src/fleet/history/measurement-layout";
import { readHistory, type ReadOptions } from "../../../kernel-lib/src/io/fleet/read-history";
import { countedReads, mutationsOf } from "../../support/mutations";

const root = mkdtempSync(path.join(tmpdir(), "fleetlens-reframe-"));
afterAll(() => rmSync(root, { recursive: true }));

function folderOf(files: Record<string, string | Uint8Array>) {
  const folder = mkdtempSync(path.join(root, "case-"));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), content);
  }
  return folder;
}
const read = (content: string | Uint8Array, options?: ReadOptions) =>
  readHistory(folderOf({ "Copy.log": content }), options);
const inBrowser = (bytes: Uint8Array) => {
  const measurements = readBytes({ name: "Copy.log", bytes }, new MeasurementLayout({}), {});
  return historyFromTables({ measurements, changelog: [], outliers: [] }, {});
};
const keys = ({ series }: History) => series.map((one) => `${one.cluster}|${one.node}|${one.cpu}`);
const figures = ({ metrics }: History) => metrics.map((one) => [one.name, one.unit, ...one.values]);
const flags = ({ failed }: History) => failed && [...failed];
const lines = (...all: string[]) => all.map((line) => `${line}\n`).join("");

const T = "2025-03-01T10:00:00";
const UNIX = Date.parse(`${T}Z`) / 1000;
const INFO = "Copy /0a1b2c3d @elm:big+gnu";
const COMPAT = `${T}|reframe 4.6.0|${INFO}|jobid=7|num_tasks=1|bw=10.5|ref=9 (l=-0.1, u=null)|GB/s`;
const BW = "bw_value|bw_unit|bw_ref|bw_lower_thres|bw_upper_thres";
const COMMAS = "job_completion_time,version,display_name,system,partition,environ,jobid,result";

/** The default since 4.3, with fewer of its columns. */
const headerOf = (block = BW) =>
  `result|job_completion_time|descr|env_vars|environ|init_value|job_completion_time_unix|job_nodelist|jobid|modules|name|num_tasks|partition|${block}|short_name|system`;
function lineOf(day: number, changes: Record<string, string> = {}) {
  const { result = "pass", descr = "", env = "{}", nodes = "n1", name = "Copy" } = changes;
  const { block = "10.5|GB/s|0|None|None", unix = `${UNIX + day * 86400}.25` } = changes;
  const time = new Date((UNIX + day * 86400) * 1000).toISOString().slice(0, 19);
  return `${result}|${time}|${descr}|${env}|gnu|3|${unix}|${nodes}|${7 + day}||${name}|1|big|${block}|Copy|elm`;
}

const testcase = {
  name: "Copy",
  system: "elm",
  partition: "big",
  environ: "gnu",
  jobid: "7",
  job_nodelist: ["n1"],
  job_completion_time_unix: UNIX + 0.25,
  result: "pass",
  perfvalues: { "elm:big:bw": [10.5, 9, -0.1, null, "GB/s", "pass"] },
};
const olderCase = {
  name: "Copy",
  system: "elm:big",
  environment: "gnu",
  jobid: "7",
  nodelist: ["n1"],
  result: "success",
  perfvars: [{ name: "bw", reference: 9, unit: "GB/s", value: 10.5 }],
};
const reportOf = (runs: object[][], restored: object[] = []) =>
  JSON.stringify(
    {
      session_info: { time_start: "2025-03-01T11:00:00+0100" },
      runs: runs.map((testcases) => ({ testcases })),
      restored_cases: restored,
    },
    undefined,
    2,
  );
const recordOf = (prefix: string, changes: object = {}) =>
  Object.fromEntries(
    Object.entries({ ...testcase, perf_var: null, ...changes }).map(([key, value]) => [
      prefix + key,
      value,
    ]),
  );

const OF_TEST = "elm|Copy|big, gnu";
const OF_NODE = "elm|n1|Copy, big, gnu";
const FORMATS: [format: string, text: string, series: string][] = [
  [
    "3.x",
    lines(`${T}|reframe 3.4|Copy on elm:big using gnu|jobid=7|bw=10.5|ref=0 (l=None, u=None)|GB/s`),
    OF_TEST,
  ],
  [
    "3.x with nodes and no version",
    lines(`${T}|${INFO}|jobid=7|nodelist=n1|bw=10.5|ref=0 (l=None, u=None)|GB/s`),
    OF_NODE,
  ],
  [
    "ExCALIBUR's for 3.x",
    lines(
      `${T}|reframe 3.9|Copy on elm:big using gnu|jobid=7|bw=10.5|num_tasks=4|num_tasks_per_node=2|ref=9|lower=-0.1|upper=None|units=GB/s|spack_spec=a@1`,
    ),
    OF_TEST,
  ],
  [
    "4.0 to 4.2",
    lines(
      `${COMMAS},${BW.replaceAll("|", ",")}`,
      `${T},4.2.0,Copy,elm,big,gnu,7,pass,10.5,GB/s,0,None,None`,
    ),
    OF_TEST,
  ],
  ["spaces around cells", lines(headerOf(), lineOf(0)).replaceAll("|", " | "), OF_NODE],
  ["4.3 and later", lines(headerOf(), lineOf(0)), OF_NODE],
  [
    "bars in text",
    lines(headerOf(), lineOf(0, { descr: '"a | b|', env: '{"A": "x|y"}' })),
    OF_NODE,
  ],
  ["line breaks in text", lines(headerOf(), lineOf(0, { descr: "a\n\nb | c\n" })), OF_NODE],
  [
    "perflog_compat",
    lines(
      "job_completion_time|reframe version|info|jobid=jobid|num_tasks=num_tasks|perf_var=perf_value|ref=perf_ref (l=perf_lower_thres, u=perf_upper_thres)|perf_unit",
      COMPAT,
    ),
    OF_TEST,
  ],
  [
    "perflog_compat with an early header",
    lines(
      "job_completion_time|version|info|jobid|num_tasks|perf_var=perf_value|perf_ref perf_lower_thres,perf_upper_thres)perf_unit",
      COMPAT,
    ),
    OF_TEST,
  ],
  [
    "EPCC's log",
    lines(
      "display_name|result|job_completion_time|perf_var|perf_value perf_unit|(perf_ref, perf_lower_thres, perf_upper_thres)|",
      `Copy|pass|${T}|bw|10.5 GB/s|(9, -0.1, null)|`,
    ),
    "default|Copy|0",
  ],
  [
    "EPCC's log with an early header",
    lines(
      "display_name|result|job_completion_time|perf_var|perf_value perf_unit|perf_ref,perf_lower_thres,perf_upper_thres)",
      `Copy|pass|${T}|bw|10.5 GB/s|(9, -0.1, null)|`,
    ),
    "default|Copy|0",
  ],
  ["EPCC's summary", lines(`[${T}] ${INFO}: bw=10.5 (ref=9;l=-0.1;u=null)) GB/s`), OF_TEST],
  [
    "EESSI's",
    lines(
      "job_completion_time|osuser|version|unique_name|info|system|partition|environ|modules|jobid|bw_var|bw_value|bw_lower_thres|bw_upper_thres|bw_unit",
      `${T}|me|4.6.2|Copy_1|${INFO}|elm|big|gnu|a/1,b/2|7|bw|10.5|None|None|GB/s`,
    ),
    OF_TEST,
  ],
  [
    "labels and lists among commas",
    lines(
      "job_completion_time,modules,name,system,partition,environ,jobid=jobid,bw_var=bw_value bw_unit",
      `${T},a/1,b/2,Copy,elm,big,gnu,jobid=7,bw=10.5 GB/s`,
    ),
    OF_TEST,
  ],
  [
    "an export from Graylog",
    lines(
      '"timestamp","check_info","check_job_completion_time","check_perf_unit","check_perf_value","check_perf_var"',
      `"1","${INFO}","${T}","GB/s","10.5","bw"`,
    ),
    OF_TEST,
  ],
  ["a report up to 4.6", reportOf([[olderCase]]), OF_NODE],
  ["a report since 4.7", reportOf([[testcase]]), OF_NODE],
  ["stored sessions", `[${reportOf([[testcase]])}]`, OF_NODE],
  ["stored test cases", JSON.stringify([testcase]), OF_NODE],
  ["an httpjson record", JSON.stringify(recordOf("check_"), undefined, 1), OF_NODE],
  [
    "bulk lines",
    lines(
      '{"index": {}}',
      JSON.stringify(
        recordOf("check_", {
          perfvalues: undefined,
          perf_var: "bw",
          perf_value: 10.5,
          perf_unit: "GB/s",
        }),
      ),
    ),
    OF_NODE,
  ],
  ["a Graylog message", JSON.stringify({ host: "login", ...recordOf("_check_") }), OF_NODE],
  [
    "a search's answer",
    JSON.stringify({ hits: { hits: [{ _source: recordOf("check_") }] } }),
    OF_NODE,
  ],
];

describe.each(FORMATS)("%s", (_, text, series) => {
  const crlf = text.replaceAll("\n", "\r\n");
  test.each([
    ["as it is", Buffer.from(text)],
    ["with a BOM and CRLF", Buffer.from(`\ufeff${crlf}`)],
    ["in UTF-16", Buffer.from(`\ufeff${crlf}`, "utf16le")],
    ["gzipped", gzipSync(text)],
  ])("reads %s, in Node and the browser", async (_, bytes) => {
    for (const history of [await read(bytes), inBrowser(bytes)]) {
      expect([keys(history), figures(history), [...history.time], history.warnings]).toEqual([
        [series],
        [["bw", "GB/s", 10.5]],
        [UNIX * 1000],
        [],
      ]);
    }
  });
});

test("a damaged file of any format gives a sound history or our own error", () => {
  const pieces = ["|", ",", "\n", "=", '"', "ref=", "None", "null", "[", "_value", "1e999", "{}"];
  const reads = countedReads();
  const texts = FORMATS.map(([, text]) => text);
  const property = fc.property(mutationsOf(texts, pieces), (text) => {
    const history = reads.unlessRefused(() => inBrowser(Buffer.from(text)));
    if (history) expect(history.time.every(Number.isFinite)).toBe(true);
  });
  fc.assert(property, { seed: 6, numRuns: 1500 });
  expect(reads.share()).toBeGreaterThan(0.1);
});

describe("separators in text", () => {
  test("stay in a parameter, and a list of nodes among commas is whole", async () => {
    const history = await read(
      lines(
        "job_completion_time,display_name,num_tasks,job_nodelist,jobid,bw_value",
        `${T},Copy %grid=a,b,1,n1,7,10.5`,
        `${T},Copy,1,n1,n2,8,20`,
      ),
    );
    expect(keys(history)).toEqual([
      'default|n1|"Copy %grid=a,b"',
      "default|n1|Copy, 2 nodes",
      "default|n2|Copy, 2 nodes",
    ]);
  });

  test("are refused where they leave a column in doubt", async () => {
    const text = lines("job_completion_time|name|descr|bw_value", `${T}|Copy %op=a|b|c|1`);
    await expect(read(text)).rejects.toThrow(/line 2: .*leaves "name" in doubt/);
  });
});

describe("a run with other variables than its header", () => {
  test("is refused if the log does not name them", async () => {
    const block = "1|GB/s|0|None|None|2|us|0|None|None";
    await expect(read(lines(headerOf(), lineOf(0, { block })))).rejects.toThrow(
      /line 2: .*other performance variables/,
    );
    await expect(read(lines(headerOf(""), lineOf(0)))).rejects.toThrow(/no names for them/);
  });

  test("is read if it does", async () => {
    const text = lines(
      "job_completion_time|name|bw_var|bw_value|bw_unit",
      `${T}|Copy|lag|2|us|ops|3|1/s`,
    );
    expect(figures(await read(text))).toEqual([
      ["lag", "us", 2],
      ["ops", "1/s", 3],
    ]);
  });
});

describe("a crashed run", () => {
  const crash = { result: "fail", block: "" };

  test("fails its test's metrics, whichever file names them", async () => {
    const folder = folderOf({
      "Copy.log.h0": lines(headerOf(), lineOf(0), lineOf(1, crash), lineOf(2)),
      "Copy.log": lines(headerOf(""), lineOf(3, crash)),
    });
    const history = await readHistory(folder, { metric: "bw" });
    expect([keys(history), figures(history), flags(history)]).toEqual([
      [OF_NODE],
      [["bw", "GB/s", 10.5, NaN, 10.5, NaN]],
      [0, 1, 0, 1],
    ]);
    expect([...history.metrics[0].failures!.keys()].sort()).toEqual([1, 3]);
  });

  test("is not mistaken for a whole line that has as many cells", async () => {
    const history = await read(
      lines(headerOf(), lineOf(0), lineOf(1, { ...crash, descr: "a|b|c|d|e" })),
    );
    expect([keys(history), flags(history)]).toEqual([[OF_NODE], [0, 1]]);
  });

  test("is known by its lack of values in a format with no result", async () => {
    const start = "job_completion_time|info|jobid|";
    const good = lines(`${start}bw_var|bw_value|bw_unit`, `${T}|${INFO}|7|bw|1|s`);
    const history = await read(good + lines(start, `2025-03-02T10:00:00|${INFO}|8|`));
    expect([figures(history), flags(history)]).toEqual([[["bw", "s", 1, NaN]], [0, 1]]);
  });

  test("with no node counts until its test works again", async () => {
    const early = lineOf(1, { ...crash, nodes: "None", unix: "null" });
    const open = await read(lines(headerOf(), lineOf(0), early));
    expect([keys(open), flags(open)]).toEqual([
      [OF_TEST, OF_NODE],
      [1, 0],
    ]);
    const over = await read(lines(headerOf(), early, lineOf(2)));
    expect([keys(over), over.report!.files[0].leftOut[0].rows]).toEqual([[OF_NODE], 1]);
  });

  test("of a test that never worked is named", async () => {
    const history = await read(lines(headerOf(), lineOf(0), lineOf(1, { ...crash, name: "Fft" })), {
      metric: "bw",
    });
    expect(history.warnings).toEqual([expect.stringMatching(/failed "Fft"/)]);
  });
});

describe("a failed run with only some variables", () => {
  const runOn = (day: number, names: string[], result = "pass", node = "n1") => ({
    ...testcase,
    jobid: `${day}`,
    job_nodelist: [node],
    job_completion_time_unix: UNIX + day * 86400,
    result,
    perfvalues: Object.fromEntries(names.map((name) => [name, [1, 0, null, null, "s"]])),
  });
  const passes = (from: number, count: number, names: string[], node?: string) =>
    Array.from({ length: count }, (_, day) => runOn(from + day, names, "pass", node));
  const failuresOfLag = async (...cases: object[]) => {
    const { metrics } = await read(reportOf([cases]));
    return metrics.find(({ name }) => name === "lag")!.failures?.size ?? 0;
  };
  const BOTH = ["bw", "lag"];

  test("fails the others, however often it does so", async () => {
    const failed = Array.from({ length: 8 }, (_, day) => runOn(30 + day, ["bw"], "fail"));
    const history = await read(reportOf([[...passes(0, 30, BOTH), ...failed]]), { metric: "lag" });
    expect(history.metrics[0].failures!.size).toBe(8);
    expect(detect(history, { metric: "lag" }).summary().doubts).toMatchObject([{ kind: "failed" }]);
  });

  test("fails them on a node where the test has not run before", async () => {
    expect(await failuresOfLag(...passes(0, 3, BOTH), runOn(3, ["bw"], "fail", "n2"))).toBe(1);
  });

  test.each([
    ["was dropped", [...passes(0, 9, BOTH), ...passes(9, 5, ["bw"])]],
    ["is rare", [...passes(0, 4, ["bw"]), runOn(4, BOTH)]],
    ["only another node gives", [...passes(0, 3, ["bw"]), ...passes(3, 9, BOTH, "n2")]],
  ])("does not fail one that %s", async (_, before) => {
    expect(await failuresOfLag(...before, runOn(20, ["bw"], "fail"))).toBe(0);
  });

  test("is told from a whole one in a log with a line for each variable", async () => {
    const line = (day: number, name: string, result: string) =>
      `2025-03-0${day}T10:00:00|reframe 4.6.0|${INFO}|jobid=${day}|${name}=1|ref=0 (l=null, u=null)|s|${result}`;
    const whole = (day: number, result: string) => BOTH.map((name) => line(day, name, result));
    const log = lines(...whole(1, "pass"), ...whole(2, "fail"), line(3, "bw", "fail"));
    const history = await read(log);
    expect(history.metrics[1].failures?.has(2)).toBe(true);
    expect(figures(history)).toEqual([
      ["bw", "s", 1, 1, 1],
      ["lag", "s", 1, 1, NaN],
    ]);
  });
});

describe("a crashed 4.0 log that has lost a last comma", () => {
  const header = `${COMMAS},${BW.replaceAll("|", ",")}`;
  const good = `${T},4.0.0,Copy,elm,big,gnu,7,pass,10.5,GB/s,0,None,None`;
  const crash = "2025-03-02T10:00:00,4.0.0,Copy,elm,big,gnu,8,fail";

  test.each([
    ["in its header", lines(COMMAS, `${crash},`)],
    ["on every line", lines(COMMAS, crash)],
    ["below a whole header", lines(header, crash)],
  ])("%s is a failed run", async (_, log) => {
    const files = { "Copy.log.h0": lines(header, good), "Copy.log": log };
    const history = await readHistory(folderOf(files));
    expect([figures(history), flags(history)]).toEqual([[["bw", "GB/s", 10.5, NaN]], [0, 1]]);
  });

  test("is not confused with a site's table that has a measurement", async () => {
    const text = lines(`${COMMAS},bw`, `${crash},3`);
    await expect(read(text)).rejects.toThrow(/column/);
  });
});

describe("an all-clear", () => {
  const crashed = (day: number) =>
    lines(headerOf(""), lineOf(day, { result: "fail", block: "", name: "Fft" }));
  const barsBeside = async (files: Record<string, string>) => {
    const folder = folderOf({ "Copy.log": lines(headerOf(), lineOf(40)), ...files });
    const history = await readHistory(folder, { metric: "bw" });
    return findingsOf(detect(history, { metric: "bw" })).unread;
  };

  test.each([
    ["a test that never worked", crashed(39), /failed "Fft"/],
    ["a log that lost its header", lines(lineOf(39), lineOf(40)), /Fft.log/],
    [
      "a log whose last run has no figure",
      lines(COMPAT, COMPAT.replace("bw=10.5", "null=null")),
      /latest run is among/,
    ],
  ])("is ruled out by %s", async (_, log, why) => {
    expect(await barsBeside({ "Fft.log": log })).toEqual([expect.stringMatching(why)]);
  });

  const abortedOn = (day: number, changes: object = {}) =>
    JSON.stringify({
      session_info: { time_start_unix: UNIX + day * 86400 },
      runs: [{ testcases: [{ ...olderCase, result: "aborted", perfvars: null, ...changes }] }],
    });

  test.each([
    ["the latest session", abortedOn(41)],
    ["a case that was never set up", abortedOn(41, { system: "elm", environment: null })],
    ["a test that has not run since", abortedOn(39, { name: "Fft" })],
  ])("is ruled out by the abort of %s", async (_, report) => {
    expect(await barsBeside({ "run.json": report })).toEqual([expect.stringMatching(/aborted/)]);
  });

  test.each([
    ["has run since", abortedOn(39)],
    ["was never set up, and has run since", abortedOn(39, { system: "elm", environment: null })],
    ["is retired", abortedOn(0, { name: "Fft" })],
    [
      "measures nothing",
      reportOf([[{ ...olderCase, name: "Hello", perfvars: null }]]) +
        abortedOn(41, { name: "Hello" }),
    ],
  ])("is not ruled out by an aborted test that %s", async (_, report) => {
    expect(await barsBeside({ "run.json": report })).toEqual([]);
  });

  test("is not ruled out by a retired test or by ReFrame's debug log", async () => {
    const files = { "Fft.log": crashed(0), "reframe.log": lines("[2025] debug: reframe: go") };
    expect(await barsBeside(files)).toEqual([]);
  });
});

describe("a report", () => {
  const beside = (log: string, ...cases: object[]) =>
    readHistory(folderOf({ "Copy.log": log, "run.json": reportOf([cases]) }));

  test("with no times leaves a run to the log that has it too", async () => {
    const history = await beside(lines(headerOf(), lineOf(0, { unix: `${UNIX + 90}` })), olderCase);
    expect([...history.time]).toEqual([(UNIX + 90) * 1000]);
  });

  test("gives the result that the log of a run lacks", async () => {
    const history = await beside(lines(COMPAT), { ...olderCase, result: "failure" });
    expect([keys(history), flags(history)]).toEqual([[OF_TEST], [1]]);
  });

  test("has its crash in the series of a log that names no nodes", async () => {
    const crash = { ...olderCase, jobid: "9", result: "failure", perfvars: null };
    const history = await beside(lines(COMPAT.replace("03-01", "03-02")), crash);
    expect([keys(history), flags(history)]).toEqual([[OF_TEST], [1, 0]]);
  });

  test("keeps a run whose job id another has, with another value or weeks later", async () => {
    const log = lines(COMPAT.replace("10.5", "11"), COMPAT.replace("03-01", "04-01"));
    expect((await beside(log, olderCase)).length).toBe(3);
  });

  test("says that cases were aborted", async () => {
    const history = await read(reportOf([[olderCase, { ...olderCase, result: "aborted" }]]));
    expect(history.warnings).toEqual([expect.stringMatching(/1 test case that ReFrame aborted/)]);
  });

  test("has each retry after the attempt before it, and no case that was not run", async () => {
    const failure = {
      ...olderCase,
      jobid: "9",
      result: "failure",
      fail_phase: "sanity",
      perfvars: null,
    };
    const others = [
      { ...olderCase, result: "skipped" },
      { ...olderCase, name: "Hello", perfvars: null },
    ];
    const history = await read(reportOf([[failure, ...others], [olderCase]], [olderCase]));
    expect([figures(history), flags(history)]).toEqual([[["bw", "GB/s", NaN, 10.5]], [1, 0]]);
    expect(history.metrics[0].failures!.get(0)).toMatch(/sanity/);
    expect(history.report!.files[0].leftOut.map(({ reason }) => reason)).toEqual([
      "skipped",
      "restored from another session",
      "no performance variable",
    ]);
  });

  test("counts a run once that is also in the log, or restored in another report", async () => {
    const files = {
      "Copy.log": lines(headerOf(), lineOf(0)),
      "all.json": reportOf([[testcase]]) + reportOf([], [testcase]),
    };
    expect(figures(await readHistory(folderOf(files)))).toEqual([["bw", "GB/s", 10.5]]);
  });

  test("that is cut short stops the load, also beside logs", async () => {
    const files = { "Copy.log": lines(COMPAT), "run.json": reportOf([[testcase]]).slice(0, -30) };
    await expect(readHistory(folderOf(files))).rejects.toThrow(/run.json: .*cut short/);
  });
});

test("a cut record is left out, and a damaged one refused by its line", async () => {
  const record = JSON.stringify(recordOf("check_"));
  const { length, warnings } = await read(`${record}\n${record.slice(0, 40)}`);
  expect([length, warnings]).toEqual([1, [expect.stringMatching(/line 2.*cut short/)]]);
  await expect(read(record.replace("10.5", "Infinity"))).rejects.toThrow(/"Infinity" is not/);
  await expect(read(lines(record, "{oops", record))).rejects.toThrow(/line 2: .*not JSON/);
});

describe("a folder", () => {
  const logOf = (test: string, figure: string, unit: string) =>
    lines(
      `${T}|reframe 3.4|${test} on elm:big using gnu|jobid=7|${figure}|ref=0 (l=None, u=None)|${unit}`,
    );

  test.each([
    ["Mbytes/sec", [["bw", "MB/s", 1, 2, 3]], []],
    ["GB/s", [["bw", "MB/s", 1, 2, 3000]], [expect.stringMatching(/"GB\/s" were converted/)]],
    [
      "s",
      [
        ["bw_MB/s", "MB/s", 1, 2, NaN],
        ["bw_s", "s", NaN, NaN, 3],
      ],
      [expect.stringMatching(/do not convert/)],
    ],
  ])("may have one name in MB/s and in %s", async (unit, expected, warnings) => {
    const history = await readHistory(
      folderOf({
        "A.log": logOf("A", "bw=1", "MB/s"),
        "B.log": logOf("B", "bw=2", "MB/s"),
        "C.log": logOf("C", "bw=3", unit),
      }),
    );
    expect([figures(history), history.warnings]).toEqual([expected, warnings]);
  });

  test("names its stray files, but passes over no fault in a table", async () => {
    const files = {
      "A.log": logOf("A", "bw=1", "s"),
      "empty.log": "",
      "reframe.log": lines(`[${T}] debug: reframe: Loading`),
      "topology.json": '{"arch": "zen"}',
    };
    const { length, warnings } = await readHistory(folderOf(files));
    expect([
      length,
      warnings.map((warning) => /(\w+\.\w+): .*left out/.exec(warning)?.[1]),
    ]).toEqual([1, ["empty.log", "reframe.log", "topology.json"]]);
    const bad = { ...files, "b.log": lines("node,time,bw", "n1,soon,1") };
    await expect(readHistory(folderOf(bad))).rejects.toThrow(/b\.log/);
    const plain = { ...files, "A.log": lines("node,time,bw", `n1,${T},1`) };
    await expect(readHistory(folderOf(plain))).rejects.toThrow(/empty\.log/);
  });

  test("has its older logs named when a glob leaves them out", async () => {
    const folder = folderOf({
      "A.log": logOf("A", "bw=1", "s"),
      "A.log.h0": logOf("B", "bw=1", "s"),
    });
    const { warnings } = await readHistory(path.join(folder, "*.log"));
    expect(warnings).toEqual([expect.stringMatching(/A\.log\.h0: .*not read/)]);
    expect((await readHistory(folder)).warnings).toEqual([]);
  });

  test("keeps partitions apart that only its names tell", async () => {
    const log = lines("display_name|job_completion_time|bw_value", `Copy|${T}|1`);
    const files = { "perflogs/elm/big/Copy.log": log, "perflogs/elm/gpu/Copy.log": log };
    expect(keys(await readHistory(folderOf(files)))).toEqual(["elm|Copy|big", "elm|Copy|gpu"]);
  });
});

test("a format for version 3 that runs without perflog_compat is told so", async () => {
  const text = lines(COMPAT.replace("bw=10.5", "null=null"));
  await expect(read(text)).rejects.toThrow(/needs perflog_compat/);
});

test("a log with commas is still a plain table to whoever names its columns", async () => {
  const text = lines("job_completion_time,name,system,bw_value", `${T},Copy,elm,1`);
  const history = await read(text, { columns: { time: "job_completion_time", node: "system" } });
  expect(figures(history)).toEqual([["bw_value", "", 1]]);
});
