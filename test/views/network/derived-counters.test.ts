import { expect, test } from "vitest";
import { network, toFrames, torus, type Sample } from "../../../kernel-lib/src";
import { TopologyBuilder } from "../../../kernel-lib/src/network/topology/builder";
import { rateNamed } from "../../../kernel-lib/src/network/topology/rate";
import { withDerivedCounters } from "../../../kernel-lib/src/views/network/derived-counters";
import { openNetworkPayload } from "../../../kernel-lib/src/views/network/payload";
import { counterOf } from "../../../kernel-lib/src/views/network/scale";
import { drawStill } from "../../../kernel-lib/src/views/registry";
import { surface } from "../../support/small-fleet";

/** A switch with three hosts: on 100 Gbit/s, on 25 Gbit/s, and at a rate that is not known. */
const builder = new TopologyBuilder();
const leaf = builder.addNode({ id: "leaf", kind: "switch" });
for (const [id, rate] of Object.entries({ a: "4xEDR", b: "1xEDR", c: "" })) {
  builder.addCable(leaf, builder.addNode({ id, kind: "host" }), { rate: rateNamed(rate) });
}
const star = builder.finish("star");

const traffic = {
  counters: {
    bytes: { unit: "bytes/s", links: [2.5e9, 2.5e9, 2.5e9, 1.25e9, NaN, 1] },
    stalls: { unit: "ticks/s", links: [10, 700, 20, 0, 0, 5] },
  },
};
const derived = (sample: Sample, name: string) =>
  counterOf(withDerivedCounters(star, toFrames(star, [sample])[0]), name);
const words = (...args: Parameters<typeof network>) =>
  drawStill(network(...args).payload, surface).description;

test("the same traffic is a larger share of a narrower cable, and a node shows its fullest port", () => {
  const { links, nodes } = derived(traffic, "share of capacity");
  expect([...links.values]).toEqual([20, 80, NaN, 10, NaN, NaN]);
  expect([...nodes.values]).toEqual([80, 10, NaN, NaN]);
});

test.each([
  ["GB/s", 2.5],
  ["Gbit/s", 20],
  ["Mb/s", 20_000],
])("a counter in %s gives the same share", (unit, value) => {
  const sample = { counters: { out: { unit, links: Array(6).fill(value) } } };
  expect(derived(sample, "share of capacity").links.values[0]).toBeCloseTo(20, 10);
});

test("bytes that are no rate give no share", () => {
  const sample = { counters: { bytes: { unit: "bytes", links: Array(6).fill(1) } } };
  expect(derived(sample, "share of capacity")).toBeUndefined();
});

test("the share runs from 0 to 100% unless a range is given, and unknown rates are counted apart", () => {
  const counter = "share of capacity";
  expect(words(star, traffic, { counter })).toContain(
    "Links: 0 to 100 % (values 10 to 80), 1 missing, 2 of unknown rate",
  );
  expect(words(star, traffic, { counter, range: "frame" })).toContain("Links: 10 to 80 %");
});

test("waiting stays in ticks, and a node shows its worst port rather than their sum", () => {
  expect([...derived(traffic, "waiting").nodes.values]).toEqual([700, 0, 0, 5]);
  expect(words(star, traffic, { counter: "waiting" })).toMatch(
    /Links: 0 to 700 ticks\/s\n.*depends on the hardware/,
  );
});

test("the default counter and the stored frames are the frames' own", () => {
  expect(words(star, traffic)).toContain("star · bytes");
  const { frames } = openNetworkPayload(network(star, traffic, { counter: "waiting" }).payload);
  expect(frames).toEqual(toFrames(star, [traffic]));
});

test("a counter of the user's keeps its name", () => {
  const sample = { counters: { ...traffic.counters, waiting: { nodes: [1, 2, 3, 4] } } };
  expect([...derived(sample, "waiting").nodes.values]).toEqual([1, 2, 3, 4]);
});

test("a counter that cannot be derived says what it needs", () => {
  const load = { counters: { load: { nodes: [1, 2, 3, 4] } } };
  const counter = "share of capacity";
  expect(() => network(torus([2, 2]), load, { counter })).toThrow("the cables' rates");
  expect(() => network(star, load, { counter })).toThrow('in "bytes/s"');
  expect(() => network(star, load, { counter: "waiting" })).toThrow("PortXmitWait");
  expect(() => network(star, traffic, { counter: "wating" })).toThrow("waiting");
});
