import { expect, test } from "vitest";
import { detect, historyFromRows, scoreFrames } from "../../kernel-lib/src";
import { TopologyBuilder } from "../../kernel-lib/src/network/topology/builder";

const DAYS = 20;

/** On the last day, node 13 has one CPU a little high and the other very low. */
const history = historyFromRows(
  Array.from({ length: DAYS }, (_, day) => day).flatMap((day) =>
    ["13", "14", "99"].flatMap((node) =>
      [0, 1].map((cpu) => ({
        cluster: "dahu",
        node,
        cpu,
        jobid: day,
        time: new Date(Date.UTC(2024, 0, 1 + day, 8, Number(node))),
        heat: day === DAYS - 1 && node === "13" ? [63, 20][cpu] : 60 + (day % 3),
      })),
    ),
  ),
);
const result = detect(history, { metric: "heat", confidence: 0.999 });

function hosts(...nodes: (string | object)[]) {
  const builder = new TopologyBuilder();
  nodes.forEach((node, id) =>
    builder.addNode({
      id: `${13 + id}`,
      kind: "host",
      ...(typeof node === "string" ? { name: node } : node),
    }),
  );
  return builder.finish("site", "graph");
}

test("a frame a day has each node's most extreme score, and the measurement behind it", () => {
  const frames = scoreFrames(hosts("dahu-14", "dahu-13", "dahu-15"), result);
  expect(frames.map(({ time }) => new Date(time).getUTCDate())).toEqual(
    Array.from({ length: DAYS }, (_, day) => day + 1),
  );
  const [score, heat] = frames.at(-1).counters;
  const low = result.rows({ latest: true }).find(({ node, cpu }) => node === "13" && cpu === "1");
  expect(low.score).toBeLessThan(-score.limit);
  expect(score.nodes.values[1]).toBe(low.score);
  expect(score.limit).toBeCloseTo(Math.log(1000));
  expect([...heat.nodes.values]).toEqual([61, 20, NaN]);
  expect(frames[0].counters.map(({ nodes }) => nodes.values[0])).toEqual([NaN, 60]);
  expect(frames[0].notes).toEqual(['The topology lacks 1 measured node: "dahu 99".']);
});

test("every adapter of a host takes its score", () => {
  const adapters = ["mlx5_0", "mlx5_1"].map((device) => ({ host: "dahu-13.example.org", device }));
  const [, heat] = scoreFrames(hosts(...adapters), result).at(-1).counters;
  expect([...heat.nodes.values]).toEqual([20, 20]);
});

test("a topology with none of the nodes is refused", () => {
  expect(() => scoreFrames(hosts({ id: "yeti-1" }), result)).toThrow(/No measured node.*"yeti-1"/);
});
