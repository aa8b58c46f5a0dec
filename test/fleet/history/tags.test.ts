import { writeFileSync } from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { findAlerts } from "../../../kernel-lib/src/fleet/alerts/find";
import { compare } from "../../../kernel-lib/src/fleet/compare/compare";
import { historyFromRows } from "../../../kernel-lib/src/fleet/history/from-rows";
import { describePart, findMetric } from "../../../kernel-lib/src/fleet/history/history";
import { peers } from "../../../kernel-lib/src/fleet/peers/peers";
import { fromDataFrame, toDataFrame } from "../../../kernel-lib/src/io/danfo/data-frame";
import { sqlText, withDatabase } from "../../../kernel-lib/src/io/duckdb/duckdb";
import { readClusters } from "../../../kernel-lib/src/io/fleet/read-clusters";
import { readHistory } from "../../../kernel-lib/src/io/fleet/read-history";
import { scratchFolder } from "../../support/report";

function saved(name, text) {
  const file = path.join(scratchFolder(), name);
  writeFileSync(file, text);
  return file;
}
const tagsOf = ({ tags = [] }) =>
  Object.fromEntries(
    tags.map(({ name, codes, texts }) => [name, Array.from(codes, (code) => texts[code])]),
  );
const metricsOf = ({ metrics }) => metrics.map(({ name }) => name);
const nightly = (columns, node = "a") =>
  Object.values(columns)[0].map((_, night) => ({
    node,
    time: `2026-01-${night + 10}`,
    ...Object.fromEntries(Object.entries(columns).map(([name, cells]) => [name, cells[night]])),
  }));

describe("a tag keeps its text", () => {
  const options = { tags: ["stack"] };
  const csv = "cluster,node,time,stack,y\nx,a,2026-01-01,12.2,1\nx,a,2026-01-02,12.20,2\n";
  const expected = { stack: ["12.2", "12.20"] };

  test.each([
    ["a.csv", csv],
    [
      "a.jsonl",
      '{"node":"a","time":"2026-01-01","stack":12.2,"y":1.0}\n' +
        '{"node":"a","time":"2026-01-02","tags":{"stack": 12.20},"y":2.0}\n',
    ],
  ])("in %s", async (name, text) => {
    const history = await readHistory(saved(name, text), options);
    expect([tagsOf(history), metricsOf(history), history.warnings]).toEqual([expected, ["y"], []]);
  });

  test("in Parquet, read by cluster, metric and period", async () => {
    const file = saved("a.csv", `${csv}z,a,2026-01-02,9.0,3\nx,a,2025-01-02,8,3\n`);
    const parquet = file.replace(/csv$/, "parquet");
    await withDatabase("test", undefined, (database) =>
      database.rows(
        `COPY (FROM read_csv(${sqlText(file)}, types = {stack: 'VARCHAR'})) TO ${sqlText(parquet)}`,
      ),
    );
    const found = [];
    const narrow = { ...options, metric: "y", since: "2026-01-01" };
    for await (const history of readClusters(parquet, narrow)) found.push(tagsOf(history));
    expect(found).toEqual([expected, { stack: ["9.0"] }]);
  });

  test("through a DataFrame", async () => {
    const frame = await toDataFrame(await readHistory(saved("a.csv", csv), options));
    expect(tagsOf(fromDataFrame(frame))).toEqual(expected);
  });

  test.each([
    [{ tags: ["stak"] }, 'There is no column "stak". Nearest first, there are: "stack"'],
    [{ tags: ["node"] }, '"node" is the node column. Take it out of the option tags (--tag).'],
    [
      { tags: ["stack"], series: ["stack"] },
      '"stack" tells series apart. To use it as a tag, take it out of the option series',
    ],
    [{ tags: ["stack"], metric: "stack" }, "(--metric) and the option tags (--tag) contradict"],
    [
      { series: ["stack"], metric: "stack" },
      "(--metric) and the option series (--series) contradict",
    ],
  ])("and %j is refused", async (wrong, message) => {
    await expect(readHistory(saved("a.csv", csv), wrong)).rejects.toThrow(message);
  });
});

