import { describe, expect, test } from "vitest";
import { Gap } from "../../../kernel-lib/src/network/counters/frame";
import { FrameBuilder, toFrames } from "../../../kernel-lib/src/network/counters/frame-builder";
import { Rates } from "../../../kernel-lib/src/network/counters/rates";
import type { Reading, Sample } from "../../../kernel-lib/src/network/counters/source";
import { TopologyBuilder } from "../../../kernel-lib/src/network/topology/builder";
import { counterIn, star } from "../../support/counters";

// The links are a → hub, b → hub, hub → a (port 1) and hub → b (port 2).
const topology = star("a", "b");
const reading = (node: string, value: number | bigint, more: Partial<Reading> = {}) => ({
  counter: "packets",
  node,
  value,
  ...more,
});
const total = (time: number | undefined, value: number | bigint, more: Partial<Reading> = {}) => ({
  time,
  readings: [reading("a", value, { cumulative: true, unit: "packets", port: "1", ...more })],
});
const build = (sample: Sample) => new FrameBuilder(topology).build(sample);
const ofFirstNode = (samples: Sample[]) =>
  toFrames(topology, samples).map(({ counters: [{ nodes }] }) =>
    Number.isNaN(nodes.values[0]) ? { gap: nodes.gaps?.[0] ?? Gap.missing } : nodes.values[0],
  );

describe("totals", () => {
  test("become rates over the real interval", () => {
    const samples = [total(0, 100), total(2000, 300), total(2500, 800)];
    expect(ofFirstNode(samples)).toEqual([100, 1000]);
    expect(toFrames(topology, samples)[0].counters[0].unit).toBe("packets/s");
  });

  test("go by their own time, and keep their rate until it moves on", () => {
    const samples = [
      total(5, 0, { time: 0 }),
      total(6, 8, { time: 4000 }),
      total(7, 8, { time: 4000 }),
    ];
    expect(ofFirstNode(samples)).toEqual([2, 2]);
  });

  test("with no time grow per frame", () => {
    const [{ counters }] = toFrames(topology, [total(undefined, 1), total(undefined, 8)]);
    expect([counters[0].unit, counters[0].nodes.values[0]]).toEqual(["packets/frame", 7]);
  });

  test("are subtracted before they are converted", () => {
    expect(ofFirstNode([total(0, 2n ** 63n + 1n), total(1000, 2n ** 63n + 4n)])).toEqual([3]);
    expect(ofFirstNode([total(0, 2 ** 53), total(1000, 2n ** 53n + 1n)])).toEqual([1]);
  });

  test("that drop are reset, and have a rate again after", () => {
    expect(ofFirstNode([total(0, 90), total(1000, 5), total(2000, 9)])).toEqual([
      { gap: Gap.reset },
      4,
    ]);
  });

  test("that stick are saturated, while a 64-bit one goes past", () => {
    const samples = [4294967295, 4294967295, 4294967299].map((value, at) =>
      total(at * 1000, value),
    );
    expect(ofFirstNode(samples)).toEqual([{ gap: Gap.saturated }, 4]);
    expect(ofFirstNode([total(0, 4 * 4294967295, { unit: "bytes" })])).toEqual([
      { gap: Gap.saturated },
    ]);
  });

  test("that are negative have overflowed", () => {
    expect(ofFirstNode([total(0, 5), total(1000, -7)])).toEqual([{ gap: Gap.overflow }]);
  });

  test("of a dead target are stale, and resume over the whole interval", () => {
    const dead = { time: 1000, down: [{ node: "a", cause: "It refused." }] };
    expect(ofFirstNode([total(0, 0), dead, total(4000, 40)])).toEqual([{ gap: Gap.stale }, 10]);
    const frame = build(dead);
    expect(frame.notes).toEqual(['Stale: "a". It refused.']);
    expect([...(frame.counters[0].links?.gaps ?? [])]).toEqual([Gap.stale, 0, 0, 0]);
  });

  test("are forgotten when they stop coming", () => {
    const rates = new Rates();
    for (let round = 0; round < 5000; round++) {
      rates.startRound();
      rates.outcomeOf(reading("a", 1, { cumulative: true, device: `veth${round}` }), round);
    }
    expect(rates.size).toBeLessThan(200);
  });
});

