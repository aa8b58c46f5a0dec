import { expect, test } from "vitest";
import { linkLoads, mapping, pattern, torus, trafficFromRows, whatIf } from "../../kernel-lib/src";
import { MIME_TYPE } from "../../kernel-lib/src/views/shared/view";
import { ADD_METHOD, openStudy, packTrial } from "../../kernel-lib/src/views/tuning/study-codec";
import { KernelSync } from "../../lab-extension/src/widgets/tuning/kernel-sync";
import { SavedTrials } from "../../lab-extension/src/widgets/tuning/saved-trials";
import { loopbackKernel } from "../support/loopback-kernel";

const machine = torus([4, 4]);
const ring = pattern("ring", { ranks: 16 });

async function start(...given: Parameters<typeof whatIf>) {
  const kernel = loopbackKernel();
  const handle = await whatIf(...given);
  const saved = () => kernel.outputs[0].data[MIME_TYPE];
  const view = () => {
    const study = openStudy(saved());
    const sync = new KernelSync(study, () => undefined);
    const connection = kernel.connect(saved().endpoint.id);
    sync.connect(connection);
    const tryMapping = (name: string) => {
      study.run(study.setupOf(study.trials[0], name));
      sync.run();
    };
    return { study, sync, connection, tryMapping };
  };
  return { ...kernel, handle, saved, view };
}

const names = (trials) => trials.map(({ mapping }) => mapping.name);

test("given mappings are the first trials, with the model's figures", async () => {
  const mappings = ["yx", mapping(machine, ring, "random", { seed: 7 }), "random"];
  const { handle } = await start(machine, ring, { mappings, routing: "yx" });
  expect(names(handle.trials())).toEqual(["yx", "random (2)", "random"]);
  handle.trials().forEach((trial, index) => {
    const options = { mapping: mappings[index], routing: "yx" };
    const { maxLinkLoad, meanHops, hopBytes } = linkLoads(machine, ring, options);
    expect(trial).toMatchObject({
      number: index + 1,
      baseline: 1,
      maxLinkLoad,
      meanHops,
      hopBytes,
    });
  });
});

test("without traffic, a halo fills the allocation", async () => {
  const { handle } = await start(machine, undefined, { nodes: "0-7", ranksPerNode: 2 });
  const [{ traffic, mapping }] = handle.trials();
  expect(traffic).toMatch(/^halo/);
  expect([...mapping.nodeOf]).toEqual([0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7]);
});

test("a measured matrix reaches the page whole", async () => {
  const measured = trafficFromRows([{ source: 0, target: 2, bytes: 2 ** 40 + 1 }]);
  const { saved, handle } = await start(machine, measured);
  expect(openStudy(saved()).plan.traffic).toEqual(measured);
  expect(handle.trials()[0]).toMatchObject({ hopBytes: 2 ** 41 + 2, synthetic: false });
});

test("a view's trials reach the notebook, the output and other views, once each", async () => {
  const { handle, saved, view } = await start(machine, ring);
  const [first, second] = [view(), view()];
  first.tryMapping("hilbert");
  second.tryMapping("hilbert");
  second.tryMapping("random");
  const all = ["default", "hilbert", "random"];
  await expect.poll(() => names(first.study.trials)).toEqual(all);
  expect(names(handle.trials())).toEqual(all);
  await expect
    .poll(() => openStudy(saved()).trials, { timeout: 20_000 })
    .toEqual(first.study.trials);
});

test("the kernel computes the figures itself, and refuses what does not fit", async () => {
  const { handle, view } = await start(machine, ring);
  const { study, connection } = view();
  const trial = { ...study.trials[0], routing: "yx" };
  const add = (change) => connection.request(ADD_METHOD, packTrial({ ...trial, ...change }));
  const placing = (nodeOf) => ({ mapping: { name: "mine", nodeOf } });
  await expect(add({ routing: "up" })).rejects.toThrow("routing");
  await expect(add(placing([0]))).rejects.toThrow("lacks ranks");
  await expect(add(placing(Array(16).fill(0)))).rejects.toThrow("already has 1 rank");
  await expect(add(placing(Array(16).fill(99)))).rejects.toThrow("not a host");
  await add({ maxLinkLoad: 99 });
  expect(handle.trials().map(({ maxLinkLoad }) => maxLinkLoad)).toEqual([1, 1]);
});

test("a view whose cell was run again knows what the notebook lacks", async () => {
  const { runCell, view } = await start(machine, ring);
  const { sync, tryMapping } = view();
  runCell();
  tryMapping("random");
  await expect.poll(() => sync.problem).toContain("cell");
  expect(sync.unsavedCount).toBe(1);
});

test("two views with no kernel put their trials in one output, which a kernel then takes up", async () => {
  const { saved, handle, connect } = await start(machine, ring);
  let payload = saved();
  const keepers = ["hilbert", "random"].map((name) => {
    const study = openStudy(payload);
    study.run(study.setupOf(study.trials[0], name));
    return new SavedTrials(study);
  });
  for (const keeper of keepers) payload = keeper.amend(payload);
  expect(keepers.map((keeper) => keeper.amend(payload))).toEqual([undefined, undefined]);
  new KernelSync(openStudy(payload), () => undefined).connect(connect(payload.endpoint.id));
  await expect.poll(() => names(handle.trials())).toEqual(["default", "hilbert", "random"]);
});

test.each([
  [{ mapping: "default" }, 'no option "mapping"'],
  [{ mappings: [] }, "mappings"],
  [{ mappings: ["hilbrt"] }, '"hilbert"'],
  [{ mappings: [null] }, "Give a mapping"],
  [{ title: 3 }, "title"],
])("%j is refused before anything is shown", async (options, message) => {
  const { outputs } = loopbackKernel();
  await expect(whatIf(machine, ring, options)).rejects.toThrow(message);
  expect(outputs).toEqual([]);
});
