import { randomLcg } from "d3-random";
import { findIncidents, readHistory, type History } from "../../kernel-lib/src";
import { FAULT_KINDS, tryKind } from "../support/fault-kinds";
import { generatedFleet, type FleetShape } from "../support/generated-fleet";
import { loggedShifts, matchShifts, matchTransients } from "../support/incident-score";
import { dahu, hasShared } from "../support/shared";
import { medianTime, type Benchmark, type Figure } from "./harness";

// The thresholds were chosen on seeds 1 to 60. Keep these for measuring only.
const SEEDS = Array.from({ length: 50 }, (_, index) => 100_001 + index);

const atLeast = (name: string, value: number, target: number, unit = ""): Figure => ({
  name,
  value,
  target,
  unit,
  moreIsBetter: true,
});

export const incidentsDahu: Benchmark = {
  name: "incidents-dahu",
  skip: hasShared ? undefined : "it needs ../shared",
  async run() {
    const { measurements, ...logs } = dahu;
    const history = await readHistory(measurements, logs);
    const metric = history.metrics
      .map(({ name }) => name)
      .filter((name) => name.startsWith("mean_"));
    const find = () => findIncidents({ ...history, changes: [], outliers: [] }, { metric });
    const milliseconds = await medianTime(find, { warmUps: 0, runs: 1 });
    const { incidents } = find();
    const { f1, matches, raised } = matchShifts(history, incidents, loggedShifts(history));
    const exact = [...matches].filter(
      ([{ time, nodes }, incident]) =>
        ["2019-11-27", "2020-10-15"].map(Date.parse).includes(time) &&
        `${nodes}` === `${incident.nodes}`,
    );
    const { flagged, found, logged } = matchTransients(history, incidents);
    const ofAll = matchShifts(history, findIncidents(history).incidents, loggedShifts(history));
    return [
      atLeast(
        `With every metric, F1 (${ofAll.matches.size} true of ${ofAll.raised} raised)`,
        ofAll.f1,
        0.7,
      ),
      atLeast(`Incidents on dahu, F1 (${matches.size} true of ${raised} raised)`, f1, 0.7),
      atLeast("2019-11-27 and 2020-10-15 with exactly their nodes", exact.length, 2),
      atLeast(`Logged outliers flagged, of ${logged}`, found, 100),
      { name: "All flagged as transient", value: flagged, target: 150, unit: "" },
      { name: "Incidents on dahu, first call", value: milliseconds, target: 1000, unit: "ms" },
    ];
  },
};

function score(shape: FleetShape) {
  let [right, raised, known] = [0, 0, 0];
  for (const seed of SEEDS) {
    const { history, planted } = generatedFleet(seed, shape);
    const match = matchShifts(history, findIncidents(history).incidents, planted);
    [right, raised, known] = [
      right + match.matches.size,
      raised + match.raised,
      known + planted.length,
    ];
  }
  return { f1: (2 * right) / (raised + known), perFleet: raised / SEEDS.length };
}

export const incidentsGenerated: Benchmark = {
  name: "incidents-generated",
  run: async () => [
    atLeast("F1, 3σ to 6σ on 1 to 4 nodes", score({ nodeShifts: 3 }).f1, 0.95),
    atLeast("F1, 1.5σ to 3σ on the whole fleet", score({ fleetShifts: 2 }).f1, 0.95),
    atLeast("F1, both in one fleet", score({ nodeShifts: 3, fleetShifts: 2 }).f1, 0.95),
    { name: "False shifts per quiet fleet", value: score({}).perFleet, target: 0.99, unit: "" },
  ],
};

export const incidentsKinds: Benchmark = {
  name: "incidents-kinds",
  run: async () =>
    Object.keys(FAULT_KINDS).map((kind) => {
      const trials = SEEDS.map((seed) => tryKind(kind, seed));
      const exact = trials.filter(({ found, right }) => `${found}` === `${right}`);
      return atLeast(`Told exactly: ${kind}`, (100 * exact.length) / SEEDS.length, 90, "%");
    }),
};

export const incidentsBadRuns: Benchmark = {
  name: "incidents-bad-runs",
  async run() {
    const fleetOf = (jobs: number, factor: number) => {
      const { history } = generatedFleet(SEEDS[0], { nodes: 16, jobs, metrics: 1 });
      const random = randomLcg(SEEDS[0]);
      const [{ values }] = history.metrics;
      for (const row of values.keys()) if (random() < 0.02) values[row] *= factor;
      return history;
    };
    const growth = async (name: string, factor: number): Promise<Figure> => {
      const [short, long] = [fleetOf(2000, factor), fleetOf(20_000, factor)];
      // They take turns, since a machine's speed drifts by more than the margin.
      const ratios: number[] = [];
      for (let turn = 0; turn < 5; turn++) {
        const before = await medianTime(() => findIncidents(short), { runs: 3 });
        ratios.push(
          (await medianTime(() => findIncidents(long), { warmUps: 0, runs: 1 })) / before,
        );
      }
      const value = ratios.sort((a, b) => a - b)[2];
      return {
        name: `Time for 20,000 runs over that for 2,000, 2% ${name}`,
        value,
        target: 12,
        unit: "×",
      };
    };
    return [await growth("at half speed", 0.5), await growth("logged as 0", 0)];
  },
};

export const incidentsLarge: Benchmark = {
  name: "incidents-large",
  async run() {
    const fleetOf = (nodes: number) =>
      generatedFleet(SEEDS[0], { nodes, jobs: 1000, metrics: 1, nodeShifts: 5, fleetShifts: 2 })
        .history;
    const secondsFor = async (history: History) =>
      (await medianTime(() => findIncidents(history), { warmUps: 0, runs: 1 })) / 1000;
    const [tenth, whole] = [await secondsFor(fleetOf(500)), await secondsFor(fleetOf(5000))];
    return [
      { name: "Incidents in 10,000 series × 1,000 jobs", value: whole, target: 60, unit: "s" },
      { name: "Its time over that of 1,000 series", value: whole / tenth, target: 12, unit: "×" },
    ];
  },
};
