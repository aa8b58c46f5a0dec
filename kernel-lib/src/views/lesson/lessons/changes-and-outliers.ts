import { formatNumber } from "../../../core/format";
import { detect } from "../../../fleet/detect/detect";
import type { ResultRow } from "../../../fleet/detect/rows";
import { degrees } from "../controls";
import type { Exercise } from "../exercise";
import type { Control, Lesson, Scene, Values } from "../lesson";
import { dailyHistory, normalNoise } from "../simulated-history";
import { seriesLayers } from "./series-layers";

type Name = "change" | "changeLogged" | "outlier" | "outlierLogged" | "fault";

const DAYS = 100;
const DAY_OF = { change: 30, outlier: 60, fault: 90 };
const USUAL = 60;
const SEED = 4;

const size = (label: string, initial: number, min: number, max: number): Control => ({
  label,
  min,
  max,
  step: 0.1,
  initial,
  format: degrees,
});
const yesOrNo = (label: string): Control => ({
  label,
  min: 0,
  max: 1,
  step: 1,
  initial: 0,
  format: (value) => (value ? "yes" : "no"),
});

export const changesAndOutliers: Lesson<Name> = {
  question: "Does the test still see a fault after an event that nobody logged?",
  synthetic: true,
  controls: {
    change: size("Change", 7, -10, 10),
    changeLogged: yesOrNo("Change logged"),
    outlier: size("Outlier", 18, 0, 20),
    outlierLogged: yesOrNo("Outlier logged"),
    fault: size("Fault", 7, 0, 20),
  },
  scene,
  exercise,
};

/** The three events have no noise of their own, so that each grip sits on its measurement. */
function judge(values: Values<Name>): ResultRow[] {
  const events = new Map([
    [DAY_OF.change, 0],
    [DAY_OF.outlier, values.outlier],
    [DAY_OF.fault, values.fault],
  ]);
  const temperature = normalNoise(SEED, DAYS).map((noise, index) => {
    const day = index + 1;
    return USUAL + (day < DAY_OF.change ? 0 : values.change) + (events.get(day) ?? noise);
  });
  const history = dailyHistory({ temperature }, DAYS, {
    changes: values.changeLogged ? [DAY_OF.change] : [],
    outliers: values.outlierLogged ? [DAY_OF.outlier] : [],
  });
  return detect(history, { metric: "temperature" }).rows();
}

function atFault(rows: readonly ResultRow[]): Record<"n" | "sd" | "lower" | "upper", number> {
  const { n, sd, lower, upper } = rows[DAY_OF.fault - 1];
  return { n: n ?? NaN, sd: sd ?? NaN, lower: lower ?? NaN, upper: upper ?? NaN };
}

function scene(values: Values<Name>): Scene<Name> {
  const rows = judge(values);
  const { n, sd, lower, upper } = atFault(rows);
  const { verdict, score } = rows[DAY_OF.fault - 1];
  const isSeen = verdict === "high";
  const events = (["change", "outlier", "fault"] as const).map((name) => ({
    name,
    at: [DAY_OF[name], rows[DAY_OF[name] - 1].measured.temperature] as const,
    from: name === "change" ? USUAL : USUAL + values.change,
  }));
  return {
    plots: [
      {
        x: { title: "Day", domain: [0, DAYS + 1] },
        y: { title: "Temperature (°C)", domain: [40, 95] },
        height: 280,
        layers: [
          ...seriesLayers(rows, "temperature"),
          ...events.map(
            ({ name, at }) => ({ shape: "text", at, text: name, ink: "point" }) as const,
          ),
        ],
      },
    ],
    handles: events.map(({ name, at, from }) => ({
      label: `Size of the ${name}`,
      at,
      y: name,
      valuesAt: ([x, y]) => [x, y - from],
    })),
    readout: [
      {
        label: "The fault is",
        value: isSeen ? "seen" : "missed",
        ink: isSeen ? "high" : undefined,
      },
      { label: "Its score", value: formatNumber(score ?? NaN, 3) },
      { label: "Its reference", value: `${n} measurements` },
      { label: "Their deviation σ", value: `${formatNumber(sd, 2)} °C` },
      { label: "Its prediction region", value: `${degrees(lower)} to ${degrees(upper)}` },
    ],
  };
}

function exercise(): Exercise {
  const given = { change: 5, outlier: 20, fault: 0 };
  const upper = (changeLogged: number, outlierLogged: number): number =>
    atFault(judge({ ...given, changeLogged, outlierLogged })).upper;
  const cost = upper(1, 0) - upper(1, 1);
  return {
    question: `Take a change of ${degrees(given.change)} and an outlier of ${degrees(given.outlier)}. You log the change, but forget the outlier. How much hotter must the fault be before it is seen than if you had logged both? Answer in °C, to one decimal.`,
    answer: cost,
    tolerance: 0.05,
    moral: `One forgotten measurement hides ${degrees(cost)} more of a fault, ${DAY_OF.fault - DAY_OF.outlier} days later. When you can explain an alarm, log it.`,
    mistakes: [
      { answer: -cost, hint: "The size is right. Which of the two regions reaches higher?" },
      ...[upper(1, 0), upper(1, 1)].map((answer) => ({
        answer,
        hint: "That is where one region ends. Find the other too, and subtract.",
      })),
      ...[upper(0, 0) - upper(1, 1), upper(0, 0) - upper(0, 1)].map((answer) => ({
        answer,
        hint: "Keep the change logged in both cases. Only the outlier is forgotten.",
      })),
    ],
    hint: "Set both sizes, and log the change. Read where the fault's region ends, with the outlier logged and without.",
  };
}
