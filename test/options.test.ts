// What every function of the API has in common: node lists, times, spellings and log entries.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import * as api from "../kernel-lib/src";
import { logCsv } from "../kernel-lib/src/fleet/logs/rows";
import { nodeMatcher } from "../kernel-lib/src/views/shared/fleet/node-filter";
import { typedChange } from "../kernel-lib/src/views/triage/decisions";

const { detect, findIncidents, historyFromRows, readHistory, suggestLogs } = api;

const folder = mkdtempSync(path.join(tmpdir(), "fleetlens-options-"));
afterAll(() => rmSync(folder, { recursive: true }));

function saved(name, text) {
  writeFileSync(path.join(folder, name), text);
  return path.join(folder, name);
}

/** Synthetic: a job a day from 2020-01-01 at 00:30, with a step on day 30 for the `moved` nodes. */
function rowsOf(nodes, { cluster = "dahu", moved = [] } = {}) {
  return nodes.flatMap((node, index) =>
    Array.from({ length: 60 }, (_, day) => ({
      cluster,
      node,
      jobid: `j${day}`,
      time: new Date(Date.UTC(2020, 0, 1 + day, 0, 30)).toISOString().slice(0, 16),
      power: 100 + Math.sin(7 * day + index) + (day >= 30 && moved.includes(node) ? 40 : 0),
      speed: 2 + Math.cos(5 * day + index) / 100 + (day === 10 && index === 0 ? 1 : 0),
    })),
  );
}
const distinct = (rows, key) => [...new Set(rows.map((row) => row[key]))];

describe.each(["", "dahu-"])("with nodes named as %s13", (prefix) => {
  const nodes = [12, 13, 14, 15, 16, 17].map((number) => prefix + number);
  const rows = rowsOf(nodes);
  const history = historyFromRows(rows);
  const meant = nodes.slice(1, 5);

  test.each(["13-16", "13 – 16", "13/14/15/16", "13-14; 15, 16", "dahu-[13-16]"])(
    "%j means the same in a log, in triage, in rows() and in the overview",
    (list) => {
      const changelog = [{ date: "2020-02-01", node: list }];
      const typed = { date: "2020-02-01T00:00", nodes: list, description: "" };
      expect({
        log: historyFromRows(rows, { changelog }).changes[0].nodes,
        triage: typedChange(history.series, typed).entries[0].nodes,
        rows: distinct(detect(history, { metric: "power" }).rows({ node: list }), "node"),
        overview: nodes.filter(nodeMatcher(list, "dahu", new Set(nodes))),
      }).toEqual({ log: meant, triage: meant, rows: meant, overview: meant });
    },
  );

  test("a log's row may list its nodes and clusters as arrays, also in JSON", async () => {
    const changelog = [{ date: "2020-02-01", cluster: ["dahu"], node: [13, 14] }];
    const expected = [expect.objectContaining({ clusters: ["dahu"], nodes: meant.slice(0, 2) })];
    expect(historyFromRows(rows, { changelog }).changes).toEqual(expected);
    const file = saved("changes.json", JSON.stringify(changelog));
    expect((await readHistory(rows, { changelog: file })).changes).toEqual(expected);
  });
});

test("a job's allocation takes a node list, and a table of locations a hostlist or an array", () => {
  const machine = api.torus([4, 4]);
  const traffic = api.pattern("ring", { ranks: 4 });
  const placed = api.mapping(machine, traffic, "default", { nodes: "9; 3-4/0" });
  expect([...placed.nodeOf]).toEqual([9, 3, 4, 0]);

  const where = (nodes, rows) =>
    api.locate(
      findIncidents(historyFromRows(rowsOf(nodes, { moved: nodes.slice(0, 2) })), {
        metric: "power",
      }).incidents[0],
      rows,
    );
  const numbered = ["1", "2", "3", "4", "5", "6"];
  for (const node of ["[1-2]", [1, 2]]) {
    const rows = [
      { node, chassis: "a" },
      { node: "[3-6]", chassis: "b" },
    ];
    expect(where(numbered, rows)).toMatchObject({ name: "a", size: 2, exact: true });
  }
  const byRackAndSlot = ["1-3", "1-4", "2-1", "2-2", "2-3", "2-4"];
  const racks = byRackAndSlot.map((node) => ({ node, rack: node[0] }));
  expect(where(byRackAndSlot, racks)).toMatchObject({ name: "1", size: 2, exact: true });
});

describe("time options", () => {
  const rows = rowsOf(["1"]);
  test.each([
    ["2020-02-01", undefined, "j31"],
    ["1 Feb 2020 00:45", undefined, "j32"],
    [1580515200, undefined, "j31"],
    [new Date("2020-02-01"), undefined, "j31"],
    ["2020-02-01", "Europe/Paris", "j31"],
    ["2020-02-01T00:00Z", "Europe/Paris", "j32"],
  ])(
    "since %j in zone %s starts at %s, in readHistory as in rows()",
    async (since, timeZone, job) => {
      const options = { metric: "power" };
      const whole = historyFromRows(rows, { timeZone });
      const late = detect(await readHistory(rows, { since, timeZone }), options).rows();
      expect(late[0].jobid).toBe(job);
      for (const history of [whole, api.withSuggestedLogs(whole)]) {
        expect(distinct(detect(history, options).rows({ since }), "jobid")).toEqual(
          distinct(late, "jobid"),
        );
      }
    },
  );

  test("rows() reads a date in the order that the history was read with", () => {
    const result = detect(historyFromRows(rows, { dateOrder: "dmy" }), { metric: "power" });
    expect(result.rows({ since: "01/02/2020" })[0].jobid).toBe("j31");
  });

  test.each(["03/04/2020", 2020, new Date(NaN)])("%j is refused by both", async (until) => {
    const result = detect(historyFromRows(rows), { metric: "power" });
    expect(() => result.rows({ until })).toThrow(/until takes a (Date|time whose day and month)/);
    await expect(readHistory(rows, { until })).rejects.toThrow(
      /until takes a (Date|time whose day and month)/,
    );
  });
});

