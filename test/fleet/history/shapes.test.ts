import { describe, expect, test } from "vitest";
import { historyFromRows } from "../../../kernel-lib/src/fleet/history/from-rows";
import type { History } from "../../../kernel-lib/src/fleet/history/history";
import { readText } from "./read-text";

const lines = (...rows: string[]) => `${rows.join("\n")}\n`;
const [ONE, TWO] = ["2025-03-01 10:00:00", "2025-03-02 10:00:00"];
const [MS_ONE, MS_TWO] = [1740823200000, 1740909600000];

/** Each series' values, by node, part and metric. */
function contents({ series, metrics }: History) {
  return Object.fromEntries(
    series.flatMap(({ node, part, start, end }) =>
      metrics.map(({ name, values }) => [
        [node, part, name].filter(Boolean).join(" "),
        [...values.subarray(start, end)],
      ]),
    ),
  );
}

describe("no node column", () => {
  test("a time and a value are one series", () => {
    const history = readText(lines("timestamp,value", `${ONE},50`, `${TWO},51`));
    expect(contents(history)).toEqual({ "default value": [50, 51] });
    expect(history.warnings).toEqual([]);
  });

  test("several metrics get a warning that names both options, until the node is named", () => {
    const text = lines("time,alpha,beta", `${ONE},1,2`);
    expect(readText(text).warnings.join()).toMatch(/--default-node.*--column-per-node/);
    const named = readText(text, { defaultNode: "cn01" });
    expect(contents(named)).toEqual({ "cn01 alpha": [1], "cn01 beta": [2] });
    expect(named.warnings).toEqual([]);
  });

  test.each([
    ["rechner", lines("time,rechner,x", `${ONE},a,1`, `${TWO},b,2`)],
    ["gpu_node", lines("time,gpu_node,x", `${ONE},1,1.5`, `${TWO},2,2.5`)],
    ["machine", lines("time,machine,x", `${ONE},1,1.5`, `${TWO},2,2.5`)],
    [
      "k",
      lines("date,k,x", "2025-03-01,1,5", "2025-03-01,2,6", "2025-03-02,1,7", "2025-03-02,2,8"),
    ],
  ])("nodes under the name %s are not merged", (name, text) => {
    expect(() => readText(text)).toThrow(`--column node=${name})`);
    expect(readText(text, { columns: { node: name } }).series).toHaveLength(2);
    expect(readText(text, { defaultNode: "a" }).series).toHaveLength(1);
  });

  test("a count for each node is a metric", () => {
    const history = readText(lines("time,tasks_per_node", `${ONE},1`, `${TWO},2`));
    expect(contents(history)).toEqual({ "default tasks_per_node": [1, 2] });
  });

  test("a long series keeps every value, also those that repeat", () => {
    const values = Array.from({ length: 3000 }, (_, row) => (row % 1500) + 0.25);
    const text = lines("time,x", ...values.map((value, row) => `${MS_ONE + row * 1000},${value}`));
    expect(contents(readText(text))).toEqual({ "default x": values });
  });

  test("stored numbers are not read by the decimal mark", () => {
    const history = historyFromRows([{ time: ONE, x: 1.234 }], { decimalMark: "," });
    expect(contents(history)).toEqual({ "default x": [1.234] });
  });

  test("a load under the name cpu is a metric", () => {
    const history = readText(lines("time,cpu", `${ONE},12.5`, `${TWO},13.5`));
    expect(contents(history)).toEqual({ "default cpu_value": [12.5, 13.5] });
  });

  test("a large file is refused from its first rows", () => {
    const rows = Array.from({ length: 50_000 }, (_, row) => `${1.7e9 + row},n${row % 2},1`);
    expect(() => readText(lines("time,box,x", rows.join("\n"), '1,"open', "2"))).toThrow(
      "node=box",
    );
  });

  test("nvidia-smi's index tells GPUs apart, with a host column too", () => {
    const rows = [`${ONE}.120, 0, 60`, `${ONE}.121, 1, 70`];
    const header = "timestamp, index, temperature.gpu";
    expect(contents(readText(lines(header, ...rows)))).toEqual({
      "default GPU 0 temperature.gpu": [60],
      "default GPU 1 temperature.gpu": [70],
    });
    const withHost = readText(lines(`host, ${header}`, ...rows.map((row) => `a, ${row}`)));
    expect(withHost.series.map(({ part }) => part)).toEqual(["GPU 0", "GPU 1"]);
  });

  test("nvidia-smi's log of several GPUs needs a column for them", () => {
    const log = (...times: string[]) =>
      lines("timestamp, temperature.gpu", ...times.map((time) => `${time}, 60`));
    expect(readText(log(ONE, TWO)).length).toBe(2);
    expect(() => readText(log(ONE, `${ONE}.002`, TWO, `${TWO}.002`))).toThrow("Add index");
  });
});

