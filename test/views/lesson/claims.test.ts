import { describe, expect, test } from "vitest";
import { findLesson } from "../../../kernel-lib/src/views/lesson/course";
import { initialValues, type Values } from "../../../kernel-lib/src/views/lesson/lesson";
import { MetricPair } from "../../../kernel-lib/src/views/lesson/lessons/several-metrics";
import type { Point } from "../../../kernel-lib/src/views/lesson/plot";

/** What the learner sees after moving some sliders. */
function figure(name: string, moved: Values = {}) {
  const lesson = findLesson(name);
  const { readout, plots } = lesson.scene({ ...initialValues(lesson), ...moved });
  const text = (label: string) => readout.find((fact) => fact.label === label).value;
  return {
    text,
    number: (label: string) => parseFloat(text(label).replaceAll(",", "")),
    /** The points of each layer of a shape. */
    drawn: (plot: number, shape: string): Point[][] =>
      plots[plot].layers.filter((layer) => layer.shape === shape).map((layer) => layer["points"]),
  };
}

describe("changes and outliers", () => {
  const logged = (changeLogged: number, outlierLogged: number) =>
    figure("changes-and-outliers", { changeLogged, outlierLogged });

  test("either event hides the fault until it is logged", () => {
    const figures = [logged(0, 0), logged(1, 0), logged(0, 1), logged(1, 1)];
    const fates = figures.map(({ text }) => text("The fault is"));
    expect(fates).toEqual(["missed", "missed", "missed", "seen"]);
    expect(figures.map(({ number }) => number("Its reference"))).toEqual([89, 60, 88, 59]);
  });

  test("with no logs, a large enough fault is still seen", () => {
    expect(figure("changes-and-outliers", { fault: 20 }).text("The fault is")).toBe("seen");
  });

  test("no region is drawn over the unscored days that follow a logged change", () => {
    const regions = logged(1, 0).drawn(0, "area");
    const spans = regions.map((edge) => `${edge[0][0]} to ${edge.at(-1)[0]}`);
    expect(spans).toEqual(["11 to 34", "40 to 100"]);
  });
});

describe("several metrics", () => {
  const verdicts = (moved: Values) => {
    const { text } = figure("several-metrics", moved);
    return ["Power alone", "Temperature alone", "Together"].map((one) => text(one).split(",")[0]);
  };

  test("the point starts normal on each axis, and anomalous only through the correlation", () => {
    expect(verdicts({})).toEqual(["normal", "normal", "anomalous"]);
    expect(verdicts({ correlation: 0 })).toEqual(["normal", "normal", "normal"]);
  });

  test("the ellipse's tip is outside the box", () => {
    expect(verdicts({ power: 121, temperature: 70.5 })).toEqual(["high", "high", "normal"]);
  });

  test.each([-0.95, 0, 0.9])("at correlation %d, the verdict changes on the ellipse", (value) => {
    const pair = new MetricPair(value);
    for (const [x, y] of pair.ellipse()) {
      const verdictAt = (scale: number) =>
        pair.judge([100 + (x - 100) * scale, 60 + (y - 60) * scale], ["power", "temperature"])
          .verdict;
      expect([verdictAt(0.999), verdictAt(1.001)]).toEqual(["normal", "anomalous"]);
    }
  });
});

describe("the assumptions", () => {
  const alarms = (name: string, moved: Values) => {
    const { number } = figure(name, moved);
    return { seen: number("False alarms seen"), expected: number("False alarms expected") };
  };

  test.each([
    ["heavy-tails", { share: 0 }],
    ["heavy-tails", { factor: 1, nines: 2 }],
    ["many-cpus", {}],
    ["many-cpus", { cpus: 1000, nines: 2 }],
  ])("normal noise keeps the promise, to three standard errors: %s %o", (name, moved) => {
    const { seen, expected } = alarms(name, moved);
    expect(Math.abs(seen - expected)).toBeLessThan(3 * Math.sqrt(expected));
  });

  test("heavy tails break it, by a larger factor at a higher confidence", () => {
    const [lower, higher] = [3, 4].map((nines) => alarms("heavy-tails", { nines }));
    expect(lower.seen).toBeGreaterThan(5 * lower.expected);
    expect(higher.seen).toBeLessThan(lower.seen);
    expect(higher.seen / higher.expected).toBeGreaterThan(lower.seen / lower.expected);
  });

  test("heavy tails bend both ends of the Q-Q plot", () => {
    const bends = (moved: Values) => {
      const [points] = figure("heavy-tails", moved).drawn(0, "dots");
      return [points[0], points.at(-1)].map(([expected, observed]) => observed / expected);
    };
    expect(Math.min(...bends({}))).toBeGreaterThan(1.4);
    expect(Math.max(...bends({ share: 0 }))).toBeLessThan(1.2);
  });

  test("drift raises no alarm, and shows in the autocorrelation", () => {
    const nextDay = (rise: number) => figure("drift", { rise }).drawn(1, "line")[0][0][1];
    for (const rise of [5, 10, 20]) {
      expect(figure("drift", { rise }).number("Alarms")).toBe(0);
      expect(nextDay(rise)).toBeGreaterThan(0.5);
    }
    expect(Math.abs(nextDay(0))).toBeLessThan(0.2);
  });

  test("a fleet has alarms on most nights, until the confidence is raised", () => {
    const fleet = (nines: number) => figure("many-cpus", { cpus: 1000, nines });
    expect(fleet(3).number("Chance tonight")).toBeCloseTo(100 * (1 - 1 / Math.E), 1);
    expect(fleet(3).number("Nights with an alarm")).toBeGreaterThan(25);
    expect(fleet(4).number("Nights with an alarm")).toBeLessThan(12);
  });
});

describe("a broken node", () => {
  const alarms = (moved: Values) => figure("broken-node", moved).number("The test alarms on");
  const open = (moved: Values) => figure("broken-node", moved).number("An alert is open on");

  test("the test's alarms grow with the healthy past, near a sixteenth of it, and not with the loss", () => {
    expect([20, 40, 60].map((loss) => alarms({ loss }))).toEqual([2, 2, 2]);
    expect([15, 45, 75].map((healthy) => alarms({ loss: 50, healthy }))).toEqual([1, 3, 5]);
  });

  test("the exercise has one answer: a later fault never gets fewer alarms", () => {
    const counts = [50, 51, 52, 53, 54, 55, 56, 57, 58].map((healthy) =>
      alarms({ loss: 50, healthy }),
    );
    expect(counts.join("")).toMatch(/^3+4+$/);
  });

  test("an alert holds for nearly all the fault, and ends after the repair", () => {
    expect(open({ broken: 35 })).toBeGreaterThan(30);
    expect(figure("broken-node").text("The alert")).toMatch(
      /opens on night 3\d, resolves on [67]\d/,
    );
    expect(open({ loss: 0 })).toBe(0);
  });
});
