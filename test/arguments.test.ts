import { expect, onTestFinished, test, vi } from "vitest";
import * as api from "../kernel-lib/src";
import { loopbackKernel } from "./support/loopback-kernel";
import { smallFleet } from "./support/small-fleet";

const history = smallFleet();
const findings = api.findIncidents(history);
const ARGUMENTS = {
  nothing: undefined,
  null: null,
  number: 3,
  object: {},
  array: [],
  promise: Promise.resolve(history),
  history,
  result: api.detect(history, { metric: "temperature" }),
  findings,
  incident: findings.incidents[0],
  topology: api.torus([2, 2]),
  traffic: api.pattern("ring", { ranks: 4 }),
};
const pairs = Object.keys(ARGUMENTS).flatMap((a) => Object.keys(ARGUMENTS).map((b) => [a, b]));

async function settle(returned) {
  const value = await returned;
  if (value?.[Symbol.asyncIterator]) await value[Symbol.asyncIterator]().next();
  await value?.stop?.();
}

// Any object without options is a sound call of `measure`, which would load the machine each time.
const isWholeMeasurement = (name, first) =>
  name === "measure" && ["nothing", "object", "promise"].includes(first);

const functions = Object.keys(api).filter((name) => /^[a-z]/.test(name));

test.each(functions)(
  "%s explains any mix-up of its first two arguments",
  { tags: "long" },
  async (name) => {
    const { runCell } = loopbackKernel();
    onTestFinished(runCell);
    // A number is a job's id, and no Slurm of the machine's own may be asked about it.
    vi.stubEnv("PATH", "");
    onTestFinished(() => void vi.unstubAllEnvs());
    const crashes = [];
    for (const [first, second] of pairs) {
      if (isWholeMeasurement(name, first)) continue;
      try {
        await settle(api[name](ARGUMENTS[first], ARGUMENTS[second]));
      } catch (error) {
        if (!(error instanceof api.FleetlensError)) crashes.push(`(${first}, ${second}): ${error}`);
      }
    }
    expect(crashes).toEqual([]);
  },
);

test("the message says what is wanted, and spots a missing await", () => {
  expect(() => api.overview(history)).toThrow("overview takes a result, such as detect(");
  expect(() => api.detect(ARGUMENTS.promise)).toThrow(/detect takes a history.*put await before/);
});