describe("one tag", () => {
  test("may be spelt differently in two files, but not in one", async () => {
    const files = [
      saved("a.csv", "node,time,cuda,y\na,2026-01-01,12.2,1\na,2026-01-02,12.2,2\n"),
      saved("b.csv", "node,time,CUDA,y\na,2026-01-03,12.4,3\na,2026-01-04,12.4,4\n"),
    ];
    for (const options of [{}, { tags: ["cuda"] }]) {
      const history = await readHistory(files, options);
      expect(Object.values(tagsOf(history))).toEqual([["12.2", "12.2", "12.4", "12.4"]]);
    }
    const both = historyFromRows(nightly({ "tag:cc": ["gcc"], "tag:CC": ["g++"], y: [1] }));
    expect(tagsOf(both)).toEqual({ cc: ["gcc"], CC: ["g++"] });
  });

  test("that is named tells apart runs of the same time, so that they can be compared", () => {
    const rows = [0, 1, 2].flatMap((gpu) => [
      ...nightly({ cuda: Array(6).fill("12.2"), y: [100, 101, 99, 100, 101, 99] }, `n${gpu}`),
      ...nightly({ cuda: Array(6).fill("12.4"), y: [50, 51, 49, 50, 51, 49] }, `n${gpu}`),
    ]);
    const history = historyFromRows(rows, { tags: ["cuda"] });
    expect([history.length, history.series.length]).toEqual([36, 3]);
    expect(history.warnings).toEqual([expect.stringContaining('"cuda" differs between runs')]);
    expect(compare(history, { by: "cuda" }).fleet[0].percent).toBeCloseTo(-50, 0);
    const timed = rows.map((row) => ({ ...row, time: `${row.time} 02:00` }));
    expect(() => historyFromRows(timed)).toThrow("another value");
    const clash = [...timed, { ...timed[0], y: 7 }];
    expect(() => historyFromRows(clash, { tags: ["cuda"] })).toThrow("another value");
  });
});