describe("ports", () => {
  const valuesOf = (...readings: Reading[]) => {
    const { nodes, links } = counterIn(build({ readings }), "packets");
    return { nodes: [...nodes.values], links: [...(links?.values ?? [])] };
  };

  test("add up to their node, even those with no link", () => {
    expect(
      valuesOf(
        reading("hub", 1, { port: "1" }),
        reading("hub", 2, { port: "2" }),
        reading("hub", 4, { port: "9" }),
      ),
    ).toEqual({ nodes: [NaN, NaN, 7], links: [NaN, NaN, 1, 2] });
  });

  test("go on a node's only link", () => {
    expect(
      valuesOf(reading("a", 1, { device: "eth0" }), reading("a", 2, { device: "eth1" })).links,
    ).toEqual([3, NaN, NaN, NaN]);
  });

  test("give what they receive to the reverse link, unless it has its own", () => {
    const received = ["a", "b"].map((node) => reading(node, 5, { port: "1", direction: "in" }));
    expect(valuesOf(...received, reading("hub", 6, { port: "2" }))).toEqual({
      nodes: [NaN, NaN, 11],
      links: [NaN, NaN, 5, 6],
    });
  });

  test("that are saturated leave their node with no sum", () => {
    const readings = [
      reading("hub", 1, { port: "1", saturated: true }),
      reading("hub", 2, { port: "2" }),
    ];
    expect(build({ readings }).counters[0].nodes.gaps?.[2]).toBe(Gap.saturated);
  });

  test("belong to one adapter, and a host's values to all", () => {
    const builder = new TopologyBuilder();
    for (const device of ["mlx5_0", "mlx5_1"])
      builder.addNode({ id: device, kind: "host", host: "h", device });
    const readings = [
      reading("h:9100", 1, { device: "mlx5_1" }),
      reading("h", 2, { device: "eth0" }),
      reading("h", 60, { counter: "heat" }),
    ];
    const [{ counters, notes }] = toFrames(builder.finish("host"), [{ readings }]);
    expect(counters.map(({ nodes }) => [...nodes.values])).toEqual([
      [NaN, 1],
      [60, 60],
    ]);
    expect(notes).toEqual(['1 series matches no node: "h eth0".']);
  });
});

test("arrays are copied, and their links add up to nodes", () => {
  const links = Float64Array.of(1, Infinity, 3, 4);
  const [counter] = build({ counters: { bytes: { links } } }).counters;
  links.fill(0);
  expect([...counter.nodes.values]).toEqual([1, NaN, 7]);
  expect([...(counter.links?.values ?? [])]).toEqual([1, NaN, 3, 4]);
});

test("packets come first, then bytes, stalls, errors and the rest", () => {
  const readings = ["z", "errors", "a", "stalls", "bytes", "packets"].map((counter) =>
    reading("a", 1, { counter }),
  );
  expect(build({ readings }).counters.map(({ name }) => name)).toEqual([
    "packets",
    "bytes",
    "stalls",
    "errors",
    "z",
    "a",
  ]);
});

test("many unmatched series make one short note", () => {
  const readings = Array.from({ length: 2000 }, (_, index) => reading(`x${index}`, 1));
  expect(build({ readings }).notes).toEqual([
    '2,000 series match no node: "x0", "x1", "x2", "x3", "x4" and 1,995 more.',
  ]);
});

test.each([
  [null, "sample must be an object"],
  [{ reading: [] }, '"readings"'],
  [{ time: NaN }, "sample.time must be milliseconds since 1970, not NaN"],
  [
    { readings: [{ counter: "c", node: "a", value: "1" }] },
    'readings[0].value must be a number or a bigint, not "1"',
  ],
  [{ counters: { c: { nodes: [1] } } }, "length of 1, but the topology has 3 nodes"],
  [{ counters: { c: { nodes: [1, 2, "3"] } } }, "must be an array of numbers"],
  [{ counters: { c: {} } }, "needs nodes, links or both"],
  [
    { time: 500, readings: [...total(0, 50).readings, reading("b", 1)] },
    'both in "packets/s" and in ""',
  ],
])("a bad sample is refused and changes nothing: %j", (sample, message) => {
  const builder = new FrameBuilder(topology);
  builder.build(total(0, 0));
  expect(() => builder.build(sample as Sample)).toThrow(message);
  expect(builder.build(total(1000, 60)).counters[0].nodes.values[0]).toBe(60);
});
