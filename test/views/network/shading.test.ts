import { describe, expect, test } from "vitest";
import { Gap, type Counter, type Frame } from "../../../kernel-lib/src/network/counters/frame";
import { spatialLayout } from "../../../kernel-lib/src/network/layout/lay-out";
import { torus } from "../../../kernel-lib/src/network/topology/generators";
import { formatValue, legendOf } from "../../../kernel-lib/src/views/network/legend";
import type { NetworkLook } from "../../../kernel-lib/src/views/network/look";
import { network } from "../../../kernel-lib/src/views/network/network";
import { Reel } from "../../../kernel-lib/src/views/network/reel";
import { scaleOf } from "../../../kernel-lib/src/views/network/scale";
import * as shading from "../../../kernel-lib/src/views/network/shading";
import { LIGHT_THEME } from "../../../kernel-lib/src/views/shared/theme";

const counter = (values: number[], rest: Partial<Counter> = {}): Counter => ({
  name: "packets",
  unit: "packets/s",
  nodes: { values: Float64Array.from(values) },
  ...rest,
});
const frame = (values: number[]): Frame => ({ counters: [counter(values)] });
const weights = (values: number[], look: NetworkLook = {}, frames: Frame[] = []) =>
  values.filter(Number.isFinite).map(scaleOf(counter(values), "nodes", look, frames)!.weight);

describe("a weight", () => {
  test("runs from the minimum to the maximum, without the missing values", () => {
    expect(weights([10, NaN, 20, 50])).toEqual([0, 0.25, 1]);
  });

  test("is a half when all values are equal, and the legend says so", () => {
    const equal = counter([7, 7, NaN, NaN]);
    const gaps = Uint8Array.of(0, 0, Gap.saturated, Gap.missing);
    const flagged = { ...equal, nodes: { ...equal.nodes, gaps } };
    expect(weights([7, 7])).toEqual([0.5, 0.5]);
    expect(legendOf(flagged, "nodes", scaleOf(flagged, "nodes", {}, [])!)).toMatchObject({
      high: "7 packets/s",
      remark: "all equal 7",
      gaps: [{ label: "1 missing" }, { label: "1 saturated" }],
    });
  });

  test("can be logarithmic, with zero at the bottom", () => {
    expect(weights([0, 1, 10, 100], { scale: "log" })).toEqual([0, 0, expect.closeTo(0.5), 1]);
  });

  test("can leave out the extremes", () => {
    const values = [...Array.from({ length: 100 }, (_, index) => index), 1e9];
    expect(weights(values, { scale: "percentile" })[50]).toBeCloseTo(0.5);
  });

  test("can cover all frames, or a given range", () => {
    expect(weights([10, 20], { range: "fixed" }, [frame([0, 40])])).toEqual([0.25, 0.5]);
    expect(weights([10, 200], { range: { nodes: [0, 100] } })).toEqual([0.1, 1]);
  });

  test("of a score is centred on zero", () => {
    const { weight } = scaleOf(counter([1, 30], { limit: 10 }), "nodes", {}, [])!;
    expect([-30, 0, 5].map(weight)).toEqual([0, 0.5, 0.75]);
  });
});

describe("filters", () => {
  const topology = torus([4, 4, 4]);
  const layout = spatialLayout(topology);
  const ramp = (length: number) => Array.from({ length }, (_, index) => index);
  const links = { values: Float64Array.from(ramp(384)) };
  const shown = shading.shownOf({ counters: [counter(ramp(64), { links })] }, {}, []);
  const apply = (filters: Partial<shading.Filters>) => {
    const shades = shading.emptyShades(topology);
    shading.shade(shades, topology, shown, LIGHT_THEME);
    shading.hideFiltered(shades, topology, layout, shown, { ...shading.NO_FILTERS, ...filters });
    const visible = shading.ELEMENTS.map((element) => shades[element].filter(Boolean).length);
    return { visible, hottest: shading.hottest(shown, "nodes", shades, 3) };
  };

  test("keep a plane, a direction or a range, and the hottest are among what is kept", () => {
    expect(apply({})).toEqual({ visible: [64, 384], hottest: [63, 62, 61] });
    const slicing = layout.slicings.findIndex(({ name }) => name === "x");
    expect(apply({ slicing, plane: 1 })).toEqual({ visible: [16, 96], hottest: [61, 57, 53] });
    expect(apply({ direction: layout.directions.indexOf("+y") }).visible).toEqual([64, 64]);
    expect(apply({ bounds: { nodes: [10, 11] } })).toEqual({
      visible: [2, 384],
      hottest: [11, 10],
    });
  });
});

test("a reel is bounded, and stays on the frame that the user holds", () => {
  const reel = new Reel([frame([0]), frame([1])]);
  reel.hold(1);
  const held = reel.current;
  for (let count = 0; count < 2000; count++) reel.add(frame([count]));
  expect(reel.frames).toHaveLength(600);
  expect(reel.current).toBe(held);
  reel.followLatest();
  expect(reel.current!.counters[0].nodes.values[0]).toBe(1999);
});

test("values are short, and exact under a million", () => {
  const texts = [0.5, 17_304, 999_999_999, 30_908_106, -2500].map(formatValue);
  expect(texts).toEqual(["0.5", "17,304", "1G", "30.91M", "−2,500"]);
});

test("a run that ends on zeros opens on its last busy frame", () => {
  const opening = (...values: number[]) =>
    network(
      torus([2, 1]),
      values.map((value) => frame([0, value])),
    ).payload.look.frame;
  expect([opening(1, 2, 0, 0), opening(0, 2), opening(0, 0)]).toEqual([1, undefined, undefined]);
});