describe("columns of versions", () => {
  const y = [1, 2, 3, 4, 5, 6];
  const cuda = ["12.2", "12.2", "12.2", "12.4", "12.4", "12.4"];

  test("become tags, which is said", () => {
    const driver = cuda.map((text) => `535.${text}`);
    const history = historyFromRows(nightly({ y, cuda, driver, fwVersion: y }));
    expect(metricsOf(history)).toEqual(["y"]);
    expect(tagsOf(history)).toEqual({ cuda, driver, fwVersion: y.map(String) });
    expect(history.warnings).toEqual([
      expect.stringContaining('"cuda", "driver", "fwVersion" hold versions, so they are tags.'),
    ]);
  });

  test.each(["gpu_driver", "cudaversion", "nccl_ver", "mpi version"])("include %s", (name) => {
    expect(tagsOf(historyFromRows(nightly({ y, [name]: cuda })))).toEqual({ [name]: cuda });
  });

  test.each(["latency_mpi", "bw_nccl", "time_cuda", "nccl", "kernel", "matrix_inversion"])(
    "do not include %s, however its numbers are rounded",
    (name) => {
      const history = historyFromRows(nightly({ y, [name]: [24, 24, 24, 24, 12, 12] }));
      expect([metricsOf(history), history.warnings]).toEqual([["y", name], []]);
    },
  );

  test("include text under such a name", () => {
    const nccl = Array(6).fill("2.18.3");
    expect(tagsOf(historyFromRows(nightly({ y, nccl })))).toEqual({ nccl });
  });

  test("are judged once a least change, a floor or a tolerance names them", () => {
    const rows = [0, 1, 2, 3, 4, 5].flatMap((node) =>
      nightly(
        {
          y: Array(20).fill(5),
          cuda: Array.from({ length: 20 }, (_, night) => (node === 3 && night > 14 ? 12 : 24)),
        },
        `n${node}`,
      ),
    );
    const history = historyFromRows(rows);
    expect([metricsOf(history), peers(history).hostlist]).toEqual([["y"], ""]);
    expect(findAlerts(history, { leastChange: { cuda: "5%" } }).open).toMatchObject([
      { nodes: ["n3"] },
    ]);
    for (const options of [{ floor: { cuda: 20 } }, { tolerance: { cuda: "5%" } }])
      expect(peers(history, options).hostlist).toBe("n3");
  });

  test.each([
    ["1,585", "1", { decimalMark: "." }, 1585],
    ["1,585", "1", { decimalMark: "," }, 1.585],
    ["1,585", "1.5", {}, 1585],
    ["1.585", "1,5", {}, 1585],
  ])("read %s beside %s with %j as any metric does", async (cell, other, options, number) => {
    const text = `node;time;y;fw_version\na;2026-01-01;${other};${cell}\n`;
    const history = await readHistory(saved("a.csv", text), options);
    expect([...findMetric(history, "fw_version").values]).toEqual([number]);
  });

  test("ask for the decimal mark if nothing settles it", () => {
    const history = historyFromRows(nightly({ y: [1], fw_version: ["1,585"] }));
    expect(() => findMetric(history, "fw_version")).toThrow("decimalMark");
  });

  test("are still metrics for whoever asks by name", async () => {
    const rows = nightly({ y, cuda });
    const numbers = cuda.map(Number);
    expect([...findMetric(historyFromRows(rows), "cuda").values]).toEqual(numbers);
    const narrowed = await readHistory(rows, { metric: "cuda" });
    expect([[...narrowed.metrics[0].values], narrowed.warnings]).toEqual([numbers, []]);
    expect(metricsOf(historyFromRows(rows, { better: { cuda: "higher" } }))).toContain("cuda");
  });

  test.each([
    ["that differ from run to run", { y, driver: [1.51, 1.49, 1.53, 1.5, 1.48, 1.52] }],
    ["that are coarse", { y, driver: [12, 13, 12, 12, 13, 12] }],
    ["that are the only numbers", { driver: [2, 2, 2, 2, 2, 2] }],
  ])("are not measurements %s", (_, columns) => {
    const history = historyFromRows(nightly(columns));
    expect([...findMetric(history, "driver").values]).toEqual(columns.driver);
    expect([history.tags, history.warnings]).toEqual([undefined, []]);
  });
});