describe("reruns", () => {
  const rows = ["2025-03-02,a,101", "2025-03-01,a,100", "2025-03-02,a,99"];

  test.each(["UTC", "America/New_York"])("are kept in file order in %s", (timeZone) => {
    const history = readText(lines("date,node,x", ...rows), { timeZone });
    expect(contents(history)).toEqual({ "a x": [100, 101, 99] });
    expect(history.warnings.join()).toContain("taken for reruns");
  });

  test("the same row twice still counts once", () => {
    const history = readText(lines("date,node,x", ...rows, ...rows));
    expect(contents(history)).toEqual({ "a x": [100, 101, 99] });
    expect(history.report?.repeatedRows).toBe(3);
  });

  test("in long form, the metrics of one run stay together", () => {
    const cells = ["x,1", "y,2", "x,3", "y,4"].map((cell) => `2025-03-01,a,${cell}`);
    const history = readText(lines("date,node,metric,value", ...cells));
    expect(contents(history)).toEqual({ "a x": [1, 3], "a y": [2, 4] });
  });

  test.each([
    lines("date,node,x", "2025-03-01 00:00,a,1", "2025-03-01 00:00,a,2"),
    lines("date,node,job,x", "2025-03-01,a,7,1", "2025-03-01,a,7,2"),
  ])("a time of day or a job makes them a conflict", (text) => {
    expect(() => readText(text)).toThrow(/line 3.*another value at m.csv, line 2/);
  });
});

describe("a column per node", () => {
  const options = { columnPerNode: "t" };

  test.each([
    '"Time","cn01:9100","cn02:9100"',
    "sep=,\nTime,cn01,cn02",
    'Time,"{instance=""cn01:9100"", job=""node""}","{instance=""cn02:9100"", job=""node""}"',
    "Time,cpu.mean {host: cn01},cpu.mean {host: cn02}",
    ",cn01,cn02",
    "Time,cn01 - rx,cn02 - rx",
  ])("%s is read with the option that its message names", (header) => {
    const text = lines(header, `${ONE},60,`, `${TWO},undefined,62`, "2025-03-03 10:00:00,61,63");
    expect(() => readText(text)).toThrow("--column-per-node");
    expect(contents(readText(text, options))).toEqual({ "cn01 t": [60, 61], "cn02 t": [62, 63] });
  });

  test("labels tell apart the series of a node, and name several metrics", () => {
    const name = (metric: string, gpu: number) => `${metric}{UUID="u${gpu}",gpu="${gpu}",host="a"}`;
    const row = { time: ONE, [name("x", 0)]: 1, [name("x", 1)]: 2, [name("y", 0)]: 3 };
    expect(contents(historyFromRows([row], options))).toEqual({
      "a GPU 0 x": [1],
      "a GPU 0 y": [3],
      "a GPU 1 x": [2],
      "a GPU 1 y": [NaN],
    });
  });

  test("a column of text, or an empty one, is named and left out", () => {
    const history = readText(lines("Time,a,b,Remarks", `${ONE},1,,fine`), options);
    expect(contents(history)).toEqual({ "a t": [1] });
    expect(history.warnings.join()).toMatch(/"b".*no values.*"Remarks".*text such as "fine"/);
  });

  test("values may be formatted with their unit", () => {
    const history = readText(lines("Time,n1,n2", `${ONE},900 W,1.2 kW`), options);
    expect(contents(history)).toEqual({ "n1 t": [900], "n2 t": [1200] });
  });

  test("a bad cell has its own line and column", () => {
    const text = lines("Time,a,b", `${ONE},1,2`, `${TWO},3,oops`);
    expect(() => readText(text, options)).toThrow('line 3, column "b": "oops" is not a number');
    expect(() => readText(lines("Time,a", "soon,1"), options)).toThrow('column "Time"');
  });
});

