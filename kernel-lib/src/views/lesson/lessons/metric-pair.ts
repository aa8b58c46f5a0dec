import { detect } from "../../../detect/detect";
import type { ResultRow } from "../../../detect/rows";
import { DEFAULTS } from "../../../detect/settings";
import { Covariance } from "../../../stats/covariance";
import { Fisher } from "../../../stats/fisher";
import { momentsOf } from "../../../stats/moments";
import type { Point } from "../plot";
import { dailyHistory, normalNoise } from "../simulated-history";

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
