import { afterEach, beforeEach, expect, expectTypeOf, test, vi } from "vitest";
import { torus, watch, type WatchOptions } from "../../kernel-lib/src";
import type { NetworkPayload } from "../../kernel-lib/src/views/network/kind";
import { parsePayload } from "../../kernel-lib/src/views/registry";
import { MIME_TYPE } from "../../kernel-lib/src/views/shared/view";
import { loopbackKernel } from "../support/loopback-kernel";

const topology = torus([3, 3]);
const knobs = {
  load: { choices: [100, 50, 25] },
  share: { min: 0, max: 1, step: 0.1, value: 0.5 },
  fast: { value: false },
} as const;
const FIRST = { load: 100, share: 0.5, fast: false };
let kernel: ReturnType<typeof loopbackKernel>;

beforeEach(() => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "performance", "Date"] });
  kernel = loopbackKernel();
});
afterEach(() => {
  kernel.runCell();
  vi.useRealTimers();
});

const payload = () =>
  parsePayload(JSON.parse(JSON.stringify(kernel.outputs[0].data[MIME_TYPE]))) as NetworkPayload;

/** A job that has run for 12 s. `run` pushes a frame a second. */
async function startJob(apply: (signal: AbortSignal) => unknown = () => {}) {
  let [load, step] = [100, 0];
  const calls: object[] = [];
  const stream = await watch(topology, undefined, {
    knobs,
    settleSeconds: 2,
    measureSeconds: 10,
    applyTimeoutSeconds: 5,
    async apply(values, signal) {
      expectTypeOf(values).toEqualTypeOf<{
        readonly load: 100 | 50 | 25;
        readonly share: number;
        readonly fast: boolean;
      }>();
      calls.push(values);
      await apply(signal);
      load = values.load;
    },
  });
  async function run(seconds: number, extra = 0) {
    for (let second = 0; second < seconds; second++) {
      await vi.advanceTimersByTimeAsync(500);
      stream.push({
        counters: { sent: { nodes: Array(9).fill(load + extra + (step++ % 3) / 10) } },
      });
      await vi.advanceTimersByTimeAsync(500);
    }
  }
  await run(12);
  return { stream, calls, run };
}

test("a trial compares settled frames, and is saved", async () => {
  const { stream, calls, run } = await startJob();
  expect(calls).toEqual([]);
  const [time, ended] = [Date.now(), stream.set({ load: 50 })];
  await run(2, 1000);
  await run(10);
  expect(await ended).toMatchObject({
    time,
    state: "measured",
    previous: FIRST,
    figures: [
      {
        figure: "busiest node",
        before: expect.closeTo(100.1, 1),
        after: expect.closeTo(50.1, 1),
        verdict: "lower",
      },
      { figure: "total", change: expect.closeTo(-0.5, 2), verdict: "lower" },
    ],
    after: { label: "After trial 1, mean of 10 frames" },
  });
  expect(calls).toEqual([{ ...FIRST, load: 50 }]);
  expect(payload().look.range).toBe("fixed");
  expect(payload().knobs).toMatchObject({
    state: { settings: { load: 50 }, trials: [{ state: "measured" }] },
    means: [{ trial: 1 }],
  });
});

test("the next change and the stream's end cut a trial short", async () => {
  const { stream, run } = await startJob();
  const first = stream.set({ load: 50 });
  await run(5);
  const second = stream.set({ load: 25 });
  await run(1);
  await stream.stop();
  expect(await first).toMatchObject({
    state: "cut short",
    message: expect.stringContaining("next change"),
  });
  expect((await first).figures[0].explanation).toMatch(/^Too few frames.* and 3 after/);
  expect(await second).toMatchObject({
    state: "cut short",
    message: expect.stringContaining("stream ended"),
  });
  expect((await second).figures[0]).toMatchObject({
    before: expect.closeTo(50.1),
    verdict: "too few frames",
  });
  await expect(stream.set({})).rejects.toThrow("has ended");
});

test("a source that is stale while it is measured cuts the trial short", async () => {
  vi.useRealTimers();
  const source = { name: "a probe", read: () => Promise.reject(new Error("It is down.")) };
  const stream = await watch(topology, source, { knobs, apply() {}, settleSeconds: 0 });
  expect(await stream.set({})).toMatchObject({
    state: "cut short",
    message: "The source went stale: It is down.",
  });
});

