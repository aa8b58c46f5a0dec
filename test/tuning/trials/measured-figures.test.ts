import { randomLcg, randomNormal } from "d3-random";
import { expect, test } from "vitest";
import { meanFrame } from "../../../kernel-lib/src/tuning/trials/mean-frame";
import { measureFigures } from "../../../kernel-lib/src/tuning/trials/measured-figures";

const frame = (links: number[]) => ({
  counters: [
    {
      name: "sent",
      unit: "B/s",
      nodes: { values: new Float64Array(1) },
      links: { values: Float64Array.from(links) },
    },
  ],
});
const frames = (length: number, links: (index: number) => number[]) =>
  Array.from({ length }, (_, index) => frame(links(index)));

test("the busiest link is the one with the highest mean, on each side", () => {
  const before = frames(10, (index) => [100 + (index % 2), index === 3 ? 500 : 0]);
  const after = frames(10, (index) => [10, 50 + (index % 2)]);
  expect(measureFigures(before, after)).toMatchObject([
    {
      figure: "busiest link",
      before: expect.closeTo(100.5),
      after: expect.closeTo(50.5),
      verdict: "lower",
    },
    { figure: "total", before: expect.closeTo(150.5), after: expect.closeTo(60.5) },
  ]);
});

test("neither a link that stops reporting nor an empty frame passes for less traffic", () => {
  const before = frames(10, (index) => [900, 10 + (index % 2), 5]);
  const after = [frame([NaN, NaN, NaN]), ...frames(10, (index) => [NaN, 10 + (index % 2), 5])];
  for (const figure of measureFigures(before, after)) {
    expect(figure).toMatchObject({ change: 0, verdict: "within noise" });
    expect(figure.explanation).toContain("leaves out 1 link with gaps");
  }
});

test("picking the busiest of many equal links raises no alarm, even from a short side", () => {
  const normal = randomNormal.source(randomLcg(0.3))(100, 5);
  const side = (length: number) => frames(length, () => Array.from({ length: 300 }, normal));
  const verdicts = Array.from({ length: 300 }, () => measureFigures(side(6), side(40))[0].verdict);
  expect(verdicts.filter((verdict) => verdict !== "within noise").length).toBeLessThan(9);
});

test("a mean frame skips gaps, and stays labelled synthetic", () => {
  const mean = meanFrame(
    [frame([1, NaN, NaN]), { ...frame([3, 5, NaN]), synthetic: true }],
    "mean",
  );
  expect([...mean!.counters[0].links!.values]).toEqual([2, 5, NaN]);
  expect(mean!.synthetic).toBe(true);
});
