import { expect, test } from "vitest";
import { demoFabric, diagnoseJob, fabricHealth } from "../../kernel-lib/src";
import { describeCable } from "../../kernel-lib/src/network/topology/cable-ends";

test.each([1, 2, 3])("with seed %i, the planted faults are found, and no others", async (seed) => {
  const { frames, ...site } = demoFabric({ seed });
  const { topology, before, counters } = site;
  const { findings } = fabricHealth(topology, { before, counters });
  const faults = findings.filter(({ severity }) => severity === "fault");
  expect(faults.map(({ kind, ends }) => `${kind} ${describeCable(ends)}`).sort()).toEqual([
    "degraded leaf2[11] to spine3[2]",
    "errors leaf6[4] to cn44[1]",
    "missing leaf4[10] to spine2[4]",
  ]);
  expect(fabricHealth(before).findings).toEqual([]);

  const { suspects, exclude, synthetic } = await diagnoseJob("4711", site);
  expect(suspects.map((one) => one.node ?? one.job ?? describeCable(one.ends))).toEqual([
    "cn12",
    "leaf2[11] to spine3[2]",
    "leaf1[9] to spine1[1]",
    "4718",
  ]);
  expect(exclude).toBe("cn12");
  expect(synthetic && frames.every((frame) => frame.synthetic)).toBe(true);
});

test.each(["topology", "jobs", "history"])(
  "a diagnosis from its %s alone is synthetic",
  async (part) => {
    const job = part === "jobs" ? "4711" : "cn[9-12]";
    expect((await diagnoseJob(job, { [part]: demoFabric()[part] })).synthetic).toBe(true);
  },
);

test("a seed fixes the noise", () => {
  expect(demoFabric()).toEqual(demoFabric({ seed: 1 }));
  expect(demoFabric({ seed: 2 }).frames).not.toEqual(demoFabric().frames);
});
