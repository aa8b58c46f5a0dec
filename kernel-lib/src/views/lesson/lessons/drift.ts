import { formatNumber } from "../../../core/format";
import { autocorrelation } from "../../../core/stats/autocorrelation";
import { detect, type Result } from "../../../fleet/detect/detect";
import { degrees } from "../controls";
import type { Exercise } from "../exercise";
import type { Lesson, Scene, Values } from "../lesson";
import type { Plot, Point } from "../plot";
import { dailyHistory, normalNoise } from "../simulated-history";
import { seriesLayers } from "./series-layers";

type Name = "rise" | "sd";

const DAYS = 150;
const USUAL = 55;
const LAGS = 20;
const SEED = 63;

export const drift: Lesson<Name> = {
  question: "What if the CPU warms a little every day?",
  synthetic: true,
  controls: {
    rise: { label: "Total rise", min: 0, max: 20, step: 0.5, initial: 10, format: degrees },
    sd: { label: "Noise", min: 0, max: 2, step: 0.1, initial: 1, format: degrees },
  },
  scene,
  exercise,
};

function judge({ rise, sd }: Values<Name>): Result {
  const temperature = normalNoise(SEED, DAYS).map(
    (noise, index) => USUAL + (rise * index) / (DAYS - 1) + sd * noise,
  );
  return detect(dailyHistory({ temperature }, DAYS), { metric: "temperature" });
}

function lastDay(result: Result): Record<"value" | "mean" | "sd", number> {
  const [{ value, mean, sd }] = result.rows({ latest: true });
  return { value: value ?? NaN, mean: mean ?? NaN, sd: sd ?? NaN };
}

function scene(values: Values<Name>): Scene<Name> {
  const result = judge(values);
  const { value, mean, sd } = lastDay(result);
  const { abnormal } = result.summary();
  const precisely = (temperature: number): string => `${temperature.toFixed(2)} °C`;
  return {
    plots: [
      {
        title: "The region follows the drift",
        x: { title: "Day", domain: [0, DAYS + 5] },
        y: { title: "Temperature (°C)", domain: [40, 90] },
        layers: seriesLayers(result.rows(), "temperature"),
      },
      correlationPlot(result.history.metrics[0].values),
    ],
    handles: [
      {
        label: "Total rise",
        at: [DAYS, USUAL + values.rise],
        y: "rise",
        valuesAt: ([x, y]) => [x, y - USUAL],
      },
    ],
    readout: [
      { label: "Alarms", value: `${abnormal}`, ink: abnormal > 0 ? "high" : undefined },
      { label: "Last measurement", value: precisely(value) },
      { label: "Its reference's mean μ", value: precisely(mean) },
      { label: "Its reference's deviation σ", value: precisely(sd) },
    ],
  };
}

function correlationPlot(temperatures: Float64Array): Plot {
  const points = autocorrelation(temperatures, LAGS).map((value, index): Point => [
    index + 1,
    value,
  ]);
  const chance = 2 / Math.sqrt(DAYS);
  return {
    title: "Autocorrelation",
    x: { title: "Days apart", domain: [0, LAGS + 1] },
    y: { title: "Correlation", domain: [-0.4, 1.05] },
    layers: [
      {
        shape: "rule",
        axis: "y",
        at: chance,
        ink: "accent",
        label: "what chance usually stays within",
      },
      { shape: "rule", axis: "y", at: -chance, ink: "accent" },
      { shape: "line", points, ink: "point" },
    ],
  };
}

function exercise(): Exercise {
  const given = { rise: 15, sd: 0 };
  const { value, mean, sd } = lastDay(judge(given));
  const distance = (value - mean) / sd;
  return {
    question: `Take away the noise, and let the CPU warm by ${degrees(given.rise)}. How many of its reference's standard deviations is the last measurement above the reference's mean? Answer to two decimals.`,
    answer: distance,
    tolerance: 0.005,
    moral: `Only ${formatNumber(distance, 3)} deviations, far inside the region. Try a smaller rise: the answer is the same, because σ grows in step with the drift.`,
    mistakes: [
      { answer: value - mean, hint: "That is the distance in degrees. Divide it by σ." },
      {
        answer: sd,
        hint: "That is σ itself. How many times does it fit between μ and the last measurement?",
      },
      {
        answer: given.rise / sd,
        hint: "You measured from the first day. The test measures from the reference's mean, which has risen too.",
      },
    ],
    hint: "Set both sliders, then work out (last measurement − μ) / σ from the numbers under the figure.",
  };
}
