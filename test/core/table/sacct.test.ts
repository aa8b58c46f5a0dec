import { range } from "d3-array";
import { describe, expect, test } from "vitest";
import { historyFromBytes } from "../../../kernel-lib/src/fleet/history/from-bytes";
import { readHistory } from "../../../kernel-lib/src/io/fleet/read-history";
import { fleetlens } from "../../support/cli";
import { fileOf } from "../../support/table-files";

const read = (text: string, options = {}) => readHistory(fileOf(text), options);
const lines = (...all: string[]) => all.map((line) => `${line}\n`).join("");
const day = (n: number) => `2025-03-${String(n).padStart(2, "0")}T10:00:00`;
const namesOf = ({ series }) => series.map(({ node, cpu }) => `${node}: ${cpu}`);
const valuesOf = ({ metrics }) =>
  Object.fromEntries(metrics.map(({ name, unit, values }) => [`${name} ${unit}`, [...values]]));

const GRID = [
  ["JobID", "JobName", "Start", "NodeList", "Elapsed", "State", "MaxRSS"],
  ["7", "hpl é", day(1), "cn[1,3]", "1-00:00:01", "COMPLETED", ""],
  ["7.batch", "batch", day(1), "cn1", "1-00:00:01", "COMPLETED", "4K"],
  ["7.0", "xhpl", day(1), "cn[1,3]", "23:59:00", "COMPLETED", "1.50M"],
  ["8", "hpl é", "Unknown", "None assigned", "00:00:00", "PENDING", ""],
];
const joined = (separator: string, end = "") =>
  lines(...GRID.map((row) => row.join(separator) + end));
const aligned = (grid: string[][]) => {
  const pad = (cell: string) => " ".repeat(19 - Buffer.byteLength(cell)) + `${cell} `;
  const rows = [grid[0], grid[0].map(() => "-".repeat(19)), ...grid.slice(1)];
  return lines(...rows.map((row) => row.map(pad).join("")));
};

describe("the ways to print and save it", () => {
  test.each(
    Object.entries({
      "--parsable2": joined("|"),
      "--parsable": joined("|", "|"),
      "--delimiter=,": joined(","),
      "--delimiter=;": joined(";"),
      "a long delimiter": joined("::"),
      tabs: joined("\t"),
      aligned: aligned(GRID),
      "aligned, and trimmed": aligned(GRID).replace(/ +$/gm, ""),
      "under a prompt": `$ sacct -P\n\n${joined("|")}`,
      "from Windows": `\ufeff${joined("|").replaceAll("\n", "\r\n")}`,
      "from a spreadsheet": `sep=;\n${lines(...GRID.map((row) => `"${row.join('";"').replace("1.50", "1,50")}";;`))};;;\n`,
      "in capitals": joined("|").replace(/.*/, (heading) => heading.toUpperCase()),
      "twice over": joined("|") + joined(";"),
    }),
  )("%s", async (_, text) => {
    const inBrowser = historyFromBytes({ name: "t", bytes: new TextEncoder().encode(text) });
    for (const history of [await read(text), inBrowser]) {
      expect(namesOf(history)).toEqual(["cn1: hpl é, 2 nodes", "cn3: hpl é, 2 nodes"]);
      expect(valuesOf(history)).toEqual({
        "Elapsed s": [86_401, 86_401],
        "MaxRSS B": [1.5 * 2 ** 20, 1.5 * 2 ** 20],
      });
      expect([history.jobids, history.time[0]]).toEqual([["7"], Date.UTC(2025, 2, 1, 10)]);
      expect(history.report.files[0].leftOut[0].reason).toBe("pending job");
    }
  });

  test("JSON, with the plain numbers of old releases and the wrapped ones of new", async () => {
    const job = (id, start, current) => ({
      ...{ allocation_nodes: 1, job_id: id, name: "hpl", nodes: "cn1", cluster: "c" },
      ...{ state: { current }, time: { start, elapsed: 60 + id } },
      array: { job_id: 5, task_id: { set: true, number: id } },
      steps: [{ tres: { requested: { max: [{ type: "mem", count: 4096 }] } } }],
    });
    const jobs = [
      job(1, 1.7e9, "COMPLETED"),
      job(2, { number: 1.8e9 }, ["TIMEOUT"]),
      job(3, 0, "PENDING"),
    ];
    const history = await read(JSON.stringify({ jobs }));
    expect(valuesOf(history)).toEqual({ "Elapsed s": [61, NaN], "MaxRSS B": [4096, NaN] });
    expect([history.jobids, [...history.failed]]).toEqual([
      ["5_1", "5_2"],
      [0, 1],
    ]);
  });
});

