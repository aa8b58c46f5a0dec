import { describe, expect, it } from "vitest";
import { detect } from "../../../kernel-lib/src/fleet/detect/detect";
import type { RowFilter } from "../../../kernel-lib/src/fleet/detect/filter";
import type { DetectOptions } from "../../../kernel-lib/src/fleet/detect/settings";
import { historyFromRows } from "../../../kernel-lib/src/fleet/history/from-rows";

const dateOf = (day: number) => new Date(Date.UTC(2024, 0, 1 + day));
const repeat = (value: number, count: number) => Array<number>(count).fill(value);
const rowsOf = (node: string, values: (number | null)[]) =>
  values.map((speed, day) => ({ cluster: "lab", node, time: dateOf(day), speed }));
const judged = (values: number[], options: Partial<DetectOptions> = {}) =>
  detect(historyFromRows(rowsOf("1", values)), { metric: "speed", ...options });
const verdicts = (values: number[], options?: Partial<DetectOptions>) =>
  judged(values, options)
    .rows()
    .map(({ verdict }) => verdict);

const wobble = [0, 1, -1, 1, 0, -1, 1, -1, 0, 1, -1, 0];
const withSpikes = [...wobble, 9, ...wobble, -30];

describe("awkward series", () => {
  it.each([0, 0.1, -7])("finds a step from a constant %d, with a finite score", (level) => {
    const [steady, step] = judged([...repeat(level, 11), level + 1])
      .rows()
      .slice(-2);
    expect(steady).toMatchObject({ verdict: "normal", score: 0, sd: 0 });
    expect(step.verdict).toBe("high");
    expect(step.score).toSatisfy((score: number) => Number.isFinite(score) && score > 9);
  });

  it.each([0, 0.1])("scores a constant %d as 0 in windows, with the floor off", (level) => {
    const rows = judged(repeat(level, 30), { window: 3, sdFloor: 0 }).rows({ verdict: "normal" });
    expect(rows.map(({ score }) => score)).toEqual(repeat(0, 18));
  });

  it("lets the floor absorb a step of no consequence", () => {
    const values = [...repeat(-100, 10), -100.001];
    expect(verdicts(values).at(-1)).toBe("normal");
    expect(verdicts(values, { sdFloor: 0 }).at(-1)).toBe("low");
  });

  it.each([
    ["negative", (value: number) => value - 500],
    ["near 10⁻¹¹", (value: number) => (value + 50) * 1e-11],
    ["near 10⁹", (value: number) => value + 1e9],
  ])("gives the same verdicts for values that are %s", (_, transform) => {
    const plain = verdicts(withSpikes, { sdFloor: 0 });
    expect(plain).toEqual(expect.arrayContaining(["normal", "high", "low"]));
    expect(verdicts(withSpikes.map(transform), { sdFloor: 0 })).toEqual(plain);
  });

  it("says how many measurements a verdict needs", () => {
    const result = judged(wobble, { window: 5 });
    expect(result.rows().at(-1)).toMatchObject({
      verdict: "unscored",
      score: null,
      reason: "The reference needs 10 measurements and has 7.",
    });
    expect(result.summary().notes).toEqual([expect.stringContaining("needs 15 measurements")]);
    expect(verdicts([...wobble, 0, 1, 0], { window: 5 }).indexOf("normal") + 1).toBe(15);
  });

  it("leaves metrics that follow from each other unscored, and says why", () => {
    const rows = rowsOf("1", withSpikes).map((row) => ({ ...row, twice: 2 * row.speed! }));
    const result = detect(historyFromRows(rows), { metric: ["speed", "twice"] });
    expect(result.rows().at(-1)?.reason).toContain("singular");
    expect(result.summary()).toMatchObject({
      scored: 0,
      notes: [expect.stringContaining("singular")],
    });
  });
});

describe("a small fleet", () => {
  const history = historyFromRows([
    ...rowsOf("1", withSpikes),
    ...rowsOf("2", [...wobble, null, ...wobble, 0]),
    ...rowsOf("10", wobble),
  ]);
  const result = detect(history, { metric: "speed" });
  const found = (filter: RowFilter) =>
    result.rows(filter).map(({ node, measured }) => `${node}: ${measured.speed}`);

  it("is summed up, with its silent node", () => {
    expect(result.summary()).toMatchObject({
      series: 3,
      measurements: 63,
      missing: 1,
      scored: 33,
      abnormal: 2,
      abnormalShare: 2 / 33,
      silent: [{ node: "10", lastSeen: dateOf(11) }],
      notes: [],
    });
  });

  it("is filtered", () => {
    expect(found({ abnormal: true })).toEqual(["1: 9", "1: -30"]);
    expect(found({ abnormal: true, latest: true })).toEqual(["1: -30"]);
    expect(found({ verdict: "high" })).toEqual(["1: 9"]);
    expect(found({ node: [10, "2"], since: dateOf(1), until: dateOf(2) })).toEqual([
      "2: 1",
      "10: 1",
    ]);
  });

  it.each([
    [{ metric: "sped" }, /no metric "sped".*"speed"/],
    [{ cluster: "lba" }, /no cluster "lba".*"lab"/],
    [{ windw: 5 }, /no option "windw". Nearest first, there are: "window"/],
    [{ distribution: "gauss" }, /distribution takes "f" or "normal", not "gauss"/],
    [{ confidence: 99.99 }, /give 0.9999/],
    [{ window: 0 }, /window takes a whole number from 1/],
    [{ metric: [] }, /one name or more/],
    [{ metric: ["speed", "speed"] }, /named twice/],
  ])("refuses the options %j", (options, message) => {
    expect(() => detect(history, { metric: "speed", ...options } as never)).toThrow(message);
  });

  it.each([
    [{ node: 3 }, /no node "3"/],
    [{ verdict: "hihg" }, /Nearest first, there are: "high"/],
    [{ since: "yesterday" }, /since takes a Date or a time/],
  ])("refuses the filter %j", (filter, message) => {
    expect(() => result.rows(filter as never)).toThrow(message);
  });
});

it("writes a result as CSV in which names stay text, and synthetic data is labelled", () => {
  const rows = [{ node: "=1+1", time: "2024-01-01", heat: 50 }];
  expect(
    detect(historyFromRows(rows, { synthetic: true }))
      .toCsv()
      .split("\n"),
  ).toEqual([
    "cluster,node,cpu,jobid,time,outlier,value,n,mean,sd,lower,upper,score,verdict,synthetic",
    expect.stringMatching(
      /^default,'=1\+1,.*,2024-01-01T00:00:00.000Z,false,,,,,,,,unscored,true$/,
    ),
    "",
  ]);
});