describe("columns such as gpu and size", () => {
  const runs = (time) =>
    [0, 1].flatMap((gpu) =>
      [64, 4096].map((size) => ({
        node: "a",
        time: time(gpu),
        gpu,
        test: "gemm",
        size,
        y: size + gpu,
      })),
    );

  test("tell series apart where rows would conflict, as if they had been named", () => {
    const rows = runs(() => "2026-01-01");
    const history = historyFromRows(rows);
    expect(history.series.map(describePart)).toEqual([
      "GPU 0, size 64",
      "GPU 0, size 4096",
      "GPU 1, size 64",
      "GPU 1, size 4096",
    ]);
    expect(history.series).toEqual(historyFromRows(rows, { series: ["gpu", "size"] }).series);
    expect(history.warnings).toEqual([expect.stringContaining('"gpu", "size" tell series apart')]);
    const [first] = historyFromRows(rows, { series: ["gpu", "test", "size"] }).series;
    expect(first).toMatchObject({ cpu: "0, gemm, 64", part: "GPU 0, gemm, 64" });
  });

  test("name a series alike in any order", () => {
    const rows = runs(() => "2026-01-01");
    const reversed = rows.map((row) => Object.fromEntries(Object.entries(row).reverse()));
    expect(historyFromRows(reversed).series).toEqual(historyFromRows(rows).series);
  });

  test("stay metrics where no rows conflict", () => {
    const history = historyFromRows(nightly({ gpu: [97, 99, 98], size: [1, 2, 3] }));
    expect([metricsOf(history), history.warnings]).toEqual([["gpu", "size"], []]);
  });

  test.each([1, 3])(
    "tell series apart where each run has its own time, over %i nights",
    (count) => {
      let minute = 0;
      const rows = Array.from({ length: count }, () => runs(() => "")).flat();
      for (const row of rows) row.time = new Date(Date.UTC(2026, 0, 1, 0, minute++));
      const history = historyFromRows(rows);
      expect(history.series).toHaveLength(4);
      expect(history.series).toEqual(historyFromRows(rows, { series: ["gpu", "size"] }).series);
      expect(metricsOf(history)).toEqual(["y"]);
      expect(history.warnings).toEqual([
        expect.stringContaining('"gpu", "size" tell series apart'),
      ]);
    },
  );

  test("include sizes with a thousands mark", () => {
    const rows = nightly({ size: ["4,096", "16,384", "4,096", "16,384"], y: [1, 2, 3, 4] });
    expect(historyFromRows(rows, { decimalMark: "." }).series).toHaveLength(2);
    expect(metricsOf(historyFromRows(rows, { decimalMark: "," }))).toEqual(["size", "y"]);
  });

  test("include a benchmark, however seldom it runs", () => {
    const benchmark = [..."sshsssshssss"].map((letter) => (letter === "h" ? "hpl" : "stream"));
    const history = historyFromRows(nightly({ benchmark, y: benchmark.map((_, at) => at) }));
    expect(history.series.map(describePart)).toEqual(["hpl", "stream"]);
  });

  const y = [1, 2, 3, 4, 5, 6, 7, 8];
  test.each([
    ["gpu", [97, 99, 97, 99, 97, 99, 97, 99]],
    ["size", [20, 19, 21, 20, 19, 21, 20, 19]],
    ["size", [1.5, 3, 1.5, 3, 1.5, 3, 1.5, 3]],
  ])("stay metrics where %s looks measured: %j", (name, values) => {
    const history = historyFromRows(nightly({ [name]: values, y }));
    expect([metricsOf(history), history.warnings]).toEqual([[name, "y"], []]);
  });

  test.each([
    ["the turns are uneven", { size: [80, 80, 40, 80, 80, 40, 80, 80], y }, {}],
    ["the name may be a metric's", { threads: [1, 8, 1, 8, 1, 8, 1, 8], y }, {}],
    ["there is no other metric", { gpu: [0, 1, 0, 1] }, {}],
    ["the series are named", { gpu: [0, 1, 0, 1, 0, 1, 0, 1], y }, { series: ["node"] }],
  ])("are only pointed out where %s", (_, columns, options) => {
    const history = historyFromRows(nightly(columns), options);
    const names = Object.keys(columns);
    expect([metricsOf(history), history.series.length]).toEqual([names, 1]);
    expect(history.warnings).toEqual([expect.stringContaining(`"${names[0]}" changes from run`)]);
  });

  test("join the key only if a conflict needs them, or they follow from it", () => {
    const twice = (first, second) => historyFromRows([...nightly(first), ...nightly(second)]);
    const measured = twice(
      { gpu: [0, 0, 0], size: [20, 19, 21], kernel: [11.4, 11.9, 11.6], y: [1, 2, 3] },
      { gpu: [1, 1, 1], size: [19, 20, 20], kernel: [11.8, 11.5, 11.7], y: [4, 5, 6] },
    );
    expect(measured.series.map(describePart)).toEqual(["GPU 0", "GPU 1"]);
    expect(metricsOf(measured)).toEqual(["size", "kernel", "y"]);
    const set = twice({ test: ["fft"], size: [64], y: [1] }, { test: ["gemm"], size: [8], y: [2] });
    expect([set.series.length, metricsOf(set)]).toEqual([2, ["y"]]);
  });

  test("leave a conflict that they do not explain", () => {
    const rows = runs(() => "2026-01-01 02:00");
    expect(() => historyFromRows([...rows, { ...rows[0], y: 7 }])).toThrow("another value");
  });
});
