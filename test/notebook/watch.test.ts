import { readFileSync, rmSync } from "node:fs";
import path from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { afterAll, afterEach, beforeEach, expect, test } from "vitest";
import { readStream, torus, watch, type Frame, type Sample } from "../../kernel-lib/src";
import { RecentFrames } from "../../kernel-lib/src/network/counters/recent-frames";
import type { NetworkPayload } from "../../kernel-lib/src/views/network/kind";
import { openNetworkPayload } from "../../kernel-lib/src/views/network/payload";
import { MIME_TYPE } from "../../kernel-lib/src/views/shared/view";
import { followStream } from "../../lab-extension/src/widgets/network/follow-stream";
import { loopbackKernel } from "../support/loopback-kernel";
import { scratchFolder } from "../support/notebooks";

const SOON = { timeout: 20_000 };
const folder = scratchFolder();
const topology = torus([3, 3]);
const sample = (value: number, length = 9) => ({
  counters: { load: { nodes: Array(length).fill(value) } },
});
const valueOf = ({ counters }: Frame) => counters[0].nodes.values[0];
let kernel: ReturnType<typeof loopbackKernel>;

beforeEach(() => void (kernel = loopbackKernel()));
afterEach(() => kernel.runCell());
afterAll(() => rmSync(folder, { recursive: true }));

const payload = () => kernel.outputs[0].data[MIME_TYPE] as NetworkPayload;
const saved = () => openNetworkPayload(payload()).frames.map(valueOf);

/** What a viewer of the output would be told. */
function view(draw = async () => {}) {
  const { stream } = payload();
  const seen = { values: saved(), status: "", missed: 0, connection: kernel.connect(stream!.id) };
  void followStream(
    {
      push: (frame) => (seen.values.push(valueOf(frame)), draw()),
      replace: (frame) => (seen.values = [valueOf(frame)]),
      setStatus: (status) => (seen.status = `${status?.state}: ${status?.message}`),
    },
    openNetworkPayload(payload()).topology,
    seen.connection,
    (missed) => (seen.missed = missed),
  );
  return seen;
}

test("early and late views get each frame once, and the output has them after stop", async () => {
  const stream = await watch(topology);
  const early = view();
  for (const value of [1, 2, 3]) stream.push(sample(value));
  await expect.poll(saved, SOON).toEqual([1, 2, 3]);
  stream.push(sample(4));
  const late = view();
  stream.push({ ...stream.frames()[0] });
  await stream.stop();
  stream.push(sample(6));
  expect(saved()).toEqual([1, 2, 3, 4, 1]);
  for (const seen of [early, late]) {
    await expect.poll(() => seen.status, SOON).toMatch(/^ended: It was stopped/);
    expect(seen.values).toEqual([1, 2, 3, 4, 1]);
  }
});

test("a view that is stuck drawing is sent nothing, and then only the newest", async () => {
  const stream = await watch(torus([32, 32]));
  const { promise: drawn, resolve } = gate();
  const slow = view(() => drawn);
  stream.push(sample(-1, 1024));
  await expect.poll(() => slow.values, SOON).toEqual([-1]);
  stream.push(sample(0, 1024));
  await expect.poll(() => slow.values, SOON).toEqual([-1, 0]);
  for (let value = 1; value <= 500; value++) stream.push(sample(value, 1024));
  await delay(100);
  expect(slow.values).toEqual([-1, 0]);
  resolve();
  await expect.poll(() => slow.values.at(-1), SOON).toBe(500);
  expect(slow.values.slice(1).length).toBeLessThanOrEqual(65);
  expect(slow.missed).toBe(502 - slow.values.length);
});

test("a new view gets the frames that the output had no room for, and counts the rest", async () => {
  const stream = await watch(topology, undefined, { keepFrames: 80 });
  for (let value = 1; value <= 100; value++) stream.push(sample(value));
  await stream.stop();
  const seen = view();
  expect(seen.values).toHaveLength(30);
  await expect.poll(() => seen.values, SOON).toEqual(stream.frames().map(valueOf));
  expect(seen.missed).toBe(20);
});

function gate() {
  let resolve!: () => void;
  return { promise: new Promise<void>((given) => (resolve = given)), resolve };
}

