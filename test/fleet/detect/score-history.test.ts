import { randomLcg, randomNormal } from "d3-random";
import fc from "fast-check";
import { expect, it } from "vitest";
import { detect } from "../../../kernel-lib/src/fleet/detect/detect";
import { historyFromRows } from "../../../kernel-lib/src/fleet/history/from-rows";
import { judge, type Point } from "./oracle";

const NODES = ["1", "2"];
const dateOf = (day: number) => new Date(Date.UTC(2024, 0, 1 + day));
const anyDay = fc.integer({ min: 0, max: 30 });
const oneIn = (count: number) => fc.nat(count - 1).map((draw) => draw === 0);

// Few days, so that jobs and changes often share a time and some periods are empty.
const scenario = fc.record({
  seed: fc.nat(),
  jobs: fc.array(
    fc.record({
      day: anyDay,
      node: fc.constantFrom(...NODES),
      marked: oneIn(6),
      lacksY: oneIn(10),
      jump: fc.constantFrom(0, 0, 0, 0, 9, -9),
    }),
    { minLength: 20, maxLength: 90, size: "max" },
  ),
  changes: fc.array(fc.record({ day: anyDay, node: fc.constantFrom("all", ...NODES) }), {
    maxLength: 5,
  }),
  metric: fc.constantFrom(["x"], ["y"], ["x", "y"]),
  settings: fc.record({
    window: fc.constantFrom(1, 1, 2, 5),
    keep: fc.nat(7),
    minHistory: fc.nat(6),
    confidence: fc.constantFrom(0.8, 0.99),
    sdFloor: fc.constantFrom(0, 0.05),
  }),
});

it("agrees with a literal reading of the method", { tags: "long" }, () => {
  const verdictsSeen = new Set<string>();
  const property = fc.property(scenario, ({ seed, jobs, changes, metric, settings }) => {
    const gaussian = randomNormal.source(randomLcg(seed))();
    const rows = jobs.map(({ day, node, jump, lacksY }, index) => ({
      node,
      jobid: String(index),
      time: dateOf(day),
      x: 50 + jump + gaussian(),
      y: lacksY && index > 0 ? null : -20 + gaussian(),
    }));
    const history = historyFromRows(rows, {
      changelog: changes.map(({ day, node }) => ({ date: dateOf(day), cluster: "all", node })),
      outliers: rows
        .filter((_, index) => jobs[index].marked)
        .map(({ node, jobid }) => ({ cluster: "all", node, jobid })),
    });
    const results = detect(history, { metric, ...settings }).rows();

    for (const node of NODES) {
      const series = rows
        .map((row, index) => ({
          ...row,
          time: row.time.getTime(),
          values: metric.map((name) => row[name as "x" | "y"]),
          marked: jobs[index].marked,
        }))
        .filter((row) => row.node === node && !row.values.includes(null))
        .sort((a, b) => a.time - b.time) as Point[];
      const changeTimes = changes
        .filter((change) => change.node === "all" || change.node === node)
        .map(({ day }) => dateOf(day).getTime());
      const expected = series.map((point) => judge(point, series, changeTimes, settings));

      expect(results.filter((row) => row.node === node)).toMatchObject(
        expected.map(({ score, ...rest }) => ({
          ...rest,
          score: score === null ? null : expect.closeTo(score, 4),
        })),
      );
      for (const { verdict } of expected) verdictsSeen.add(verdict);
    }
  });
  fc.assert(property, { seed: 1966, numRuns: 400 });
  expect([...verdictsSeen].sort()).toEqual(["anomalous", "high", "low", "normal", "unscored"]);
});