describe("pandas", () => {
  const key = (time: string) => `(Timestamp('${time}'), 'a')`;
  const json = JSON.stringify;

  test.each([
    lines(",node,x", `${ONE},a,1`, `${TWO},a,2`),
    lines(",,x", `${ONE},a,1`, `${TWO},a,2`),
    lines(",index,time,node,x", `0,0,${ONE},a,1`, `1,1,${TWO},a,2`),
    json({ time: { 0: MS_ONE, 1: MS_TWO }, node: { 0: "a", 1: "a" }, x: { 0: 1, 1: 2 } }),
    json({ [MS_ONE]: { node: "a", x: 1 }, [MS_TWO]: { node: "a", x: 2 } }),
    json({ x: { [key(ONE)]: 1, [key(TWO)]: 2 } }),
    json({
      columns: ["x"],
      index: [
        [MS_ONE, "a"],
        [MS_TWO, "a"],
      ],
      data: [[1], [2]],
    }),
    json({
      schema: { fields: [{ name: "index", type: "datetime" }], primaryKey: ["index"] },
      data: [
        { index: ONE, node: "a", x: 1 },
        { index: TWO, node: "a", x: 2 },
      ],
    }),
  ])("reads %j", (text) => {
    const history = readText(text);
    expect(contents(history)).toEqual({ "a x": [1, 2] });
    expect([...history.time]).toEqual([MS_ONE, MS_TWO]);
  });

  test("levels of columns are joined", () => {
    const text = lines(",,x,x", ",,mean,max", "time,node,,", `${ONE},a,1,2`);
    expect(contents(readText(text))).toEqual({ "a x.mean": [1], "a x.max": [2] });
  });

  test.each([
    [",x,y,x,y", "node,n1,n1,n2,n2"],
    ["node,n1,n1,n2,n2", ",x,y,x,y"],
  ])("a level may be the node", (upper, lower) => {
    const text = lines("A title", "", upper, lower, "time,,,,", `${ONE},1,2,3,4`);
    expect(() => readText(text)).toThrow("--column-per-node");
    const expected = { "n1 x": [1], "n1 y": [2], "n2 x": [3], "n2 y": [4] };
    expect(contents(readText(text, { columnPerNode: "x" }))).toEqual(expected);
  });
});

