import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import {
  detect,
  diagnostics,
  readHistory,
  type DetectOptions,
  type History,
} from "../../../kernel-lib/src";
import { autocorrelation } from "../../../kernel-lib/src/core/stats/autocorrelation";
import { normalQuantilePlot } from "../../../kernel-lib/src/core/stats/quantile-plot";
import { drawStill, parsePayload } from "../../../kernel-lib/src/views/registry";
import { LIGHT_THEME } from "../../../kernel-lib/src/views/shared/theme";
import { gaussianHistory } from "../../support/gaussian-history";
import { dahu, hasShared } from "../../support/shared";

const RUNS = 150;
const gaussian = gaussianHistory(60, RUNS, 2);
const FINE = /errors look normal.*errors look independent.*as rare as promised/s;

const wordsOf = (payload: unknown) =>
  drawStill(parsePayload(payload), { width: 900, theme: LIGHT_THEME, rasterToUrl: () => "" })
    .description;
const findings = (history: History, options: Partial<DetectOptions> = {}) =>
  wordsOf(diagnostics(detect(history, { metric: "m0", ...options })).payload);

function altered(change: (value: number, run: number) => number): History {
  const [metric] = gaussian.metrics;
  const values = metric.values.map((value, row) => change(value, row % RUNS));
  return { ...gaussian, metrics: [{ ...metric, values }] };
}

describe("diagnostics", () => {
  it.each([{}, { window: 5 }, { metric: ["m0", "m1"] }, { minHistory: 3 }])(
    "finds nothing wrong with Gaussian data, given %o",
    (options) => expect(findings(gaussian, options)).toMatch(FINE),
  );

  it("finds heavy tails, and does not take them for drift", () => {
    const heavy = altered((value) => 60 + Math.sinh((value - 60) / 1.5));
    expect(findings(heavy)).toMatch(/heavy-tailed.*look independent.*More alarms/s);
  });

  it("finds drift", () => {
    const drifting = altered((value, run) => value + run / 75);
    expect(findings(drifting)).toMatch(/off centre, high.*depend on earlier ones.*More alarms/s);
  });

  it("holds a step and a wild job against the data only until they are logged", () => {
    const history = altered((value, run) => value + (run >= 70 ? 20 : 0) + (run === 30 ? 40 : 0));
    const entry = { clusters: "all", nodes: "all", description: "" } as const;
    const changes = [{ ...entry, time: history.time[70], type: "" }];
    const outliers = [{ ...entry, jobid: "30" }];
    expect(findings({ ...history, changes })).not.toMatch(FINE);
    expect(findings({ ...history, outliers })).not.toMatch(FINE);
    expect(findings({ ...history, changes, outliers })).toMatch(FINE);
  });

  it("blames the normal distribution's alarms on the test, not on the data", () => {
    expect(findings(gaussian, { distribution: "normal" })).toMatch(/look normal.*More alarms/s);
  });

  it("names the floor when it narrows the errors", () => {
    expect(findings(altered(() => 60))).toMatch(/too narrow.*floor on σ shrinks 100%/);
  });

  it("gives no finding from too few measurements", () => {
    expect(findings(gaussianHistory(2, 5))).toContain("Too early to tell, with 0 scored");
  });

  it("keeps to one node, and checks its options", () => {
    const result = detect(gaussian, { metric: "m0" });
    expect(wordsOf(diagnostics(result, { node: 3, lags: 7 }).payload)).toMatch(
      /node 3.*of 140 .*7 lags/s,
    );
    expect(() => diagnostics(result, { node: "none" })).toThrow("none");
    expect(() => diagnostics(result, { lags: 0 })).toThrow(
      "lags takes a whole number from 1 to 200",
    );
  });

  it("opens an output saved by the first version", () => {
    const saved = JSON.parse(readFileSync(`${__dirname}/../fixtures/diagnostics-v1.json`, "utf8"));
    expect(wordsOf(saved)).toContain("of 50 lie beyond");
  });

  it.skipIf(!hasShared)("counts dahu's alarms as the test does with keep 0", async () => {
    const { measurements, ...logs } = dahu;
    const text = findings(await readHistory(measurements, logs), { metric: "mean_temperature" });
    expect(text).toMatch(/heavy-tailed.*depend on earlier.*At 99.99%, 27 alarms in 9,466/s);
  });
});

it("computes the autocorrelation of a short ramp", () => {
  expect(autocorrelation([1, 2, 3, 4, 5], 3)).toEqual([0.4, -0.1, -0.4]);
});

it("pairs sorted values with normal quantiles", () => {
  expect(normalQuantilePlot([10, 9])).toEqual([
    { expected: expect.closeTo(-0.67449, 5), observed: 9 },
    { expected: expect.closeTo(0.67449, 5), observed: 10 },
  ]);
});
