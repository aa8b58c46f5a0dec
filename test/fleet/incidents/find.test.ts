import { randomLcg, randomNormal } from "d3-random";
import { describe, expect, test } from "vitest";
import {
  describeIncident,
  detect,
  findIncidents,
  historyFromRows,
  readHistory,
  suggestLogs,
  withSuggestedLogs,
} from "../../../kernel-lib/src";
import { median } from "../../../kernel-lib/src/core/stats/quantile";
import { runningMedian } from "../../../kernel-lib/src/fleet/incidents/robust";
import { generatedFleet } from "../../support/generated-fleet";
import { loggedShifts, matchShifts, matchTransients } from "../../support/incident-score";
import { dahu, hasShared } from "../../support/shared";
import { day } from "../../support/small-fleet";

type Effect = (node: number, job: number, cpu: number) => { heat?: number; speed?: number } | false;

/** Synthetic: two CPUs a node, a job a day, and noise of deviation 1 around 60 and 100. */
function rowsWith(effect: Effect, { nodes = 16, jobs = 120, noise = 1 } = {}) {
  const normal = randomNormal.source(randomLcg(7))(0, noise);
  return Array.from({ length: nodes * jobs * 2 }, (_, at) => {
    const [node, job, cpu] = [1 + Math.floor(at / 2 / jobs), (at >> 1) % jobs, at % 2];
    const { heat = 0, speed = 0 } = effect(node, job, cpu) || {};
    const values = { heat: 60 + heat + normal(), speed: 100 + speed + normal() };
    return { node, cpu, jobid: `j${job}`, time: new Date(day(job) + 3_600_000), ...values };
  });
}

const found = (effect: Effect, shape = {}) =>
  findIncidents(historyFromRows(rowsWith(effect, shape)));
const outline = ({ incidents }: ReturnType<typeof findIncidents>) =>
  incidents
    .map(({ kind, time, nodes, wholeCluster, provisional }) => {
      const job = Math.floor((time.getTime() - day(0)) / (day(1) - day(0)));
      return `${kind}${provisional ? "?" : ""} ${job} ${wholeCluster ? "all" : nodes}`;
    })
    .sort();

const cooling: Effect = (node, job) => node >= 13 && job >= 50 && { heat: -20, speed: 10 };

test("a shift has its date, its gap, its nodes and each metric's change", () => {
  const { incidents } = found(cooling);
  expect(incidents).toHaveLength(1);
  expect(incidents[0]).toMatchObject({
    time: new Date(day(50) + 3_600_000),
    lastNormal: new Date(day(49) + 3_600_000),
    metrics: [
      { name: "heat", change: expect.closeTo(-20, 0), percent: expect.closeTo(-33, -0.5) },
      { name: "speed", change: expect.closeTo(10, 0) },
    ],
  });
  expect(incidents[0].cpus).toHaveLength(8);
  expect(describeIncident(incidents[0])).toMatch(
    /^20 Feb 2024, nodes 13–16: heat down 20 \(3\d%\), speed up .*, and it lasted$/,
  );
});

test.each<[string, Effect, string[]]>([
  ["nothing", () => false, []],
  ["the whole fleet", (_, job) => job >= 60 && { speed: -3 }, ["shift 60 all"]],
  [
    "half of the fleet",
    (node, job) => node > 8 && job >= 60 && { heat: 12 },
    ["shift 60 9,10,11,12,13,14,15,16"],
  ],
  [
    "two changes on one date",
    (node, job) => job >= 60 && (node <= 2 ? { heat: 9 } : node === 7 && { speed: -9 }),
    ["shift 60 1,2", "shift 60 7"],
  ],
  [
    "a node that goes its own way in an upgrade",
    (node, job) => job >= 60 && { speed: 4, heat: node === 3 ? 10 : 0 },
    ["shift 60 3", "shift 60 all"],
  ],
  [
    "an excursion",
    (node, job) => node === 4 && job >= 30 && job < 36 && { speed: -30 },
    ["transient 30 4"],
  ],
  ["a bad day for all", (_, job) => job === 30 && { heat: 25 }, ["transient 30 all"]],
  [
    "a long excursion",
    (node, job) => node === 4 && job >= 30 && job < 48 && { heat: 9 },
    ["shift 30 4", "shift 48 4"],
  ],
  ["a change at the start", (node, job) => node === 4 && job < 3 && { heat: 20 }, ["shift 3 4"]],
  ["a recent change", (node, job) => node === 4 && job >= 116 && { heat: 9 }, ["shift? 116 4"]],
  [
    "the latest job",
    (node, job) => node === 4 && job === 119 && { heat: 20 },
    ["transient? 119 4"],
  ],
])("it tells %s", (_, effect, expected) => {
  expect(outline(found(effect))).toEqual(expected);
});

test("it names the one CPU that moved", () => {
  const { incidents } = found(
    (node, job, cpu) => node === 2 && cpu === 1 && job >= 60 && { heat: 8 },
  );
  expect(incidents.map(({ cpus }) => cpus)).toEqual([[{ node: "2", cpu: "1" }]]);
});

test("it works on one series, on constants, and on almost nothing", () => {
  const rows = rowsWith((_, job) => job >= 60 && { heat: 6 }, { nodes: 1 }).filter(
    ({ cpu }) => cpu === 0,
  );
  expect(outline(findIncidents(historyFromRows(rows)))).toEqual(["shift 60 1"]);
  for (const count of [1, 2, 3])
    expect(outline(findIncidents(historyFromRows(rows.slice(0, count))))).toEqual([]);

  const fromZero: Effect = (node, job) => ({ heat: node === 2 && job >= 60 ? -59 : -60 });
  const constant = found(fromZero, { noise: 0 });
  expect(outline(constant)).toEqual(["shift 60 2"]);
  expect(constant.incidents[0].metrics).toMatchObject([{ change: 1, percent: null }]);
  expect(constant.incidents[0].impact).toSatisfy(Number.isFinite);
});

