import { formatCount, formatNumber, formatPercent } from "../../../core/format";
import { detect } from "../../../fleet/detect/detect";
import { DEFAULTS } from "../../../fleet/detect/settings";
import { confidenceControl, confidenceOf } from "../controls";
import type { Exercise } from "../exercise";
import type { Lesson, Scene, Values } from "../lesson";
import { curve, type Point } from "../plot";
import { dailyHistory, dayOf, normalNoise } from "../simulated-history";

type Name = "cpus" | "nines";

const MOST_CPUS = 1000;
const NIGHTS = 50;
const SEED = 64;

export const manyCpus: Lesson<Name> = {
  question: "What if hundreds of healthy CPUs are tested every night?",
  synthetic: true,
  controls: {
    cpus: { label: "CPUs", min: 10, max: MOST_CPUS, step: 10, initial: 500, format: formatCount },
    nines: confidenceControl(3),
  },
  scene,
  exercise,
};

/** The chance that at least one of so many independent tests gives a false alarm. */
function chanceOfAny(tests: number, confidence: number): number {
  return 1 - confidence ** tests;
}

/** Each false alarm's night and CPU. The nights start once the references are long enough. */
function falseAlarms(cpus: number, confidence: number): Point[] {
  const days = DEFAULTS.minHistory + NIGHTS;
  const history = dailyHistory({ noise: normalNoise(SEED, cpus * days) }, days);
  return detect(history, { metric: "noise", confidence })
    .rows({ abnormal: true })
    .map((row) => [dayOf(row) - DEFAULTS.minHistory, Number(row.node)]);
}

function scene({ cpus, nines }: Values<Name>): Scene<Name> {
  const confidence = confidenceOf(nines);
  const alarms = falseAlarms(cpus, confidence);
  const chance = chanceOfAny(cpus, confidence);
  const chances = curve(0, MOST_CPUS, (count) => chanceOfAny(count, confidence));
  const noisyNights = new Set(alarms.map(([night]) => night)).size;
  return {
    plots: [
      {
        title: "The chance of a false alarm tonight",
        x: { title: "CPUs tested", domain: [0, MOST_CPUS] },
        y: { title: "Chance of at least one", domain: [0, 1.02], format: "%" },
        layers: [{ shape: "line", points: chances, ink: "point" }],
      },
      {
        title: `${NIGHTS} nights, with nothing wrong`,
        x: { title: "Night", domain: [0, NIGHTS + 1] },
        y: { title: "CPU", domain: [0, MOST_CPUS] },
        layers: [
          { shape: "band", axis: "y", from: 0, to: cpus, ink: "quiet", label: "tested" },
          { shape: "dots", points: alarms, ink: "high", size: 18, label: "false alarm" },
        ],
      },
    ],
    handles: [{ label: "Number of CPUs", at: [cpus, chance], x: "cpus" }],
    readout: [
      { label: "Chance tonight", value: formatPercent(chance, 3) },
      { label: "Nights with an alarm", value: `${noisyNights} of ${NIGHTS}` },
      { label: "False alarms expected", value: formatNumber(cpus * NIGHTS * (1 - confidence), 3) },
      { label: "False alarms seen", value: formatCount(alarms.length), ink: "high" },
    ],
  };
}

function exercise(): Exercise {
  const [cpus, metrics, nights] = [400, 3, 7];
  const { confidence } = DEFAULTS;
  const tests = cpus * metrics * nights;
  const percent = (count: number): number => 100 * chanceOfAny(count, confidence);
  const expected = tests * (1 - confidence);
  return {
    question: `Every night you test ${cpus} healthy CPUs on ${metrics} metrics, one at a time, at a confidence of ${formatPercent(confidence, 6)}. Take the tests as independent. What is the chance of at least one false alarm in ${nights} nights? Answer in per cent, to one decimal.`,
    answer: percent(tests),
    tolerance: 0.05,
    moral: `With ${formatCount(tests)} tests, the chance is ${formatNumber(percent(tests), 3)}%. A lone alarm that does not come back is what a healthy fleet looks like.`,
    mistakes: [
      {
        answer: percent(tests) / 100,
        hint: "That looks like a share of one. Give it in per cent.",
      },
      {
        answer: 100 * expected,
        hint: "Adding the chances gives the number of alarms expected, and counts some weeks twice. Start from the chance that every test is quiet.",
      },
      { answer: 100 - percent(tests), hint: "That is the chance of no alarm at all." },
      {
        answer: percent(cpus * metrics),
        hint: "That is for one night. Count the tests of all the nights.",
      },
      {
        answer: percent(cpus * nights),
        hint: "That is for one metric. Each metric is a test of its own.",
      },
      { answer: percent(cpus), hint: "That is for one metric on one night. Count all the tests." },
    ],
    hint: "Count the tests. They are all quiet with a chance of confidence ** tests, and you want the opposite.",
  };
}