test("a source that fails or hangs is stale with its cause, and resumes", async () => {
  let [mode, reading, mostAtOnce] = ["well", 0, 0];
  const read = async (signal: AbortSignal) => {
    mostAtOnce = Math.max(mostAtOnce, ++reading);
    try {
      if (mode === "failing") throw new Error("No route to it.");
      if (mode === "hanging") await delay(1e6, undefined, { signal });
      else await delay(25);
      return mode === "babbling" ? sample(1, 2) : sample(1);
    } finally {
      reading--;
    }
  };
  await watch(
    topology,
    { name: "The probe", read },
    { intervalSeconds: 0.01, timeoutSeconds: 0.3 },
  );
  const seen = view();
  const causes = {
    failing: /No route to it/,
    hanging: /The probe has not answered within 0.3 s/,
    babbling: /load/,
  };
  for (const [name, cause] of Object.entries(causes)) {
    mode = name;
    await expect.poll(() => seen.status, SOON).toMatch(new RegExp(`^stale: .*${cause.source}`));
    mode = "well";
    await expect.poll(() => seen.status, SOON).toBe("live: The probe");
  }
  expect(mostAtOnce).toBe(1);
});

test("a source that never answers does not hold up the cell, and is tried again", async () => {
  let reads = 0;
  const read = () => (reads++ === 0 ? new Promise<Sample>(() => {}) : Promise.resolve(sample(5)));
  const stream = await watch(topology, { name: "deaf", read }, { timeoutSeconds: 3 });
  expect(kernel.outputs).toHaveLength(1);
  await expect.poll(() => stream.frames().map(valueOf), SOON).toContain(5);
});

test("the first output of a source of totals already has a rate", async () => {
  let reads = 0;
  const read = async () => ({
    time: 1000 * ++reads,
    readings: [{ counter: "packets", node: "0", value: 40 * reads, cumulative: true }],
  });
  await watch(topology, { name: "totals", read }, { intervalSeconds: 60 });
  expect(saved()).toEqual([40]);
});

test.each(["run again", "cleared"])("a stream whose cell is %s reads no more", async (how) => {
  let reads = 0;
  const source = { name: "probe", read: async () => sample(++reads) };
  const stream = await watch(topology, source, { intervalSeconds: 0.01 });
  const seen = view();
  await expect.poll(() => seen.status, SOON).toMatch(/^live/);
  if (how === "cleared") seen.connection.discard();
  else kernel.runCell();
  await expect.poll(() => seen.status, SOON).toMatch(new RegExp(`^ended: .*${how}`));
  const before = reads;
  await delay(100);
  expect([stream.running, reads]).toEqual([false, before]);
});

test("memory is bounded by count and by size, but the recording has everything", async () => {
  const record = path.join(folder, "run.flstream");
  const stream = await watch(topology, undefined, { keepFrames: 2, record, title: "A run" });
  for (const value of [1, 2, 3, 4]) stream.push(sample(value));
  expect(stream.frames().map(valueOf)).toEqual([3, 4]);

  const { frames, title, warnings } = await readStream(record);
  expect([frames.map(valueOf), title, warnings]).toEqual([[1, 2, 3, 4], "A run", []]);
  const recent = new RecentFrames(100, 3.4 * 9 * 8);
  for (const frame of frames) recent.add(frame);
  expect(recent.last().map(valueOf)).toEqual([2, 3, 4]);

  const bytes = readFileSync(record);
  await expect(watch(topology, undefined, { record })).rejects.toThrow(
    /run\.flstream: .*never overwrites/,
  );
  expect(readFileSync(record)).toEqual(bytes);
});

test.each([
  [[undefined], /takes a topology/],
  [[topology, { title: "x" }], /second argument/],
  [[topology, undefined, { interval: 1 }], /no option "interval".*"intervalSeconds"/],
  [[topology, undefined, { intervalSeconds: 0 }], /intervalSeconds/],
  [[topology, undefined, { keepFrames: 0 }], /keepFrames/],
  [[topology, undefined, { scale: "cubic" }], /scale/],
  [[topology, undefined, { record: path.join(folder, "no/such") }], /folder does not exist/],
])("bad arguments %# are refused, and nothing is shown", async (args, message) => {
  await expect(watch(...(args as Parameters<typeof watch>))).rejects.toThrow(message);
  expect(kernel.outputs).toEqual([]);
});
