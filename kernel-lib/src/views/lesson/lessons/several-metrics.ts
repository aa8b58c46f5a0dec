import { formatNumber } from "../../../core/format";
import { Covariance } from "../../../core/stats/covariance";
import { Fisher } from "../../../core/stats/fisher";
import { momentsOf } from "../../../core/stats/moments";
import { detect } from "../../../fleet/detect/detect";
import type { ResultRow } from "../../../fleet/detect/rows";
import { DEFAULTS } from "../../../fleet/detect/settings";
import { degrees } from "../controls";
import type { Exercise } from "../exercise";
import type { Fact, Lesson, Scene, Values } from "../lesson";
import type { Layer, Point } from "../plot";
import { dailyHistory, normalNoise } from "../simulated-history";

type Name = "power" | "temperature" | "correlation";

const BOTH = ["power", "temperature"];
const POWER = { min: 65, max: 135, step: 0.5 };
const TEMPERATURE = { min: 45, max: 75, step: 0.1 };
const watts = (value: number): string => `${formatNumber(value)} W`;

export const severalMetrics: Lesson<Name> = {
  question: "Can two normal values make an abnormal pair?",
  synthetic: true,
  controls: {
    power: { label: "New power", ...POWER, initial: 92, format: watts },
    temperature: { label: "New temperature", ...TEMPERATURE, initial: 65, format: degrees },
    correlation: { label: "Correlation", min: -0.95, max: 0.95, step: 0.05, initial: 0.9 },
  },
  scene,
  exercise,
};

function scene({ power, temperature, correlation }: Values<Name>): Scene<Name> {
  const pair = new MetricPair(correlation);
  const point: Point = [power, temperature];
  const [across, up, joint] = [...BOTH, BOTH].map((metric) => pair.judge(point, metric));
  const ink = joint.verdict === "anomalous" ? "anomalous" : "accent";
  return {
    plots: [
      {
        x: { title: "Power (W)", domain: [POWER.min, POWER.max] },
        y: { title: "Temperature (°C)", domain: [TEMPERATURE.min, TEMPERATURE.max] },
        height: 340,
        layers: [
          ...ownRegions(across, up),
          { shape: "line", points: pair.ellipse(), ink: "anomalous", label: "joint region" },
          { shape: "dots", points: pair.reference, ink: "point", size: 16, label: "reference" },
          { shape: "dots", points: [point], ink, size: 50 },
          { shape: "text", at: point, text: "new", ink },
        ],
      },
    ],
    handles: [{ label: "New measurement", at: point, x: "power", y: "temperature" }],
    readout: [fact("Power alone", across), fact("Temperature alone", up), fact("Together", joint)],
  };
}

function ownRegions(power: ResultRow, temperature: ResultRow): Layer[] {
  const [[left, right], [bottom, top]] = [power, temperature].map(endsOf);
  const level = (y: number): Point[] => [left, right].map((x) => [x, y]);
  const rule = { shape: "rule", ink: "hatch", label: "ends of each metric's own region" } as const;
  return [
    {
      shape: "area",
      points: level(top),
      floor: level(bottom),
      ink: "region",
      label: "normal on each axis",
    },
    ...[left, right].map((at): Layer => ({ ...rule, axis: "x", at })),
    ...[bottom, top].map((at): Layer => ({ ...rule, axis: "y", at })),
  ];
}

function endsOf({ lower, upper }: ResultRow): number[] {
  return [lower ?? NaN, upper ?? NaN];
}

function fact(label: string, { verdict, score }: ResultRow): Fact {
  const ink = verdict === "normal" || verdict === "unscored" ? undefined : verdict;
  return { label, value: `${verdict}, score ${formatNumber(score ?? NaN, 3)}`, ink };
}

/** The temperatures at which the ellipse crosses a power, the lower first. */
function crossings(ellipse: readonly Point[], power: number): number[] {
  return ellipse
    .slice(1)
    .flatMap(([x, y], index) => {
      const [fromX, fromY] = ellipse[index];
      const share = (power - fromX) / (x - fromX);
      return share >= 0 && share < 1 ? [fromY + share * (y - fromY)] : [];
    })
    .sort((a, b) => a - b);
}

function exercise(): Exercise {
  const given = { power: 88, correlation: 0.8 };
  const pair = new MetricPair(given.correlation);
  const [lower, upper] = crossings(pair.ellipse(), given.power);
  const [, alone] = endsOf(pair.judge([given.power, upper], "temperature"));
  const unchanged = new MetricPair(severalMetrics.controls.correlation.initial);
  return {
    question: `Set the correlation to ${given.correlation}. The CPU draws only ${watts(given.power)}, and its fan is failing. Above what temperature does the joint test raise an alarm? Answer in °C, to one decimal.`,
    answer: upper,
    tolerance: 0.05,
    moral: `The joint test speaks at ${degrees(upper)}. Temperature alone would stay silent up to ${degrees(alone)}.`,
    mistakes: [
      {
        answer: alone,
        hint: "That is where temperature alone raises an alarm. Watch the verdict for the two together.",
      },
      {
        answer: lower,
        hint: "That is the ellipse's lower edge. A failing fan leaves by the upper one.",
      },
      {
        answer: crossings(unchanged.ellipse(), given.power)[1],
        hint: "That is for the figure's first correlation. Set the one in the question.",
      },
    ],
    hint: "Set the correlation and the power. Start inside the ellipse, and raise the temperature until the verdict for the two together changes.",
  };
}

const COUNT = 100;
const USUAL = { power: 100, temperature: 60 };
const SD = { power: 5, temperature: 2.5 };
const SEED = 5;
const ELLIPSE_STEPS = 120;

/** A simulated CPU's earlier power and temperature, against which a new point is tested. */
export class MetricPair {
  readonly reference: readonly Point[];

  constructor(private readonly correlation: number) {
    const noise = normalNoise(SEED, 2 * COUNT);
    this.reference = noise.slice(COUNT).map((second, index) => {
      const [x, y] = this.offset(noise[index], second);
      return [USUAL.power + x, USUAL.temperature + y];
    });
  }

  judge(point: Point, metric: string | readonly string[]): ResultRow {
    const points = [...this.reference, point];
    const columns = { power: points.map(([x]) => x), temperature: points.map(([, y]) => y) };
    return detect(dailyHistory(columns, points.length), { metric }).rows({ latest: true })[0];
  }

  /** The edge of the joint prediction region: where the statistic equals its quantile. */
  ellipse(): Point[] {
    const covariance = new Covariance(2);
    for (const point of this.reference) covariance.add(point);
    const [x, y] = [0, 1].map((axis) => momentsOf(this.reference.map((one) => one[axis])).mean);
    const quantile = new Fisher(2, COUNT - 2).upperQuantile(1 - DEFAULTS.confidence);
    const limit = (quantile * 2 * (COUNT + 1) * (COUNT - 1)) / (COUNT * (COUNT - 2));
    return Array.from({ length: ELLIPSE_STEPS + 1 }, (_, step) => {
      const angle = (2 * Math.PI * step) / ELLIPSE_STEPS;
      const [right, up] = this.offset(Math.cos(angle), Math.sin(angle));
      const reach = Math.sqrt(limit / covariance.squaredDistance([x + right, y + up]));
      return [x + reach * right, y + reach * up];
    });
  }

  /** Turns two unrelated standard values into correlated watts and degrees. */
  private offset(first: number, second: number): Point {
    const mixed = this.correlation * first + Math.sqrt(1 - this.correlation ** 2) * second;
    return [SD.power * first, SD.temperature * mixed];
  }
}