test("a failed apply keeps the last good setting, and its frames for the next trial", async () => {
  const apply = vi
    .fn()
    .mockRejectedValueOnce(
      new Error("fetch failed", { cause: new Error("http://a:b@job/x?key=c") }),
    );
  const { stream, run } = await startJob(apply);
  await expect(stream.set({ load: 25 })).rejects.toThrow(
    "apply failed: fetch failed (http://job/x)",
  );
  expect(stream.settings()).toEqual(FIRST);
  const retry = stream.set({ load: 50 });
  await run(12);
  expect((await retry).figures[0].verdict).toBe("lower");
  expect(stream.trials().map(({ state }) => state)).toEqual(["failed", "measured"]);
});

test("no apply starts while another runs, even one that was given up on", async () => {
  let [release, signal] = [() => {}, new AbortController().signal];
  const { stream, calls, run } = await startJob((given) => {
    signal = given;
    return new Promise<void>((resolve) => (release = resolve));
  });
  const failure = stream.set({ load: 50 }).catch((error) => error.message);
  await expect(stream.set({ load: 25 })).rejects.toThrow("still running");
  await run(6);
  expect(await failure).toContain("did not return within 5 s");
  expect([signal.aborted, stream.settings()]).toEqual([true, FIRST]);
  await expect(stream.set({ load: 25 })).rejects.toThrow("still not returned");
  release();
  await run(1);
  expect([calls.length, stream.settings()]).toEqual([1, FIRST]);
  expect(payload().knobs!.state.refusal).toBeUndefined();
});

test("an apply that returns when aborted has failed, and the next trial doubts its start", async () => {
  const onAbort = (signal: AbortSignal) =>
    new Promise((resolve) => signal.addEventListener("abort", resolve));
  const apply = vi.fn().mockImplementationOnce(onAbort);
  const { stream, run } = await startJob(apply);
  const failure = stream.set({ load: 50 }).catch((error) => error.message);
  await run(6);
  expect(await failure).toContain("all, some or none of the change");
  expect(stream.settings()).toEqual(FIRST);
  for (const load of [25, 100] as const) {
    void stream.set({ load });
    await run(13);
  }
  const [, next, last] = stream.trials();
  expect(next).toMatchObject({ state: "measured", previous: FIRST });
  expect(next.message).toContain("the apply of trial 1 was aborted");
  expect(last.message).toBeUndefined();

  apply.mockImplementationOnce(onAbort);
  const cut = stream.set({ load: 50 });
  await stream.stop();
  expect([(await cut).state, stream.settings()]).toEqual(["cut short", FIRST]);
});

test("values from a browser are checked", async () => {
  const { calls } = await startJob();
  const connection = kernel.connect(payload().stream!.id);
  const bad = [
    { load: "50" },
    { load: [50] },
    { share: 1.1 },
    { share: 0.55 },
    { share: null },
    { fast: 1 },
    { laod: 50 },
    { constructor: 1 },
    JSON.parse('{"__proto__": 1}'),
    [],
    "load",
    null,
  ];
  for (const values of bad) await expect(connection.request("set", values)).rejects.toThrow(/knob/);
  expect(calls).toEqual([]);
  await connection.request("set", { share: 0.1 + 0.2 });
  expect(calls).toHaveLength(1);
});

test.each<[object, string]>([
  [{ knobs: undefined }, "one knob or more"],
  [{ apply: undefined }, "need the option apply"],
  [{ knobs: { a: { choices: [] } } }, "a list of choices"],
  [{ knobs: { a: { choices: [1, "1"] } } }, "choices that differ"],
  [{ knobs: { a: { choices: ["x"], value: "y" } } }, 'one of "x"'],
  [{ knobs: { a: { min: 2, max: 1, value: 1 } } }, "a min below its max"],
  [{ knobs: { a: { min: 1, max: 2, value: 3 } } }, "from 1 to 2"],
  [{ knobs: { a: { value: 3 } } }, "{ choices }"],
  [{ knobs: { a: { chioces: [1] } } }, '"choices"'],
  [{ measureSeconds: 0 }, "measureSeconds"],
])("watch refuses %j", async (options, message) => {
  const given = { knobs, apply() {}, ...options } as WatchOptions;
  await expect(watch(topology, undefined, given)).rejects.toThrow(message);
});
