import { formatCount, formatNumber, formatPercent } from "../../../core/format";
import { confidenceControl, confidenceOf } from "../controls";
import type { Exercise } from "../exercise";
import type { Lesson, Scene, Values } from "../lesson";
import { curve, type Layer, type Plot, type Point } from "../plot";
import { alarmShare, halfWidth, healthyTrials, LARGEST_REFERENCE, TRIALS } from "./healthy-trials";

type Name = "n" | "nines";

const SMALLEST_REFERENCE = 3;
const TRIALS_DRAWN = 500;
const WIDEST_SD = 2.2;
const TESTS = [
  { distribution: "normal", name: "Normal", ink: "warning" },
  { distribution: "f", name: "F", ink: "accent" },
] as const;

export const whyF: Lesson<Name> = {
  question: "Why F and not normal?",
  synthetic: true,
  controls: {
    n: {
      label: "Reference size n",
      min: SMALLEST_REFERENCE,
      max: LARGEST_REFERENCE,
      step: 1,
      initial: 5,
    },
    nines: confidenceControl(2, 3),
  },
  scene,
  exercise,
};

function scene({ n, nines }: Values<Name>): Scene<Name> {
  const confidence = confidenceOf(nines);
  const shares = TESTS.map(({ distribution }) => alarmShare({ n, confidence, distribution }));
  const alarms = (share: number): string =>
    `${formatCount(Math.round(share * TRIALS))} (${formatPercent(share)})`;
  return {
    plots: [trialsPlot(n, confidence), sharePlot(n, confidence)],
    handles: [{ label: "Reference size", plot: 1, at: [n, shares[0]], x: "n" }],
    readout: [
      { label: "Healthy CPUs", value: formatCount(TRIALS) },
      { label: "False alarms promised", value: alarms(1 - confidence) },
      ...TESTS.map(({ name, ink }, at) => ({
        label: `${name}: false alarms`,
        value: alarms(shares[at]),
        ink,
      })),
      ...TESTS.map(({ name, ink, distribution }) => ({
        label: `${name}: region`,
        value: `μ ± ${formatNumber(halfWidth({ n, confidence, distribution }), 3)} σ`,
        ink,
      })),
    ],
  };
}

function trialsPlot(n: number, confidence: number): Plot {
  const { mean, sd, next } = healthyTrials(n);
  const points = Array.from({ length: TRIALS_DRAWN }, (_, at): Point => [
    sd[at],
    next[at] - mean[at],
  ]);
  const reaches = TESTS.map(({ distribution }) => halfWidth({ n, confidence, distribution }));
  const passing = (count: number): Point[] =>
    points.filter(([x, y]) => reaches.filter((reach) => Math.abs(y) > reach * x).length === count);
  const limits = TESTS.map(({ name, ink }, at): Layer => {
    const edge = reaches[at] * WIDEST_SD;
    return {
      shape: "line",
      points: [
        [WIDEST_SD, edge],
        [0, 0],
        [WIDEST_SD, -edge],
      ],
      ink,
      label: name,
    };
  });
  return {
    title: `The first ${TRIALS_DRAWN} CPUs, and the edges of each region`,
    x: { title: "Estimated σ (the true one is 1)", domain: [0, WIDEST_SD] },
    y: { title: "New value − estimated μ", domain: [-5, 5] },
    layers: [
      ...limits,
      { shape: "dots", points: passing(0), size: 9, ink: "hatch", label: "no alarm" },
      { shape: "dots", points: passing(1), ink: "warning", label: "false alarm under normal only" },
      { shape: "dots", points: passing(2), ink: "anomalous", label: "under both" },
    ],
  };
}

function sharePlot(n: number, confidence: number): Plot {
  const steps = LARGEST_REFERENCE - SMALLEST_REFERENCE;
  const curves = TESTS.map(({ distribution }) =>
    curve(
      SMALLEST_REFERENCE,
      LARGEST_REFERENCE,
      (size) => alarmShare({ n: size, confidence, distribution }),
      steps,
    ),
  );
  const highest = Math.max(...curves.flat().map(([, share]) => share));
  return {
    title: "False alarms, by the size of the reference",
    x: { title: "Reference size n", domain: [0, LARGEST_REFERENCE] },
    y: { title: "Share of healthy CPUs", domain: [0, highest * 1.1], format: "%" },
    layers: [
      {
        shape: "line",
        points: [
          [n, 0],
          [n, 1],
        ],
        ink: "quiet",
      },
      ...TESTS.map(({ ink }, at): Layer => ({ shape: "line", points: curves[at], ink })),
      { shape: "rule", axis: "y", at: 1 - confidence, ink: "point", label: "promised" },
    ],
  };
}

function exercise(): Exercise {
  const given = { n: 4, confidence: 0.99 };
  const promised = 1 - given.confidence;
  const share = alarmShare({ ...given, distribution: "normal" });
  return {
    question: `A script estimates μ and σ from ${given.n} measurements, and tests the next one with the normal distribution at a confidence of ${formatPercent(given.confidence)}. What percentage of healthy CPUs does it flag? Answer to the nearest whole number.`,
    answer: share * 100,
    tolerance: 0.5,
    moral: `That is about ${formatNumber(share / promised, 2)} times what it promised. With F, the same CPUs give ${formatPercent(alarmShare(given))}.`,
    mistakes: [
      {
        answer: promised * 100,
        hint: "That is the promise, and only F keeps it. This script uses the normal distribution.",
      },
      { answer: share, hint: "That looks like a share. Give it as a percentage." },
      {
        answer: share * TRIALS,
        hint: "That is the count of false alarms. Give it as a percentage of the healthy CPUs.",
      },
      {
        answer: share * 50,
        hint: "That is one side only. A value that is too low raises an alarm too.",
      },
      {
        answer: 100 - share * 100,
        hint: "Those are the CPUs that it leaves alone. How many does it flag?",
      },
    ],
    hint: "Set the reference size and the confidence in the figure, and read the normal test's false alarms.",
  };
}
