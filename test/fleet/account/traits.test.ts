import { randomLcg, randomNormal } from "d3-random";
import { describe, expect, it } from "vitest";
import {
  betterOf,
  isPositive,
  parentOf,
} from "../../../kernel-lib/src/fleet/account/metric-traits";
import { peerGroups } from "../../../kernel-lib/src/fleet/account/peer-groups";
import { resolutionOf } from "../../../kernel-lib/src/fleet/account/resolution";
import { Yardstick } from "../../../kernel-lib/src/fleet/account/yardstick";

const metric = (name: string, unit = "") => ({ name, unit, values: new Float64Array() });

describe("a metric's name", () => {
  it.each([
    ["gflops", "", "higher"],
    ["mean_frequency", "GHz", "higher"],
    ["triad_mb_s", "", "higher"],
    ["copy", "MB/s", "higher"],
    ["requestsPerSecond", "", "higher"],
    ["hpl_time", "", "lower"],
    ["allreduce", "us", "lower"],
    ["gpu0 temp", "", "lower"],
    ["std_frequency", "GHz", "lower"],
    ["ecc_errors", "", "lower"],
    ["mean_power_cpu", "W", undefined],
    ["result", "", undefined],
  ])("%s (%s) implies %s", (name, unit, better) => {
    expect(betterOf(metric(name, unit))).toBe(better);
  });

  it("tells the mean that a spread is of", () => {
    const metrics = ["mean_power_cpu", "mean_power_dram", "std_power_dram"].map((name) =>
      metric(name),
    );
    expect(parentOf(metrics[2], metrics)).toBe(metrics[1]);
    expect(parentOf(metrics[1], metrics)).toBeUndefined();
  });

  it("tells, with its values, whether 0 is a failed run", () => {
    expect(isPositive(metric("gflops"), [0, 0])).toBe(true);
    expect(isPositive(metric("latency"), [1.5, 1.4, -1, 1.6, 1.5, 1.5])).toBe(true);
    expect(isPositive(metric("result"), [12.5, 0, 13, 12, 12])).toBe(true);
    expect(isPositive(metric("result"), [1, 2, 1, 3])).toBe(false);
    expect(isPositive(metric("speed"), [-0.5, 0.2, -0.1, 0.4])).toBe(false);
  });
});

it.each([
  [[60, 60, 61], 1],
  [[2100, 2125, 2200, 2150], 25],
  [[2.1, 2.1, 1.05], 0.01],
  [[Math.PI, Math.E, Math.SQRT2, Math.LN2], 0],
])("finds the resolution of %j", (values, step) => {
  expect(resolutionOf(values)).toBeCloseTo(step, 9);
});

it("parts peers into kinds of hardware, and a rack that is none", () => {
  const normal = randomNormal.source(randomLcg(1))(0, 5);
  const levels = [
    [30, 1300],
    [24, 1000],
    [8, 700],
  ].flatMap(([count, level]) => Array.from({ length: count }, () => level + normal()));
  const groups = peerGroups([...levels, NaN], { noise: 1, least: 30 });
  expect(groups.map(({ members, isMain }) => [members.length, isMain])).toEqual([
    [8, false],
    [24, true],
    [30, true],
  ]);
});

describe("a yardstick", () => {
  const learnt = (draw: (previous: number) => number) => {
    const yardstick = new Yardstick();
    for (let count = 0, previous = NaN; count < 5000; count++) {
      const residual = draw(previous || 0);
      yardstick.add(residual, previous);
      yardstick.refresh();
      previous = residual;
    }
    return yardstick;
  };
  const random = randomLcg(2);
  const normal = randomNormal.source(random)();

  it("gives the quantiles of each side, and errs outwards past its residuals", () => {
    const yardstick = learnt(() => normal() + (random() < 0.1 ? -20 : 0));
    expect(yardstick.reach(0.05, -1)).toBeCloseTo(20, 0);
    expect(yardstick.reach(0.05, 1)).toBeCloseTo(1.6, 0.5);
    expect(yardstick.reach(1e-6, 1)).toBeGreaterThan(4.75);
  });

  it("measures persistence", () => {
    expect(learnt(() => normal()).persistence).toBeLessThan(0.1);
    expect(learnt((previous) => 0.8 * previous + normal()).persistence).toBeCloseTo(0.8, 1);
  });
});
