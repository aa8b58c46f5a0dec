import { execFileSync, spawnSync } from "node:child_process";
import { alerts, detect, readHistory } from "../../kernel-lib/src";
import { HEALTHY, nightlyFleet } from "../support/nightly-fleet";
import { dahu, hasShared, projectRoot, shared } from "../support/shared";
import { medianTime, type Benchmark, type Figure } from "./harness";

// The thresholds were chosen on seeds below 100. Keep these for measuring only.
const FIRST_SEED = 5001;
const skip = hasShared ? undefined : "it needs ../shared";
const once = { warmUps: 0, runs: 1 };

export const alertsDahu: Benchmark = {
  name: "alerts-dahu",
  skip,
  async run() {
    const history = await readHistory(dahu.measurements);
    const value = await medianTime(() => alerts(history), once);
    const testEach = () => history.metrics.map(({ name }) => detect(history, { metric: name }));
    const peer = { name: "detect", value: await medianTime(testEach, once) };
    return [
      { name: "Alerts on dahu's 8 metrics, first call", value, target: 1000, unit: "ms", peer },
    ];
  },
};

export const alertsPlanted: Benchmark = {
  name: "alerts-planted",
  skip,
  async run() {
    const args = [
      "-B",
      shared("tools/alert_fleets.py"),
      "score",
      "--seeds",
      `${FIRST_SEED}-${FIRST_SEED + 9}`,
    ];
    const { stdout, stderr } = spawnSync("python3", args, { cwd: projectRoot, encoding: "utf8" });
    const total = /^all: .*/m.exec(stdout)?.[0];
    if (!total) throw new Error(stderr);
    const figure = (name: string, target: number, moreIsBetter = false): Figure => {
      const value = Number(new RegExp(`${name} ([\\d.]+)`).exec(total)?.[1]);
      return { name: `Planted faults: ${name}`, value, target, moreIsBetter, unit: "" };
    };
    return [
      figure("false a fleet-year", 1),
      figure("in time", 0.9, true),
      figure("held", 0.97, true),
      figure("cleared", 0.9, true),
      figure("alerts a fault", 1.25),
    ];
  },
};

export const alertsHealthy: Benchmark = {
  name: "alerts-healthy",
  run: async () =>
    Object.entries(HEALTHY).map(([name, shape]) => {
      const years = 20;
      const faults = Array.from({ length: years }, (_, year) =>
        alerts(
          nightlyFleet({ ...shape, seed: FIRST_SEED + year, nodes: 64, nights: 365 }),
        ).events.filter(({ type, severity }) => type !== "resolved" && severity === "fault"),
      );
      return {
        name: `Faults a year in 64 healthy nodes: ${name}`,
        value: faults.flat().length / years,
        target: 1,
        unit: "",
      };
    }),
};

/** In a process of its own, so that the peak memory is that of this history alone. */
function measureLarge(series: number, runs: number) {
  const args = [`${__dirname}/alerts-large.cjs`, `${series}`, `${runs}`];
  return JSON.parse(execFileSync(process.execPath, args, { encoding: "utf8" }));
}

export const alertsLarge: Benchmark = {
  name: "alerts-large",
  async run() {
    const [narrow, short, whole] = [
      measureLarge(2500, 1000),
      measureLarge(10_000, 250),
      measureLarge(10_000, 1000),
    ];
    const peer = { name: "detect", value: whole.detectSeconds };
    return [
      {
        name: "Alerts in 10,000 series × 1,000 runs",
        value: whole.seconds,
        target: 30,
        unit: "s",
        peer,
      },
      {
        name: "Its peak memory, with the history",
        value: whole.gigabytes,
        target: 1.5,
        unit: "GB",
      },
      {
        name: "Its time over that of a quarter of the series",
        value: whole.seconds / narrow.seconds,
        target: 5,
        unit: "×",
      },
      {
        name: "Its time over that of a quarter of the runs",
        value: whole.seconds / short.seconds,
        target: 5,
        unit: "×",
      },
    ];
  },
};