test("a change during an absence is dated by its gap", () => {
  const rows = rowsWith((node, job) => node === 5 && job >= 50 && { heat: 9 }).filter(
    ({ node, time }) => node !== 5 || +time < day(40) || +time > day(80),
  );
  const { incidents } = findIncidents(historyFromRows(rows));
  const dates = incidents.map(({ lastNormal, time }) =>
    [+lastNormal!, +time].map((t) => t - 3_600_000),
  );
  expect(dates).toEqual([[day(39), day(80)]]);
});

test("units do not matter", () => {
  const rows = rowsWith(cooling).map((row) => ({
    ...row,
    heat: row.heat * -1e-11,
    speed: row.speed * 1e9,
  }));
  expect(outline(findIncidents(historyFromRows(rows)))).toEqual(outline(found(cooling)));
});

test("a node that was always different is listed apart, and is no incident", () => {
  const { incidents, oddOnes } = found((node, _, cpu) => ({
    heat: 10 * cpu + (node === 6 && cpu === 0 ? 10 : 0),
  }));
  expect(incidents).toEqual([]);
  expect(oddOnes).toMatchObject([
    { node: "6", cpu: "0", metric: "heat", peerLevel: expect.closeTo(60, 0) },
  ]);
});

describe("suggested logs", () => {
  const history = historyFromRows(
    rowsWith((node, job, cpu) =>
      node === 1 && job >= 118
        ? { heat: 30 }
        : node === 2 && job === 20
          ? { heat: 30 }
          : cooling(node, job, cpu),
    ),
  );
  const logged = withSuggestedLogs(history);

  test("are a change for a shift and an outlier for a transient", () => {
    expect(logged.changes).toMatchObject([{ time: day(50), nodes: ["13", "14", "15", "16"] }]);
    expect(logged.outliers).toMatchObject([{ jobid: "j20", nodes: ["2"] }]);
    expect(suggestLogs(findIncidents(history).incidents).changes).toHaveLength(2);
  });

  test("explain their incidents, and clear all but the newest alarms", () => {
    const open = findIncidents(logged).incidents.filter(({ explainedBy }) => explainedBy === null);
    expect(open).toMatchObject([{ nodes: ["1"], provisional: true }]);
    expect(withSuggestedLogs(logged).changes).toEqual(logged.changes);
    const alarms = (data: typeof history) =>
      detect(data, { metric: "heat", keep: 0 }).rows({ abnormal: true, outlier: false });
    expect(alarms(history).filter(({ node }) => +node >= 13).length).toBeGreaterThanOrEqual(8);
    expect(
      new Set(
        alarms(logged)
          .filter(({ score }) => Math.abs(score!) > 14)
          .map(({ node }) => node),
      ),
    ).toEqual(new Set(["1"]));
  });
});

test("the running median is that of each window", () => {
  const random = randomLcg(1);
  const values = Array.from({ length: 60 }, () => Math.floor(random() * 9));
  const windows = values
    .map((_, at) => Math.min(Math.max(at - 3, 0), 53))
    .map((from) => values.slice(from, from + 7));
  expect([...runningMedian(Float64Array.from(values), 3)]).toEqual(windows.map(median));
});

test("shifts planted in heavy-tailed, shared noise are found", () => {
  for (const seed of [1, 2, 3]) {
    const { history, planted } = generatedFleet(seed, { nodeShifts: 3, fleetShifts: 2 });
    expect(matchShifts(history, findIncidents(history).incidents, planted).f1).toBe(1);
  }
});

test.skipIf(!hasShared)("on dahu it finds what the logs of the data's author hold", async () => {
  const { measurements, ...logs } = dahu;
  const history = await readHistory(measurements, logs);
  const metric = history.metrics.map(({ name }) => name).filter((name) => name.startsWith("mean_"));
  const { incidents } = findIncidents({ ...history, changes: [], outliers: [] }, { metric });
  const { f1, matches } = matchShifts(history, incidents, loggedShifts(history));
  const nodesOn = (date: string) =>
    [...matches].find(([{ time }]) => time === Date.parse(date))?.[1].nodes;
  expect(f1).toBeGreaterThanOrEqual(0.7);
  expect(nodesOn("2019-11-27")).toEqual(["13", "14", "15", "16"]);
  expect(nodesOn("2020-10-15")).toEqual(["29", "30"]);
  const { flagged, found } = matchTransients(history, incidents);
  expect(found).toBeGreaterThanOrEqual(100);
  expect(flagged).toBeLessThanOrEqual(150);

  // The four deviations, which are metrics too, must not tear that first incident apart.
  const withAll = findIncidents(history).incidents.filter(
    ({ time }) => time < new Date("2019-12-01"),
  );
  expect(withAll.map(({ nodes }) => nodes)).toEqual([["13", "14", "15", "16"]]);

  const explained = findIncidents(history, { metric }).incidents.map(
    ({ explainedBy }) => explainedBy,
  );
  expect(explained).toEqual(
    expect.arrayContaining(["cooling issue fixed", "CPU power drop", null]),
  );
});

test.skipIf(!hasShared)(
  "on dahu, bad runs just before the upgrade are no lasting shift",
  async () => {
    const history = await readHistory(dahu.measurements);
    for (const metric of [["mean_frequency"], ["mean_frequency", "mean_temperature"]]) {
      const shifts = findIncidents(history, { metric }).incidents.filter(
        ({ kind, time }) => kind === "shift" && time > new Date("2021-02-01"),
      );
      expect(shifts).toMatchObject([{ wholeCluster: true }]);
    }
  },
);
