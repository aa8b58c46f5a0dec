import { formatNumber, formatPercent } from "../../../core/format";
import { normalLogDensity } from "../../../core/stats/normal";
import { predictionRegion, type Region } from "../../../fleet/detect/prediction-region";
import { confidenceControl, confidenceOf, degrees } from "../controls";
import type { Exercise } from "../exercise";
import type { Lesson, Scene, Values } from "../lesson";
import { curve, type Plot } from "../plot";

type Name = "value" | "mean" | "sd" | "nines";

const COLDEST = 40;
const HOTTEST = 90;
const TOP_SCORE = 16;
const TEMPERATURE = { title: "Temperature (°C)", domain: [COLDEST, HOTTEST] } as const;

export const tooHot: Lesson<Name> = {
  question: "Is this CPU too hot?",
  synthetic: false,
  controls: {
    value: {
      label: "New value",
      min: COLDEST,
      max: HOTTEST,
      step: 0.1,
      initial: 70,
      format: degrees,
    },
    mean: { label: "Mean μ", min: 55, max: 75, step: 0.1, initial: 64.7, format: degrees },
    sd: { label: "Deviation σ", min: 1, max: 6, step: 0.1, initial: 3.2, format: degrees },
    nines: confidenceControl(4),
  },
  scene,
  exercise,
};

function judge({ value, mean, sd, nines }: Values<Name>): Region {
  const confidence = confidenceOf(nines);
  return predictionRegion({ value, mean, sd, confidence, distribution: "normal" });
}

/** The bell, with its top at 1 whatever the deviation, so that the tail stays in view. */
function bellOf({ mean, sd }: Values<Name>): (value: number) => number {
  return (value) => Math.exp(normalLogDensity((value - mean) / sd) - normalLogDensity(0));
}

function scene(values: Values<Name>): Scene<Name> {
  const { value, mean, sd } = values;
  const region = judge(values);
  const { lower, upper, score, verdict } = region;
  const bell = bellOf(values);
  const ink = verdict === "high" || verdict === "low" ? verdict : undefined;
  return {
    plots: [bellPlot(values, region), scorePlot(values, region)],
    handles: [
      { label: "Mean", at: [mean, 1], x: "mean" },
      {
        label: "Deviation",
        at: [mean + sd, bell(mean + sd)],
        x: "sd",
        valuesAt: ([x, y]) => [x - mean, y],
      },
      { label: "New value", at: [value, 1.2], x: "value" },
      { label: "New value, on its score", plot: 1, at: [value, score], x: "value" },
    ],
    readout: [
      { label: "Distance from μ", value: `${formatNumber((value - mean) / sd, 3)} σ` },
      {
        label: "Likelihood L",
        value: formatNumber(region.likelihood, 2),
      },
      { label: "Score", value: `${score > 0 ? "+" : ""}${formatNumber(score, 3)}` },
      { label: "Half-width α", value: `${formatNumber(region.alpha, 3)} σ` },
      { label: "Prediction region", value: `${degrees(lower)} to ${degrees(upper)}` },
      { label: "Verdict", value: verdict, ink },
    ],
  };
}

function bellPlot(values: Values<Name>, { lower, upper }: Region): Plot {
  const { value, mean, sd } = values;
  const bell = bellOf(values);
  const [ink, end] = value < mean ? (["low", COLDEST] as const) : (["high", HOTTEST] as const);
  return {
    title: "What this CPU usually does",
    x: TEMPERATURE,
    y: { title: "How common", domain: [0, 1.4], ticks: [] },
    layers: [
      {
        shape: "band",
        axis: "x",
        from: lower,
        to: upper,
        ink: "region",
        label: "prediction region",
      },
      {
        shape: "area",
        points: curve(value, end, bell),
        ink,
        label: "tail beyond the new value: its share is L",
      },
      { shape: "line", points: curve(COLDEST, HOTTEST, bell, 250), ink: "point" },
      {
        shape: "line",
        points: [
          [value, 0],
          [value, 1.2],
        ],
        ink,
      },
      { shape: "text", at: [value, 1.2], text: "new", ink },
      { shape: "text", at: [mean, 1], text: "μ", ink: "point" },
      { shape: "line", points: curve(mean, mean + sd, () => bell(mean + sd), 1), ink: "point" },
      { shape: "text", at: [mean + sd / 2, bell(mean + sd) - 0.16], text: "σ", ink: "point" },
    ],
  };
}

function scorePlot(values: Values<Name>, { lower, upper }: Region): Plot {
  const scoreAt = (value: number): number => judge({ ...values, value }).score;
  // The score jumps at the mean, where L is a half on either side.
  const sides = [
    curve(COLDEST, values.mean - 1e-6, scoreAt, 50),
    curve(values.mean + 1e-6, HOTTEST, scoreAt, 50),
  ];
  return {
    title: "The score of each value",
    x: TEMPERATURE,
    y: { title: "Score", domain: [-TOP_SCORE, TOP_SCORE] },
    layers: [
      { shape: "band", axis: "x", from: lower, to: upper, ink: "region" },
      { shape: "rule", axis: "y", at: 0, ink: "hatch" },
      { shape: "line", points: sides[0], ink: "low" },
      { shape: "line", points: sides[1], ink: "high" },
    ],
  };
}

function exercise(): Exercise {
  const given = { mean: 58, sd: 2.5, nines: 3, value: 0 };
  const { lower, upper, alpha } = judge(given);
  const confidence = confidenceOf(given.nines);
  const oneSided = judge({ ...given, nines: given.nines - Math.log10(2) });
  return {
    question: `Another CPU runs at a mean of ${degrees(given.mean)}, with a standard deviation of ${degrees(given.sd)}. At a confidence of ${formatPercent(confidence, 6)}, above what temperature is it too hot? Answer in °C, to one decimal.`,
    answer: upper,
    tolerance: 0.05,
    moral: `The region ends ${formatNumber(alpha, 3)} deviations above the mean, at ${degrees(upper)}. Too hot depends on the CPU: there is no one threshold for a fleet.`,
    mistakes: [
      {
        answer: lower,
        hint: "That is where it becomes too cold. Take the other end of the region.",
      },
      { answer: upper - given.mean, hint: "That is the distance from the mean. Add the mean." },
      { answer: alpha, hint: "That is α, which counts deviations. The region ends at μ + α·σ." },
      { answer: given.mean + alpha, hint: "α counts deviations, not degrees. Multiply it by σ." },
      {
        answer: judge({ ...given, nines: 4 }).upper,
        hint: "That is for the default confidence. Set the one in the question.",
      },
      {
        answer: oneSided.upper,
        hint: "You put all the false alarms on the hot side. Half of them are on the cold side.",
      },
      {
        answer: given.mean + 3 * given.sd,
        hint: "Three deviations is a rule of thumb. Here the confidence decides how many.",
      },
    ],
    hint: "Set μ, σ and the confidence in the figure, then read where the prediction region ends.",
  };
}
