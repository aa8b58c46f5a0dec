import { formatCount, formatNumber, formatPercent } from "../../../core/format";
import { momentsOf } from "../../../core/stats/moments";
import { normalUpperQuantile } from "../../../core/stats/normal";
import { normalQuantilePlot } from "../../../core/stats/quantile-plot";
import { detect } from "../../../fleet/detect/detect";
import { confidenceControl, confidenceOf } from "../controls";
import type { Exercise } from "../exercise";
import type { Lesson, Scene, Values } from "../lesson";
import { curve, type Plot, type Point } from "../plot";
import { dailyHistory, dayOf, normalNoise } from "../simulated-history";

type Name = "share" | "factor" | "nines";

const CPUS = 150;
const DAYS = 200;
const PLOTTED = 1000;
const SEEDS = { noise: 61, disturbance: 62 };

export const heavyTails: Lesson<Name> = {
  question: "What if the noise is not a bell curve?",
  synthetic: true,
  controls: {
    share: {
      label: "Disturbed runs",
      min: 0,
      max: 0.2,
      step: 0.01,
      initial: 0.05,
      format: formatPercent,
    },
    factor: {
      label: "Their noise",
      min: 1,
      max: 6,
      step: 0.5,
      initial: 4,
      format: (factor) => `× ${factor}`,
    },
    nines: confidenceControl(3, 4),
  },
  scene,
  exercise,
};

interface Trial {
  readonly noise: readonly number[];
  readonly alarmDays: readonly number[];
  readonly tests: number;
  readonly expected: number;
}

/** Healthy CPUs, a share of whose runs are disturbed and so noisier. */
function simulate({ share, factor, nines }: Values<Name>): Trial {
  const disturbance = normalNoise(SEEDS.disturbance, CPUS * DAYS);
  const disturbedAbove = share > 0 ? normalUpperQuantile(share) : Infinity;
  const noise = normalNoise(SEEDS.noise, CPUS * DAYS).map((value, row) =>
    disturbance[row] > disturbedAbove ? value * factor : value,
  );
  const confidence = confidenceOf(nines);
  const result = detect(dailyHistory({ noise }, DAYS), { metric: "noise", confidence });
  const { scored, expectedShare } = result.summary();
  const alarmDays = result.rows({ abnormal: true }).map(dayOf);
  return { noise, alarmDays, tests: scored, expected: scored * expectedShare };
}

function scene(values: Values<Name>): Scene<Name> {
  const trial = simulate(values);
  return {
    plots: [quantilePlot(trial.noise.slice(0, PLOTTED)), alarmPlot(trial)],
    readout: [
      { label: "Tests", value: formatCount(trial.tests) },
      { label: "False alarms expected", value: formatNumber(trial.expected, 3) },
      { label: "False alarms seen", value: formatCount(trial.alarmDays.length), ink: "high" },
    ],
  };
}

function quantilePlot(sample: readonly number[]): Plot {
  const { mean, sd } = momentsOf(sample);
  const points = normalQuantilePlot(sample).map(({ expected, observed }): Point => [
    expected,
    (observed - mean) / sd,
  ]);
  return {
    title: `Q-Q plot of ${formatCount(sample.length)} measurements`,
    x: { title: "Where a bell curve would have it (σ)", domain: [-4, 4] },
    y: { title: "Where it is (σ)", domain: [-8, 8] },
    layers: [
      { shape: "line", points: curve(-4, 4, (x) => x, 1), ink: "accent", dashed: true },
      { shape: "dots", points, ink: "point", size: 14, label: "measurement" },
    ],
  };
}

function alarmPlot({ alarmDays, tests, expected }: Trial): Plot {
  const unscoredDays = DAYS - tests / CPUS;
  const seenBy = (day: number): number => alarmDays.filter((other) => other <= day).length;
  const promised: Point[] = [
    [unscoredDays, 0],
    [DAYS, expected],
  ];
  return {
    title: `False alarms on ${CPUS} healthy CPUs`,
    x: { title: "Day", domain: [0, DAYS] },
    y: { title: "Alarms so far", domain: [0, 1.1 * Math.max(alarmDays.length, expected, 10)] },
    layers: [
      {
        shape: "line",
        points: promised,
        ink: "accent",
        dashed: true,
        label: "expected of a bell curve",
      },
      { shape: "line", points: curve(0, DAYS, seenBy, DAYS), ink: "high", label: "alarms seen" },
    ],
  };
}

function exercise(): Exercise {
  const given = { share: 0.1, factor: 3, nines: 4 };
  const excess = ({ alarmDays, expected }: Trial): number => alarmDays.length / expected;
  const trial = simulate(given);
  const seen = trial.alarmDays.length;
  return {
    question: `Let ${formatPercent(given.share)} of the runs be disturbed, with ${given.factor} times the noise. At a confidence of ${formatPercent(confidenceOf(given.nines), 6)}, how many false alarms does the figure see for each one expected? Answer to the nearest whole number.`,
    answer: excess(trial),
    tolerance: 0.5,
    moral: `${formatCount(seen)} false alarms, where the confidence promised ${formatNumber(trial.expected, 3)}. The further out in the tail, the more the promise rests on the bell curve.`,
    mistakes: [
      { answer: seen, hint: "That is the number seen. Divide it by the number expected." },
      {
        answer: seen - trial.expected,
        hint: "That is the difference. The question asks for the ratio.",
      },
      {
        answer: 1 / excess(trial),
        hint: "That is what a bell curve would give, or the ratio upside down. Divide seen by expected.",
      },
      {
        answer: excess(simulate({ ...given, nines: heavyTails.controls.nines.initial })),
        hint: "That is for the figure's first confidence. Set the one in the question.",
      },
    ],
    hint: "Set all three sliders, then divide the false alarms seen by those expected.",
  };
}
