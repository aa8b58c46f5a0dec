import { expect, test } from "vitest";
import { toFrames } from "../../../kernel-lib/src/network/counters/frame-builder";
import { simulated } from "../../../kernel-lib/src/network/counters/simulated";
import { TopologyBuilder } from "../../../kernel-lib/src/network/topology/builder";
import { torus } from "../../../kernel-lib/src/network/topology/generators";
import { counterIn, star } from "../../support/counters";

const cube = torus([6, 6, 6]);

test("a seed settles the counters, live or not", async () => {
  const [first] = simulated(cube, { seed: 7 }).samples(1);
  const live = await simulated(cube, { seed: 7 }).read(new AbortController().signal);
  expect(live).toEqual({ counters: first.counters, synthetic: true });
  expect(simulated(cube, { seed: 8 }).samples(1)[0].counters).not.toEqual(first.counters);
});

test("the hot spot stands out, and wanders", () => {
  const hottest = toFrames(cube, simulated(cube).samples(60)).map((frame) => {
    const { values } = counterIn(frame, "packets").nodes;
    expect(Math.max(...values)).toBeGreaterThan(3 * values.toSorted()[values.length / 2]);
    return values.indexOf(Math.max(...values));
  });
  expect(new Set(hottest).size).toBeGreaterThan(5);
});

test("any topology will do, even one with no cables", () => {
  const islands = new TopologyBuilder();
  for (const id of ["a", "b"]) islands.addNode({ id, kind: "switch" });
  for (const topology of [islands.finish("islands"), star("a", "b", "c")]) {
    for (const frame of toFrames(topology, simulated(topology).samples(30))) {
      expect(frame.synthetic).toBe(true);
      expect(counterIn(frame, "temperature").nodes.values.every(Number.isFinite)).toBe(true);
    }
  }
});