describe("metrics and clusters", () => {
  const rows = ["a", "b", "c"].flatMap((cluster) => rowsOf(["1", "2"], { cluster, moved: ["1"] }));
  const history = historyFromRows(rows);

  test.each([
    [{ metric: "power", cluster: "b" }, ["b"]],
    [{ metrics: ["power"], clusters: ["b"] }, ["b"]],
    [{ metric: ["power"], clusters: ["c", "a"] }, ["a", "c"]],
  ])("%j chooses the same everywhere", async (options, clusters) => {
    const read = await readHistory(rows, options);
    expect([read.clusters, distinct(read.metrics, "name")]).toEqual([clusters, ["power"]]);
    const parts = [];
    for await (const part of api.readClusters(rows, options)) parts.push(...part.clusters);
    expect(parts).toEqual(clusters);

    const result = detect(history, options);
    expect(result.settings.metrics).toEqual(["power"]);
    expect(distinct(result.rows(), "cluster")).toEqual(clusters);
    expect(detect(history, { metric: "power" }).rows({ clusters })).toEqual(result.rows());
    expect(detect(history, result.settings).rows()).toEqual(result.rows());
    expect(api.overview(result).payload.settings.cluster).toBe(clusters[0]);
    expect(distinct(findIncidents(history, options).incidents, "cluster").sort()).toEqual(clusters);
    expect(api.histogram(history, options).payload.title).toContain(`${clusters.join(", ")} ·`);
  });

  test("a node that is named with its cluster is no other cluster's", () => {
    const result = detect(history, { metric: "power" });
    const found = (node) =>
      result.rows({ node, latest: true }).map((row) => row.cluster + row.node);
    expect(found("b-[1-2], c-1")).toEqual(["b1", "b2", "c1"]);
    expect(found(1)).toEqual(["a1", "b1", "c1"]);
    expect(api.evolution(result, "b-2").payload).toMatchObject({
      settings: { cluster: "b" },
      look: { selected: "2" },
    });
    expect(() => api.evolution(result, "b-[1-2]")).toThrow(/names several nodes/);
  });

  test("null stands for the default of a test's option, and a Set for its names", () => {
    const { settings } = detect(history, { metric: new Set(["power"]), window: null, keep: null });
    expect(settings).toEqual(detect(history, { metric: "power" }).settings);
  });

  test("a later spelling replaces an earlier one", () => {
    const { settings } = detect(history, { metric: "power", clusters: ["a", "b"], window: 5 });
    const again = detect(history, { ...settings, metric: "speed", cluster: "c" }).settings;
    expect(again).toMatchObject({ metrics: ["speed"], cluster: "c", window: 5 });
    expect(again.clusters).toBeUndefined();
  });

  test("the only metric need not be named, and one of several must be", async () => {
    const one = await readHistory(rows, { metric: "speed" });
    expect(detect(one).settings.metrics).toEqual(["speed"]);
    expect(() => detect(history)).toThrow(/Name at least one metric.*"power", "speed"/);
  });

  test("an unknown cluster among several is named", async () => {
    const options = { metric: "power", clusters: ["a", "d"] };
    expect(() => detect(history, options)).toThrow(/no cluster "d"/);
    await expect(readHistory(rows, options)).rejects.toThrow(/no cluster "d"/);
  });
});

describe("log entries", () => {
  const awkward = ["gpu[0", "a b", "1-2", "x/y", "all", "7"];
  const rows = [
    ...rowsOf(awkward, { cluster: "east, old", moved: awkward.slice(0, 2) }),
    ...rowsOf(["1", "2"], { cluster: "west" }),
  ];
  const findings = findIncidents(historyFromRows(rows));
  const { changes, outliers } = suggestLogs(findings);
  const sorted = (entries) => entries.map((one) => ({ ...one, nodes: [one.nodes].flat().sort() }));
  const logsOf = (logs) => [sorted(logs.changes), sorted(logs.outliers)];

  test("are suggested for findings as for their incidents", () => {
    expect(changes.map(({ nodes }) => [...nodes].sort())).toEqual([["a b", "gpu[0"]]);
    expect(outliers.length).toBeGreaterThan(0);
    expect(suggestLogs(findings.incidents)).toEqual({ changes, outliers });
  });

  test("serve as logs, whether suggested or a history's own", async () => {
    const first = historyFromRows(rows, { changelog: changes, outliers });
    expect(logsOf(first)).toEqual(logsOf({ changes, outliers }));
    const second = await readHistory(rows, { changelog: first.changes, outliers: first.outliers });
    expect([second.changes, second.outliers, second.warnings]).toEqual([
      first.changes,
      first.outliers,
      [],
    ]);
  });

  test.each([0, 86_400_000, Date.UTC(1969, 5), Date.UTC(2020, 1, 1, 1, 2, 3, 4)])(
    "keep the time %d",
    (time) => {
      const change = { time, clusters: "all", nodes: "all", type: "", description: "" };
      expect(historyFromRows(rows, { changelog: [change] }).changes).toEqual([change]);
    },
  );

  test("once written, are read even where their nodes are not", async () => {
    const entries = [{ ...changes[0], nodes: awkward }];
    const changelog = saved("changes.csv", logCsv("changelog", entries));
    for (const cluster of [undefined, "west"]) {
      const history = await readHistory(rows, { changelog, cluster });
      expect([sorted(history.changes), history.warnings]).toEqual([sorted(entries), []]);
    }
  });
});
