import { countOf, formatNumber, formatPercent } from "../../../core/format";
import { confidenceControl, confidenceOf } from "../controls";
import type { Exercise } from "../exercise";
import type { Fact, Lesson, Scene, Values } from "../lesson";
import { curve, type Ink, type Layer, type Plot, type Point } from "../plot";
import { alarmShare } from "./healthy-trials";
import { AFTER, BEFORE, shiftedFleet, watchFleet, type Watch } from "./shifted-fleet";

type Name = "shift" | "window" | "nines";

const LARGEST_SHIFT = 8;
const LONGEST_WINDOW = 10;
const SHARE = { domain: [0, 1.05], format: "%" } as const;

const sigmas = (shift: number): string => `${formatNumber(shift)} σ`;

export const brutalOrLongTerm: Lesson<Name> = {
  question: "Brutal or long-term?",
  synthetic: true,
  controls: {
    shift: { label: "Shift", min: 0, max: LARGEST_SHIFT, step: 0.1, initial: 3, format: sigmas },
    window: { label: "Window r", min: 2, max: LONGEST_WINDOW, step: 1, initial: 5 },
    nines: confidenceControl(4),
  },
  scene,
  exercise,
};

/** One of the two tests that the lesson compares. */
interface Rival extends Watch {
  readonly name: string;
  readonly ink: Ink;
  readonly power: (shift: number) => number;
}

function scene({ shift, window, nines }: Values<Name>): Scene<Name> {
  const confidence = confidenceOf(nines);
  const history = shiftedFleet(shift);
  const rival = (window: number, ink: Ink): Rival => ({
    ...watchFleet(history, window, confidence),
    name: `Window of ${window}`,
    ink,
    power: (size) => alarmShare({ n: BEFORE, window, confidence }, size),
  });
  const rivals = [rival(1, "warning"), rival(window, "accent")];
  return {
    plots: [examplePlot(rivals, shift), powerPlot(rivals, shift), delayPlot(rivals)],
    handles: [
      { label: "Shift", at: [AFTER + 1, shift], y: "shift" },
      { label: "Shift, on its power", plot: 1, at: [shift, rivals[1].power(shift)], x: "shift" },
    ],
    readout: rivals.flatMap((one) => factsOf(one, shift)),
  };
}

function factsOf({ name, ink, power, caught }: Rival, shift: number): Fact[] {
  const delay = caught.findIndex((share) => share >= 0.5);
  return [
    { label: `${name}: power`, value: formatPercent(power(shift)), ink },
    {
      label: "Half the CPUs caught after",
      value: delay < 0 ? `over ${AFTER} measurements` : countOf(delay, "measurement"),
      ink,
    },
  ];
}

function examplePlot(rivals: readonly Rival[], shift: number): Plot {
  const [single, windowed] = rivals;
  const trace = ({ example }: Rival, field: "value" | "upper", verdict?: string): Point[] =>
    example.flatMap((row, job): Point[] => {
      const y = row[field];
      return y === null || (verdict && row.verdict !== verdict) ? [] : [[job - BEFORE + 1, y]];
    });
  const measured = single.example.map(({ measured }, job): Point => [
    job - BEFORE + 1,
    measured.level,
  ]);
  return {
    title: "One CPU: an alarm is a tested value above its own limit",
    height: 190,
    x: { title: "Measurements since the shift", domain: [-BEFORE, AFTER + 2] },
    y: { title: "From the old mean (σ)", domain: [-3, LARGEST_SHIFT + 3] },
    layers: [
      {
        shape: "line",
        points: [
          [-BEFORE, 0],
          [0.5, 0],
          [0.5, shift],
          [AFTER + 1, shift],
        ],
        ink: "hatch",
        label: "true level",
      },
      ...rivals.map((one): Layer => ({
        shape: "line",
        dashed: true,
        points: trace(one, "upper"),
        ink: one.ink,
      })),
      { shape: "line", points: trace(windowed, "value"), ink: windowed.ink },
      { shape: "line", dashed: true, points: [], ink: "point", label: "upper limit" },
      ...rivals.map((one): Layer => ({
        shape: "dots",
        points: trace(one, "value", "high"),
        size: 90,
        ink: "high",
        label: "alarm",
      })),
      { shape: "dots", points: measured, ink: single.ink, label: "measurement" },
    ],
  };
}

function powerPlot(rivals: readonly Rival[], shift: number): Plot {
  return {
    title: "Power: one test, once the window is all shifted",
    height: 170,
    x: { title: "Shift (σ)", domain: [0, LARGEST_SHIFT] },
    y: { title: "Chance of an alarm", ...SHARE },
    layers: [
      {
        shape: "line",
        points: [
          [shift, 0],
          [shift, 2],
        ],
        ink: "quiet",
      },
      ...rivals.map(({ power, ink, name }): Layer => ({
        shape: "line",
        points: curve(0, LARGEST_SHIFT, power, 40),
        ink,
        label: name.toLowerCase(),
      })),
    ],
  };
}

function delayPlot(rivals: readonly Rival[]): Plot {
  return {
    title: "Delay: how soon the first alarm comes",
    height: 170,
    x: { title: "Measurements since the shift", domain: [0, AFTER], format: "d" },
    y: { title: "CPUs caught so far", ...SHARE },
    layers: rivals.map(({ caught, ink }) => ({
      shape: "line",
      points: caught.map((share, count) => [count, share]),
      ink,
    })),
  };
}

function exercise(): Exercise {
  const given = { shift: 2.5, confidence: 0.999, power: 0.75 };
  const windows = Array.from({ length: LONGEST_WINDOW }, (_, index) => index + 1);
  const shortest = (confidence: number): number =>
    windows.find(
      (window) => alarmShare({ n: BEFORE, window, confidence }, given.shift) >= given.power,
    ) ?? NaN;
  const answer = shortest(given.confidence);
  const strict = shortest(confidenceOf(brutalOrLongTerm.controls.nines.initial));
  return {
    question: `Dust makes a CPU run ${sigmas(given.shift)} hotter. With a reference of ${BEFORE} measurements, as in the figure, and a confidence of ${formatPercent(given.confidence, 6)}, what is the shortest window whose power is at least ${formatPercent(given.power)}?`,
    answer,
    tolerance: 0,
    moral: `A single measurement has a power of only ${formatPercent(alarmShare({ n: BEFORE, confidence: given.confidence }, given.shift))} here. The price of the window is the wait while it fills.`,
    mistakes: [
      { answer: strict, hint: "That is for the default confidence. Set the one in the question." },
      ...windows
        .filter((window) => window !== answer)
        .map((window) => ({
          answer: window,
          hint:
            window < answer
              ? "That window misses this shift too often. Average more measurements."
              : "That has the power, but so has a shorter window, which fills sooner.",
        })),
    ],
    hint: "Set the shift and the confidence in the figure, then lengthen the window step by step and watch its power.",
  };
}