test("energy and frequency count by 1,000, memory and pages by 1,024, and identifiers not at all", async () => {
  const text = lines(
    "JobID|UID|Priority|NNodes|ExitCode|NodeList|Start|TotalCPU|ConsumedEnergy|AveCPUFreq|MaxPages|MaxDiskRead|ConsumedEnergyRaw",
    `1|1000|5|1|0:0|cn1|${day(1)}|01:02.500|480.80K||||0`,
    `1.0|||1|0:0|cn1|${day(1)}|01:00.000|400K|2.44G|2K|0.50M|0`,
  );
  expect(valuesOf(await read(text))).toEqual({
    "TotalCPU s": [62.5],
    "ConsumedEnergy J": [480_800],
    "AveCPUFreq Hz": [2.44e9],
    "MaxPages ": [2048],
    "MaxDiskRead B": [2 ** 19],
  });
  expect(valuesOf(await read(text, { metrics: ["NNodes"] }))).toEqual({ "NNodes ": [1] });
});

const HEADING = "JobID|JobName|NodeList|Start|ElapsedRaw|State";

test("a failure is a failed run, and what a person or the scheduler ended is none", async () => {
  const states = "COMPLETED,FAILED,TIMEOUT,NODE_FAIL,OUT_OF_ME+,CANCELLED by 5,RUNNING,REQUEUED";
  const rows = states.split(",").map((state, at) => `9|hpl|cn1|${day(at + 1)}|60|${state}`);
  const history = await read(lines(HEADING, ...rows));
  expect([...history.failed]).toEqual([0, 1, 1, 1, 1]);
  expect([...history.metrics[0].values]).toEqual([60, NaN, NaN, NaN, NaN]);
  expect(history.metrics[0].failures.get(4)).toBe("OUT_OF_MEMORY");
  expect(history.warnings).toEqual([expect.stringContaining("1 cancelled, 1 running, 1 requeued")]);
});

test("failed jobs are no all-clear", async () => {
  const rows = range(1, 29).map(
    (at) => `${at}|hpl|cn1|${day(at)}|${600 + (at % 3)}|${at > 25 ? "NODE_FAIL" : "COMPLETED"}`,
  );
  const file = fileOf(lines(HEADING, ...rows));
  const { stdout } = await fleetlens(["check", file, "--metric", "ElapsedRaw"]);
  expect(stdout).toMatch(/latest 3 runs.*failed \(NODE_FAIL\)/);
  expect((await fleetlens(["alerts", file, "--fail-on", "open"])).status).toBe(1);
  expect((await fleetlens(["peers", file])).stdout).toContain("failed. NODE_FAIL.");
});

test("names, sizes and components have series of their own, and an array's tasks share one", async () => {
  const rows = [
    "1|hpl|cn1",
    "2|a|b|cn1",
    "3_1|hpl|cn1",
    "3_2|hpl|cn1",
    "4+0|het|cn1",
    "4+1|het|cn1",
  ];
  const all = [...rows, "6|hpl|cn[1-2]", "7|hpl|cn[1-65]"];
  const history = await read(lines(HEADING, ...all.map((row) => `${row}|${day(1)}|60|COMPLETED`)));
  expect(namesOf(history)).toEqual([
    ...["cn1: a|b", "cn1: het, component 0", "cn1: het, component 1", "cn1: hpl"],
    ...["cn1: hpl, 2 nodes", "cn2: hpl, 2 nodes", "hpl: 65 nodes"],
  ]);
  expect(history.length).toBe(9);
});

test("options name sacct's own fields", async () => {
  const text = lines(
    "JobID|JobName|Partition|NodeList|Start|End|gflops",
    `1|hpl|fat|cn[1-2]|${day(1)}|${day(2)}|95.5`,
  );
  const named = await read(text, {
    columns: { node: "NodeList", time: "End" },
    tags: ["Partition"],
  });
  expect(valuesOf(named)).toEqual({
    "Elapsed s": [86_400, 86_400],
    "gflops Gflop/s": [95.5, 95.5],
  });
  expect([named.time[0], named.tags[0].name]).toEqual([Date.UTC(2025, 2, 2, 10), "Partition"]);
  expect(namesOf(await read(text, { ignoreColumns: ["NodeList"] }))).toEqual(["hpl: 2 nodes"]);
});

test("a table that only shares some of sacct's names is read as any other", async () => {
  const history = await read(lines("JobID,node,time,Elapsed,State", `1.5,cn1,${day(1)},60,up`));
  expect([history.jobids, history.report.files[0].format]).toEqual([["1.5"], "delimited text"]);
});

