import fc from "fast-check";
import { expect, test } from "vitest";
import { historyFromRows } from "../../../kernel-lib/src/fleet/history/from-rows";
import { readText } from "./read-text";

const row = { node: "a", time: "2020-03-01", x: 1 };

test("takes dates and numbers, and needs no cluster, cpu or job", () => {
  const history = historyFromRows([
    { " Host ": 7, timestamp: new Date("2020-03-02"), x: "2.5", note: "hi", empty: null },
    { " Host ": 7, timestamp: 1583020800, y: 1.234 },
  ]);
  expect(history.series).toEqual([
    { cluster: "default", node: "7", cpu: "0", part: "", start: 0, end: 2 },
  ]);
  expect(history.jobids).toEqual(["2020-03-01T00:00:00Z", "2020-03-02T00:00:00Z"]);
  expect(history.metrics.map(({ name, values }) => [name, ...values])).toEqual([
    ["x", NaN, 2.5],
    ["y", 1.234, NaN],
  ]);
});

test("keeps names as typed, in natural order", () => {
  const nodes = ["2", "007", "10", "dahu-2", "dahu-10", "nœud-1"];
  const { series } = historyFromRows(nodes.map((node) => ({ ...row, node })).reverse());
  expect(series.map(({ node }) => node)).toEqual(nodes);
});

test("the order of the rows does not matter", () => {
  const rows = Array.from({ length: 24 }, (_, x) => ({ node: x % 3, cpu: x % 2, time: x, x }));
  fc.assert(
    fc.property(fc.shuffledSubarray(rows, { minLength: rows.length }), (shuffled) => {
      expect(historyFromRows(shuffled)).toEqual(historyFromRows(rows));
    }),
    { seed: 1 },
  );
});

test("equal times of different jobs keep their order, and a repeated row counts once", () => {
  const history = readText("node,jobid,time,x\na,9,1,5\na,3,1,6\na,9,1,5\n");
  expect([...history.metrics[0].values]).toEqual([5, 6]);
  expect(history.warnings).toEqual([expect.stringMatching(/line 4.*1 repeated row/)]);
  expect(() => readText("node,jobid,time,x\na,9,1,5\na,3,1,6\na,9,1,7\n")).toThrow(
    /line 4, column "x": "x" is 7 here.*m.csv, line 2: 5/,
  );
});

test("long form gives the same as wide form", () => {
  const long = "node,time,metric,value,unit\na,1,p,1,W\na,2,p,3,W\na,1,q,2,\n";
  expect(readText(long)).toEqual(readText("node,time,p [W],q\na,1,1,2\na,2,3,\n"));
});

test("a metric that another column splits is never merged", () => {
  const text = "node,time,kind,value,part\na,1,power,120,package\na,1,power,15,dram\n";
  const names = (history: ReturnType<typeof readText>) => history.metrics.map(({ name }) => name);
  expect(() => readText(text)).toThrow("--column subgroup=NAME");
  expect(names(readText(text, { columns: { subgroup: "part" } }))).toEqual([
    "power_package",
    "power_dram",
  ]);
});

test.each([
  ["mean_temperature", 65, "°C"],
  ["std_temperature", 0.8, "°C"],
  ["temperature", 338, ""],
  ["frequency", 2100, ""],
  ["power_factor", 95, ""],
  ["avg_gflops", 25, "Gflop/s"],
  ["frequency (MHz)", 2100, "MHz"],
  ["a.b[0]", 1, ""],
])("the unit of %s at %d is %j", (name, value, unit) => {
  expect(historyFromRows([{ node: 1, time: 1, [name]: value }]).metrics[0].unit).toBe(unit);
});

test("options name columns, units and the cluster", () => {
  const history = historyFromRows([{ machine: "m", date: 5, time: 12, "p (W)": 3, run: 1 }], {
    columns: { node: "Machine", time: "date" },
    ignoreColumns: ["run"],
    units: { p: "kW" },
    defaultCluster: "c",
    synthetic: true,
  });
  expect(history).toMatchObject({
    clusters: ["c"],
    metrics: [{ name: "time" }, { name: "p", unit: "kW" }],
    synthetic: true,
  });
});

test("says so when a column with numbers in it is not read", () => {
  const { warnings } = historyFromRows([{ ...row, power: "~95", hash: "dee8f2" }]);
  expect(warnings).toEqual([expect.stringMatching(/"power".*"~95"/)]);
});

test.each<[unknown, unknown, RegExp]>([
  [[{ ...row, host: "b" }], {}, /Both "node" and "host".*--column node=NAME/],
  [[{ node: 1, x: 1 }], {}, /no time column among "node", "x"/],
  [[row, { ...row, node: null }], {}, /measurements, row 2, column "node": The cell is empty/],
  [[row, { ...row, time: new Date(NaN) }], {}, /row 2, column "time"/],
  [[row, { ...row, x: -Infinity }], {}, /row 2, column "x"/],
  [[row, null], {}, /row 2: A row must be an object/],
  [[{ ...row, x: "hot" }], {}, /no metric.*"hot"/],
  [[], {}, /no measurements/],
  [[row], { timezone: "UTC" }, /no option "timezone".*are: "timeZone"/],
  [[row], { dateOrder: "DMY" }, /takes "dmy" or "mdy"/],
  [[row], { columns: { nod: "x" } }, /are: "node"/],
  [[row], { columns: { node: "nde" } }, /no column "nde".*are: "node"/],
  [[row], { units: { y: "W" } }, /no metric "y"/],
  [[row], { ignoreColumns: ["y"] }, /no column "y"/],
])("names the fault, case %#", (rows, options, message) => {
  expect(() => historyFromRows(rows as object[], options as object)).toThrow(message);
});

test("warns of names that look alike, and keeps them apart", () => {
  const { series, warnings } = historyFromRows([row, { ...row, node: "A" }]);
  expect(series).toHaveLength(2);
  expect(warnings).toEqual([expect.stringContaining('"default:a:0" and "default:A:0"')]);
});
