import { expect, test } from "vitest";
import { historyFromRows } from "../../../kernel-lib/src/fleet/history/from-rows";
import { file, readText } from "./read-text";

const fleet = (nodes: string[]) =>
  nodes.map((node) => ({ cluster: "dahu", node, jobid: 7, time: "2020-03-01", x: 1 }));
const change = (node: string, cluster = "dahu") => ({ date: "2020-03-02", cluster, node });

test.each(["13/14/15", "13-15", "13, 14-15", "dahu-[13-15]", "dahu-13/DAHU-14/15", "[013-015]"])(
  "%s finds the nodes however the measurements spell them",
  (cell) => {
    for (const pattern of ["#", "0#", "dahu-#", "dahu-#.example.org"]) {
      const nodes = ["13", "14", "15", "16"].map((number) => pattern.replace("#", number));
      const history = historyFromRows(fleet(nodes), { changelog: [change(cell)] });
      expect(history.changes[0].nodes).toEqual(nodes.slice(0, 3));
      expect(history.warnings).toEqual([]);
    }
  },
);

test("a name as typed wins, and one that fits several nodes fits none", () => {
  const history = historyFromRows(fleet(["1-2", "1", "2", "a5", "b5", "</b>[", "c6"]), {
    changelog: ["1-2", "</b>[", "5", "dahu-6"].map((node) => change(node)),
  });
  expect(history.changes.map(({ nodes }) => nodes)).toEqual([
    ["1-2"],
    ["</b>["],
    ["5"],
    ["dahu-6"],
  ]);
  expect(history.warnings).toHaveLength(2);
});

test("warns of unknown nodes, jobs and near misses, but not of other clusters", () => {
  const { warnings } = historyFromRows(fleet(["1"]), {
    changelog: [change("1/99"), change("99", "gros"), change("1", "dhau")],
    outliers: [{ cluster: "dahu", node: "all", jobid: 8 }],
  });
  expect(warnings).toEqual([
    'changelog, row 1: No measurement in "dahu" is of node "99".',
    'changelog, row 3: No measurement is of cluster "dhau". Is it "dahu"?',
    'outlier log, row 1: No measurement is of job "8".',
  ]);
});

test("reads both logs from text, with changes in time order and times as jobs", () => {
  const history = readText("node,time,x\n1,2020-03-01 14:00,1\n", {
    changelog: file(
      "c.csv",
      'Date;Node;Type;Description\n2 May 2020;ALL;bios;"a; b"\n2020-01-01;1;;\n',
    ),
    outliers: file("o.csv", "node,jobid\n1,1583071200\n"),
  });
  expect(history.changes).toEqual([
    { time: Date.UTC(2020, 0, 1), clusters: "all", nodes: ["1"], type: "", description: "" },
    {
      time: Date.UTC(2020, 4, 2),
      clusters: "all",
      nodes: "all",
      type: "bios",
      description: "a; b",
    },
  ]);
  expect(history.outliers[0].jobid).toBe(history.jobids[0]);
});

test("a log that names clusters asks for the cluster of measurements that name none", () => {
  const rows = [{ node: 1, time: 1, x: 1 }];
  const changelog = [change("1")];
  expect(historyFromRows(rows, { changelog }).warnings[0]).toContain("--default-cluster");
  expect(historyFromRows(rows, { changelog, defaultCluster: "dahu" }).warnings).toEqual([]);
});

test.each([
  [change("1-999999999"), /changelog, row 1.*limit of 1,000,000/],
  [change(""), /column "node": The cell is empty/],
  [{ date: "2020-01-01", machine: "1" }, /no node column/],
])("refuses %j", (entry, message) => {
  expect(() => historyFromRows(fleet(["1"]), { changelog: [entry] })).toThrow(message);
});

test("a job and a cluster are found however a spreadsheet or a keyboard spelt them", () => {
  const { outliers } = historyFromRows(fleet(["1"]), {
    outliers: [{ cluster: "ＤＡＨＵ", node: "1.0", jobid: "7.0E+00" }],
  });
  expect(outliers).toEqual([{ clusters: ["dahu"], nodes: ["1"], jobid: "7", description: "" }]);
});
