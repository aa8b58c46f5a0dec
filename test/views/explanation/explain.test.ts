import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import {
  detect,
  explain,
  readHistory,
  type DetectOptions,
  type History,
  type Result,
  type ResultRow,
} from "../../../kernel-lib/src";
import { toSvg } from "../../../kernel-lib/src/io/picture";
import { openExplanation } from "../../../kernel-lib/src/views/explanation/explain";
import type { ExplanationPayload } from "../../../kernel-lib/src/views/explanation/kind";
import { stepsOf } from "../../../kernel-lib/src/views/explanation/steps";
import { drawStill, parsePayload } from "../../../kernel-lib/src/views/registry";
import { LIGHT_THEME } from "../../../kernel-lib/src/views/shared/theme";
import { gaussianHistory } from "../../support/gaussian-history";
import { dahu, hasShared } from "../../support/shared";

const DAY = 86_400_000;
const surface = { width: 900, theme: LIGHT_THEME, rasterToUrl: () => "" };
const traceOf = (result: Result, row: ResultRow) =>
  openExplanation(parsePayload(explain(result, row).payload) as ExplanationPayload);
const average = (values: number[]) => values.reduce((a, b) => a + b) / values.length;

const everywhere = { clusters: "all", nodes: "all" } as const;
const logged: History = {
  ...gaussianHistory(2, 60, 2),
  changes: [{ ...everywhere, time: 30 * DAY, type: "bios", description: "new BIOS" }],
  outliers: [{ ...everywhere, jobid: "20", description: "open door" }],
};

function steps(job: number, options: Partial<DetectOptions> = {}, history = logged) {
  const result = detect(history, { metric: "m0", ...options });
  return Object.fromEntries(stepsOf(traceOf(result, result.rows({ node: 1 })[job])).facts);
}

describe("explain", () => {
  it("says which measurements form the reference, and why", () => {
    expect(steps(34)).toMatchObject({
      Reference: expect.stringMatching(/^n = 33 .* the start of the series/),
      "Recent change": expect.stringMatching(/measurement 5 after .*new BIOS.* keep = 5/),
      Outliers: "1 logged outlier left out: job 20 (open door).",
    });
    const later = steps(50, { window: 5 });
    expect(later.Reference).toMatch(
      /^n = 16 measurements, from 1970-01-31 to 1970-02-15.*new BIOS/,
    );
    expect(Object.keys(later)).not.toContain("Outliers");
    expect(Object.keys(later)).not.toContain("Recent change");
  });

  it("says when the floor applies", () => {
    expect(steps(15).Deviation).toContain("is no higher");
    expect(steps(15, { sdFloor: 0.5 }).Deviation).toContain("raises it");
  });

  it("gives the normal distribution's own quantile", () => {
    expect(steps(15, { distribution: "normal" }).Quantile).toContain("α = 3.891");
  });

  it("says why a measurement is unscored", () => {
    expect(steps(35).Verdict).toContain("needs 10 measurements and has 5");
    expect(steps(20, { window: 5 }).Verdict).toContain("An outlier enters no window");
    const [first] = logged.metrics;
    const twins = { ...logged, metrics: [first, { ...first, name: "m1" }] };
    expect(steps(15, { metric: ["m0", "m1"] }, twins).Verdict).toContain("singular");
  });

  it.each([{ metric: "m0" }, { metric: ["m0", "m1"], window: 5 }])(
    "draws any row of %o",
    async (options) => {
      const result = detect(logged, options);
      for (const job of [0, 2, 20, 32, 59]) {
        const { payload } = explain(result, result.rows()[job]);
        const svg = await toSvg(drawStill(parsePayload(payload), surface));
        expect(svg).toContain("Verdict");
        expect(svg).not.toMatch(/NaN|undefined|…/);
      }
    },
  );

  it("refuses what is not one of the result's rows", () => {
    const result = detect(logged, { metric: "m0" });
    expect(() => explain(result, undefined as never)).toThrow("explain takes one row");
    expect(() => explain(result, { ...result.rows()[0], node: "9" })).toThrow("not in the result");
  });

  it("opens an output saved by the first version", () => {
    const saved = JSON.parse(readFileSync(`${__dirname}/../fixtures/explanation-v1.json`, "utf8"));
    expect(drawStill(parsePayload(saved), surface).description).toContain("n = 15 measurements");
  });
});

describe.skipIf(!hasShared)("explain on dahu", () => {
  const metric = "mean_temperature";
  it.each<DetectOptions>([
    { metric },
    { metric, window: 5 },
    { metric: "mean_frequency", distribution: "normal" },
    { metric: [metric, "mean_frequency"], window: 5 },
  ])("agrees with detect, and its steps add up, for %o", async (options) => {
    const { measurements, ...logs } = dahu;
    const result = detect(await readHistory(measurements, logs), options);
    const rows = result.rows({ node: 26, cpu: 1 });
    expect(rows.length).toBeGreaterThan(150);
    for (const row of rows) {
      const trace = traceOf(result, row);
      const { workings, reference, window, history } = trace;
      expect(trace.result).toEqual(row);
      expect(workings === undefined).toBe(row.verdict === "unscored");
      if (!workings) continue;
      const { values } = history.metrics[0];
      const first = workings.kind === "joint" ? workings.metrics[0] : row;
      expect(reference).toHaveLength(row.n!);
      expect(average(reference.map((one) => values[one]))).toBeCloseTo(first.mean!, 9);
      expect(average(window.map((one) => values[one]))).toBeCloseTo(first.value!, 9);
      if (workings.kind === "joint") {
        expect(workings.statistic > workings.quantile).toBe(row.verdict === "anomalous");
      } else expect(row.mean! + workings.reach * workings.spread).toBeCloseTo(row.upper!, 9);
      const printed = Object.fromEntries(stepsOf(trace).facts).Score.split("= ")[1];
      expect(parseFloat(printed.replace("−", "-"))).toBe(Number(row.score!.toPrecision(3)));
    }
  });
});