test.each([
  [
    lines(
      "JobID|JobName|Partition|Account|AllocCPUS|State|ExitCode",
      ...["1|a|p|x|2|COMPLETED|0:0", "1.batch|batch||x|2|COMPLETED|0:0", "2|a|p|x|2|TIMEOUT|0:0"],
    ),
    /list of 2 jobs, of which 1 failed \(job 2: TIMEOUT\).*when a job ran.*--format=JobID,State,Start,NodeList/,
  ],
  [lines(`1|hpl|cn1|${day(1)}|60|COMPLETED`), /--noheader/],
  [aligned([GRID[0], GRID[1].with(3, "cn[1,+")]), /line 3.*nodes "cn\[1,\+" are cut short/],
  [lines(HEADING, `1|hpl|cn[001-004,00+|${day(1)}|60|COMPLETED`), /line 2.*cut short.*--parsable2/],
  [lines(HEADING, `1|hpl|cn1|${day(1)}|12345+|COMPLETED`), /line 2.*ElapsedRaw "12345\+" is cut/],
  [lines(HEADING, `12345678_10+|x|cn1|${day(1)}|6|COMPLETED`), /line 2.*a job or a step/],
  [lines(HEADING, `1.0|x|cn1|${day(1)}|6|COMPLETED`), /line 2.*does not follow its job/],
  [lines(HEADING, `1|x|n[0-999999999]|${day(1)}|6|COMPLETED`), /line 2.*limit/],
  [lines("JobID|JobName|Comment|Start|ElapsedRaw", `1|a|b|c|${day(1)}|6`), /line 2.*unclear/],
  [
    lines("JobID|Start|MaxRSS|State", `1|${day(1)}||COMPLETED`),
    /No job has a value for MaxRSS.*-X/,
  ],
  [lines("Start|ElapsedRaw|NodeList", `${day(1)}|6|cn1`, `${day(1)}|7|cn1`), /line 3.*no JobID/],
  [lines(HEADING, "1|hpl|None assigned|Unknown|0|PENDING"), /no measurements.*1 pending/],
])("refuses what it cannot read rightly: %#", async (text, message) => {
  await expect(read(text)).rejects.toThrow(message);
});

test.each([
  "Start|End|NodeList",
  "JobID|Start|End",
  "JobName|Start|End|NodeList",
  "Start|Elapsed|State",
  "JobID|End|Elapsed|NodeList",
  "JobID|Submit|Elapsed",
])("--format=%s needs no option", async (heading) => {
  const job = {
    ...{ JobID: "1", JobName: "hpl", NodeList: "cn1", State: "COMPLETED", Elapsed: "00:01:00" },
    ...{ Submit: day(1), Start: day(1), End: "2025-03-01T10:01:00" },
  };
  const row = heading.replace(/\w+/g, (field) => job[field]);
  expect(valuesOf(await read(lines(heading, row)))).toEqual({ "Elapsed s": [60] });
});

test("steps that cannot be told from jobs get a warning", async () => {
  const warningsOf = async (...names: string[]) => {
    const rows = names.map((name) => `${name}|${day(1)}|60|cn1|COMPLETED`);
    return (await read(lines("JobName|Start|ElapsedRaw|NodeList|State", ...rows))).warnings;
  };
  expect(await warningsOf("hpl", "batch", "xhpl")).toEqual([expect.stringContaining("no JobID")]);
  expect(await warningsOf("hpl")).toEqual([]);
});

test("a field that gives no metric says why when it is asked for", async () => {
  const text = lines("JobID|Start|Elapsed|ReqMem|MaxRSS|State", `1|${day(1)}|9|4000Mc||COMPLETED`);
  await expect(read(text, { metrics: ["ReqMem"] })).rejects.toThrow("4000Mc");
  await expect(read(text, { metrics: ["MaxRSS"] })).rejects.toThrow(/for MaxRSS.*-X/);
});

test("a list of jobs serves as an outlier log", async () => {
  const outliers = fileOf(lines("JobID|NodeList|State", "7|cn1|FAILED"));
  const history = await read(joined("|"), { outliers });
  expect(history.outliers).toMatchObject([{ jobid: "7", nodes: ["cn1"] }]);
});

test("a figure too small to show is missing, and an identifier is no metric", async () => {
  const text = lines("JobID|Start|Elapsed|MinCPU", `1|${day(1)}|00:00:05|00:00:00`);
  expect(valuesOf(await read(text))).toEqual({ "Elapsed s": [5] });
  await expect(read(text, { metrics: ["JobID"] })).rejects.toThrow('no metric "JobID"');
});

test("a step that failed in a completed job is told", async () => {
  const rows = [`1|hpl|cn1|${day(1)}|60|COMPLETED`, `1.0|xhpl|cn1|${day(1)}|5|OUT_OF_MEMORY`];
  const { warnings } = await read(lines(HEADING, ...rows));
  expect(warnings).toEqual([expect.stringContaining("A step failed in 1 job")]);
});

test("a last line that is cut short is left out", async () => {
  const history = await read(`${lines(HEADING, `1|hpl|cn1|${day(1)}|60|COMPLETED`)}2|hpl|cn1|2025`);
  expect([history.length, history.warnings]).toEqual([1, [expect.stringContaining("cut short")]]);
});
