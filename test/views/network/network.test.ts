import { readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { mesh, network, torus, type Frame, type View } from "../../../kernel-lib/src";
import { toSvg } from "../../../kernel-lib/src/io/picture";
import { decodeFrame, encodeFrame } from "../../../kernel-lib/src/views/network/frames-codec";
import type { NetworkPayload } from "../../../kernel-lib/src/views/network/kind";
import { openNetworkPayload } from "../../../kernel-lib/src/views/network/payload";
import { drawStill, parsePayload } from "../../../kernel-lib/src/views/registry";
import { surface } from "../../support/small-fleet";

// Users' notebooks hold payloads like these. The file is never regenerated.
const saved = JSON.parse(readFileSync(path.join(__dirname, "../fixtures/network-v1.json"), "utf8"));

const reopen = ({ payload }: View) =>
  parsePayload(JSON.parse(JSON.stringify(payload))) as NetworkPayload;
const square = mesh([2, 2]);
const load = (nodes: number[]) => ({ counters: { load: { nodes, unit: "W" } } });

const awkward: Frame = {
  time: 1e12,
  counters: [
    {
      name: "packets",
      unit: "",
      nodes: {
        values: Float64Array.of(NaN, -0, 2 ** 53 + 2, 5e-324),
        gaps: Uint8Array.of(2, 0, 0, 0),
      },
      links: { values: new Float64Array(10).map((_, link) => link / 3).subarray(2) },
    },
  ],
};

test("networks saved in format 1 open whole", () => {
  expect(saved.map(parsePayload)).toEqual(saved);
  const [grid, tree] = saved.map(openNetworkPayload);
  expect(grid.topology.grid).toEqual({ sizes: [3, 2], wraps: true });
  expect(grid.frames[1].counters[0].nodes).toEqual({
    values: Float64Array.of(0.1, NaN, 4.1, 6.1, 8.1, 10.1),
    gaps: Uint8Array.of(0, 1, 0, 0, 0, 0),
  });
  expect(tree.topology.nodes[2]).toEqual({
    id: "node0",
    name: "node0",
    kind: "host",
    group: "pod0",
  });
  const [first, second] = saved.map((payload) => drawStill(payload, surface).description);
  expect(first).toMatch(/^Synthetic data\n.*1 stale.*One exporter does not answer/s);
  expect(second).toMatch(/Two pods · score.*step 1.*frame 1 of 2.*Nodes: −9 to 9/s);
});

test("a payload keeps every digit and every gap", () => {
  expect(openNetworkPayload(reopen(network(square, awkward))).frames).toEqual([awkward]);
});

test("a frame decodes from unaligned buffers, and only for its own topology", () => {
  const { header, buffers } = encodeFrame(awkward);
  const unaligned = buffers.map((bytes) => Buffer.from([0, ...bytes]).subarray(1));
  expect(decodeFrame(square, header, unaligned)).toEqual(awkward);
  expect(() => decodeFrame(mesh([2, 3]), header, buffers)).toThrow(/does not fit its topology/);
});

test("a long run keeps its last frames within 2 MB, or those up to the one asked for", () => {
  const topology = torus([16, 16, 16]);
  const frames = Array.from({ length: 100 }, (_, time): Frame => {
    const values = new Float64Array(4096).map((_, node) => Math.sin(node + 4096 * time));
    return { time, counters: [{ name: "load", unit: "", nodes: { values } }] };
  });
  const view = network(topology, frames);
  expect(JSON.stringify(view.payload).length).toBeLessThan(2e6);
  expect(JSON.stringify(view.payload).length).toBeGreaterThan(1.9e6);
  const last = openNetworkPayload(reopen(view)).frames.at(-1);
  expect(last.counters).toEqual(frames[99].counters);
  expect(last.notes.join()).toMatch(/holds only frames \d+ to 100 of 100/);
  for (const frame of [3, 90]) {
    const payload = reopen(network(topology, frames, { frame }));
    expect(openNetworkPayload(payload).frames[payload.look.frame].time).toBe(frame);
  }
});

test("the still colours nodes from the least to the most, and a missing one grey", async () => {
  const drawing = drawStill(reopen(network(square, load([10, 30, 20, NaN]))), surface);
  const nodes = /fl-node.*?<\/g>/s.exec(await toSvg(drawing))[0];
  expect([...nodes.matchAll(/fill="(.*?)"/g)].map(([, fill]) => fill)).toEqual([
    "rgb(243, 221, 148)",
    "rgb(80, 10, 77)",
    "rgb(232, 83, 46)",
    "rgb(150, 150, 150)",
  ]);
  expect(drawing.description).toContain("Nodes: 10 to 30 W, 1 missing");
});

test("one hot node of a large machine shows in the still's image", () => {
  const nodes = Array.from({ length: 32 ** 3 }, (_, node) => Number(node === 12_345));
  const colours = new Set<string>();
  const rasterToUrl = ({ pixels }) => {
    for (const word of new Set(new Uint32Array(pixels.buffer))) {
      colours.add(new Uint8Array(Uint32Array.of(word).buffer).join());
    }
    return "data:,";
  };
  drawStill(reopen(network(torus([32, 32, 32]), load(nodes))), {
    ...surface,
    width: 200,
    rasterToUrl,
  });
  expect(colours).toContain("80,10,77,255");
});

test("without frames it shows the structure alone", () => {
  expect(drawStill(reopen(network(square)), surface).description).toBe(
    "2×2 mesh\n4 nodes, 4 cables",
  );
});

test.each([
  [() => network(Promise.resolve(square) as never), /takes a topology first/],
  [() => network(square, [1, 2, 3, 4] as never), /For a value per node/],
  [() => network(square, { flat: true } as never), /options third/],
  [() => network(mesh([3, 3]), awkward), /"packets" needs .* each of the 9 nodes/],
  [() => network(square, awkward, { counter: "packet" }), /no counter "packet".*"packets"/],
  [() => network(square, awkward, { frame: 1 }), /no frame 1 among 1 frame/],
  [() => network(square, awkward, { range: { nodes: [5, 1] } }), /range takes.*lower first/],
  [() => network(square, awkward, { colour: "red" } as never), /no option "colour"/],
])("a mistake is explained (%#)", (call, message) => {
  expect(call).toThrow(message);
});
