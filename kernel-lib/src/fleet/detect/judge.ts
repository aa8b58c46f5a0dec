import { Covariance } from "../../core/stats/covariance";
import { Fisher } from "../../core/stats/fisher";
import { Moments } from "../../core/stats/moments";
import { isScored, Outcome, type ScoreColumns } from "./scores";
import type { Settings } from "./settings";
import type { Witness } from "./workings";
import { flooredSd, signedScore, yardsticks, type Yardstick } from "./yardstick";

/** Holds a growing reference, and judges rows against it. */
export interface Judge {
  forget(): void;
  learn(row: number): void;
  /** Judges the window that ends with `rows[last]`, and writes that row of the scores. */
  judge(rows: readonly number[], last: number, witness?: Witness): void;
  /**
   * With a window of 1, judges rows that follow each other, each against all that is learned and
   * those before it. This is most of a large history, so it is worth a loop of its own.
   */
  judgeEach?(start: number, end: number): void;
  /** The score of a row that was judged; 0 for any other. */
  scoreAt(row: number): number;
}

export function createJudge(
  columns: readonly Float64Array[],
  settings: Settings,
  scores: ScoreColumns,
): Judge {
  return columns.length === 1
    ? new SingleJudge(columns[0], settings, scores)
    : new JointJudge(columns, settings, scores);
}

/** Sums offsets from the last value, so that equal values give exactly that value. */
function windowMean(
  column: Float64Array,
  rows: readonly number[],
  last: number,
  size: number,
): number {
  const value = column[rows[last]];
  let offsets = 0;
  for (let back = 1; back < size; back++) offsets += column[rows[last - back]] - value;
  return value + offsets / size;
}

/** The prediction interval of one metric, from the reference's mean and standard deviation. */
class SingleJudge implements Judge {
  private readonly reference = new Moments();
  private readonly bySize: Yardstick[] = [];
  private readonly yardstickFor: (n: number) => Yardstick;

  constructor(
    private readonly column: Float64Array,
    private readonly settings: Settings,
    private readonly scores: ScoreColumns,
  ) {
    this.yardstickFor = yardsticks(settings);
  }

  forget(): void {
    this.reference.clear();
  }

  learn(row: number): void {
    this.reference.add(this.column[row]);
  }

  judge(rows: readonly number[], last: number, witness?: Witness): void {
    const { scores, settings } = this;
    const { count, mean, sd } = this.reference;
    const yardstick = this.yardstickFor(count);
    const value = windowMean(this.column, rows, last, settings.window);
    const sigma = flooredSd(sd, mean, value, settings.sdFloor);
    const spread = sigma * yardstick.spread;
    const margin = spread * yardstick.reach;
    const row = rows[last];
    if (settings.window > 1) scores.value[row] = value;
    scores.mean[row] = mean;
    scores.sd[row] = sd;
    scores.margin[row] = margin;
    scores.outcome[row] = sideOf(value - mean, margin);
    if (witness) witness.workings = { kind: "single", sigma, spread, reach: yardstick.reach };
  }

  judgeEach(start: number, end: number): void {
    const { column, reference } = this;
    const bySize = this.yardsticksUpTo(reference.count + end - start);
    const { sdFloor } = this.settings;
    const { n, mean: means, sd: sds, margin: margins, outcome } = this.scores;
    for (let row = start; row < end; row++) {
      const { count, mean, sd } = reference;
      const { spread, reach } = bySize[count];
      const margin = flooredSd(sd, mean, column[row], sdFloor) * spread * reach;
      n[row] = count;
      means[row] = mean;
      sds[row] = sd;
      margins[row] = margin;
      outcome[row] = sideOf(column[row] - mean, margin);
      reference.add(column[row]);
    }
  }

  /** Made beforehand, since V8 would otherwise compile their search into the loop, which takes long. */
  private yardsticksUpTo(size: number): readonly Yardstick[] {
    const { bySize } = this;
    // A reference of one value has no deviation, and is never judged against.
    while (bySize.length < size) bySize.push(this.yardstickFor(Math.max(bySize.length, 2)));
    return bySize;
  }

  scoreAt(row: number): number {
    const { outcome, n, value, mean, sd } = this.scores;
    if (!isScored(outcome[row])) return 0;
    const yardstick = this.yardstickFor(n[row]);
    const sigma = flooredSd(sd[row], mean[row], value[row], this.settings.sdFloor);
    return signedScore(yardstick, value[row] - mean[row], sigma * yardstick.spread);
  }
}

export function sideOf(deviation: number, margin: number): number {
  if (deviation > margin) return Outcome.high;
  return deviation < -margin ? Outcome.low : Outcome.normal;
}

/** Keeps the statistic, and so the score, finite however far out a point is. */
const LARGEST_STATISTIC = 1e300;

/** Hotelling's T² test of several metrics at once, scaled to follow the F distribution. */
class JointJudge implements Judge {
  private readonly reference: Covariance;
  private readonly point: Float64Array;
  private readonly score: Float64Array;
  private readonly fisherBySize: (Fisher | undefined)[] = [];

  constructor(
    private readonly columns: readonly Float64Array[],
    private readonly settings: Settings,
    private readonly scores: ScoreColumns,
  ) {
    this.reference = new Covariance(columns.length);
    this.point = new Float64Array(columns.length);
    this.score = new Float64Array(columns[0].length);
  }

  forget(): void {
    this.reference.clear();
  }

  learn(row: number): void {
    const { columns, point } = this;
    for (let i = 0; i < columns.length; i++) point[i] = columns[i][row];
    this.reference.add(point);
  }

  judge(rows: readonly number[], last: number, witness?: Witness): void {
    const { columns, point, scores } = this;
    const { window: r, confidence } = this.settings;
    const n = this.reference.count;
    const p = columns.length;
    const row = rows[last];
    for (let i = 0; i < p; i++) point[i] = windowMean(columns[i], rows, last, r);
    const distance = this.reference.squaredDistance(point);
    if (Number.isNaN(distance)) {
      scores.outcome[row] = Outcome.singular;
      return;
    }
    const statistic = ((n * r * (n - p)) / ((n + r) * (n - 1) * p)) * distance;
    const fisher = (this.fisherBySize[n] ??= new Fisher(p, n - p));
    const logLikelihood = fisher.logTail(Math.min(statistic, LARGEST_STATISTIC));
    this.score[row] = Math.abs(logLikelihood);
    scores.outcome[row] =
      logLikelihood < Math.log1p(-confidence) ? Outcome.anomalous : Outcome.normal;
    if (!witness) return;
    witness.workings = {
      kind: "joint",
      metrics: Array.from(point, (value, i) => ({ value, ...this.reference.marginal(i) })),
      squaredDistance: distance,
      statistic,
      quantile: fisher.upperQuantile(1 - confidence),
    };
  }

  scoreAt(row: number): number {
    return this.score[row];
  }
}