describe("nested JSON", () => {
  const read = (document: unknown) => readText(JSON.stringify(document, undefined, 1));

  test("a list of names and values is a column for each", () => {
    const run = (timestamp: number, value: number) => ({
      timestamp,
      metrics: [{ name: "tps", value, unit: "tx/s" }],
    });
    const history = read([run(MS_ONE, 300), run(MS_TWO, 301)]);
    expect(contents(history)).toEqual({ "default tps": [300, 301] });
    expect(history.metrics[0].unit).toBe("tx/s");
  });

  test.each([
    [
      [
        {
          time: ONE,
          results: [
            { node: "a", x: 1 },
            { node: "b", x: 2 },
          ],
        },
      ],
    ],
    [
      {
        version: 3,
        meta: { date: ONE },
        results: [
          { node: "a", x: 1 },
          { node: "b", x: 2 },
        ],
      },
    ],
    [{ hosts: ["a", "b"].map((host, at) => ({ host, runs: [{ time: ONE, x: at + 1 }] })) }],
    [
      {
        time: ONE,
        nodes: ["a", "b"].map((node, at) => ({ node, all: [{ name: "x", value: at + 1 }] })),
      },
    ],
  ])("results take the fields of their run: %j", (document) => {
    expect(contents(read(document))).toEqual({ "a x": [1], "b x": [2] });
  });

  test.each([
    [{ a: [{ time: ONE, x: 1 }], b: [{ time: ONE, x: 2 }] }],
    [{ time: [ONE, ONE], node: ["a", "b"], x: [1, 2] }],
  ])("lists may be by node or by column: %j", (document) => {
    expect(contents(read(document))).toEqual({ "a x": [1], "b x": [2] });
  });

  test("a list that is not read is named", () => {
    const history = read([{ time: ONE, node: "a", x: 1, steps: [{ y: 1 }, { y: 2 }] }]);
    expect(history.warnings.join()).toContain('The list "steps" is not read');
  });

  test("Google Benchmark's repetitions count, and its aggregates only in their absence", () => {
    const run = (name: string, time: number, more = {}) => ({
      run_name: name,
      iterations: 9,
      real_time: time,
      time_unit: "us",
      misses: 3,
      ...more,
    });
    const history = read({
      context: { date: ONE, host_name: "a", num_cpus: 8 },
      benchmarks: [
        run("sum", 1),
        run("sum", 2),
        run("sum", 1.5, { aggregate_name: "mean" }),
        run("sort", 0.1, { aggregate_name: "stddev" }),
        run("sort", 5, { aggregate_name: "median" }),
        run("trap", 0, { error_occurred: true, error_message: "no device" }),
        run("later", 0, { skipped: true }),
      ],
    });
    expect(contents(history)).toMatchObject({
      "a sum real_time": [1000, 2000],
      "a sum misses": [3, 3],
      "a sort real_time": [5000],
      "a trap real_time": [NaN],
    });
    expect([...(history.failed ?? [])]).toEqual([0, 0, 0, 1]);
    expect(history.warnings.join()).toContain('not read: "later"');
  });

  test("pytest-benchmark's times are in UTC", () => {
    const text = JSON.stringify({
      machine_info: { node: "a" },
      commit_info: { id: "unversioned" },
      benchmarks: [{ fullname: "test_x", stats: { min: 1, median: 2, mean: 3, rounds: 5 } }],
      datetime: "2025-03-01T10:00:00",
    });
    const history = readText(text, { timeZone: "Asia/Tokyo" });
    expect(contents(history)).toEqual({
      "a test_x min": [1],
      "a test_x median": [2],
      "a test_x mean": [3],
    });
    expect(history.time[0]).toBe(MS_ONE);
  });

  test("fio has metrics only for the directions that it used", () => {
    const done = { io_bytes: 9, bw: 1, iops: 2, lat_ns: { mean: 3 } };
    const jobs = [{ jobname: "seq", error: 0, read: done, write: { io_bytes: 0, bw: 0 } }];
    expect(contents(read({ "fio version": "fio-3.33", timestamp: MS_ONE / 1000, jobs }))).toEqual({
      "default seq read_bandwidth": [1],
      "default seq read_iops": [2],
      "default seq read_latency": [3],
    });
  });

  test("an answer of Prometheus keeps its series apart", () => {
    const result = [0, 1].map((gpu) => ({
      metric: { __name__: "t", instance: "a:9400", job: "dcgm", gpu: String(gpu) },
      values: [[MS_ONE / 1000, `6${gpu}`]],
    }));
    const history = read({ status: "success", data: { resultType: "matrix", result } });
    expect(contents(history)).toEqual({ "a GPU 0 t": [60], "a GPU 1 t": [61] });
  });
});

describe("columns named by a path", () => {
  test("JSON with an object for each node keeps its metrics apart", () => {
    const nodes = { cn1: { power: 90, temp: 60 }, cn2: { power: 91, temp: 61 } };
    const text = JSON.stringify([{ time: ONE, nodes }]);
    expect(() => readText(text)).toThrow("--column-per-node");
    expect(contents(readText(text, { columnPerNode: "power" }))).toEqual({
      "cn1 power": [90],
      "cn1 temp": [60],
      "cn2 power": [91],
      "cn2 temp": [61],
    });
  });

  test.each([
    ["cn01.local", "cn02.local"],
    ["10.0.1.1", "10.0.2.1"],
    ["cn01.a.org", "cn01.b.org"],
  ])("%s is a node's whole name", (...nodes) => {
    const history = readText(lines(`time,${nodes.join()}`, `${ONE},1,2`), { columnPerNode: "x" });
    expect(history.series.map(({ node }) => node)).toEqual(nodes);
  });
});

describe("nvidia-smi's log with a host added", () => {
  const log = (first: string, second: string) =>
    lines(
      "host, timestamp, power.draw [W]",
      ...[0, 1, 2, 3].flatMap((minute) => [
        `${first}, 2025/03/01 10:0${minute}:00.100, 100.00 W`,
        `${second}, 2025/03/01 10:0${minute}:00.103, 200.00 W`,
      ]),
    );

  test("is refused if nothing tells a node's GPUs apart", () => {
    expect(() => readText(log("a", "a"))).toThrow("Add index to its --query-gpu");
  });

  test("is read if each node has one GPU", () => {
    expect(readText(log("a", "b")).series).toHaveLength(2);
  });
});

test("JSON with a list for each node may have an empty one", () => {
  const rows = [{ time: ONE, x: 1 }];
  const history = readText(JSON.stringify({ a: rows, b: [], c: rows }));
  expect(contents(history)).toEqual({ "a x": [1], "c x": [1] });
});
