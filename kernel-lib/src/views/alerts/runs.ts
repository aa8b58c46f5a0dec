import { bisectLeft, bisectRight, greatest, groups, least, mean, range, sort } from "d3-array";
import { quantiles } from "../../core/stats/quantile";
import { DAY } from "../../core/time/zones";
import { isFailedRun, isStatedFailure } from "../../fleet/account/failed-runs";
import { isPositive } from "../../fleet/account/metric-traits";
import type { Alert, Coverage } from "../../fleet/alerts/alert";
import type { History, Metric, Outlier, Series } from "../../fleet/history/history";
import type { Period } from "../shared/fleet/state";
import type { Band } from "./stored";

const MOST_SAMPLED = 200;
const RUNS_SAMPLED = 30;
/** A plot is cut into at most so many stretches of time. */
const STRETCHES = 200;

type Point = readonly [time: number, value: number];

/** The runs of one metric in a period, thinned to what a plot can show. */
export class Runs {
  private readonly stretch: number;
  private readonly isPositive: boolean;

  constructor(
    private readonly history: History,
    private readonly metric: Metric,
    readonly period: Period,
    { interval }: Coverage,
    alike: readonly Series[],
    private readonly outlierAt: (series: Series, row: number) => Outlier | undefined,
  ) {
    this.stretch = Math.max((period[1] - period[0]) / STRETCHES, (interval ?? DAY) / 2, 1);
    const early = ({ start, end }: Series): number[] =>
      Array.from(metric.values.subarray(start, Math.min(end, start + RUNS_SAMPLED)));
    this.isPositive = isPositive(metric, sampleOf(alike).flatMap(early));
  }

  /** The lowest and the highest run of each stretch, so that no bad run is thinned away. */
  line(series: Series): Point[] {
    return this.byStretch(this.pointsOf(series)).flatMap((points) => {
      const ends = [least(points, ([, value]) => value), greatest(points, ([, value]) => value)];
      return points.filter((point) => ends.includes(point));
    });
  }

  /** Three quantiles in each stretch. Null if none of the series has a run. */
  band(series: readonly Series[], shares: readonly number[]): Band | null {
    const measuring = series.filter((one) => this.hasRun(one));
    if (measuring.length === 0) return null;
    const sample = sampleOf(measuring);
    const points = this.byStretch(sample.flatMap((one) => this.pointsOf(one))).map((runs) => {
      const values = runs.map(([, value]) => value);
      const [low, middle, high] = quantiles(values, shares).map((one) =>
        Number(one.toPrecision(7)),
      );
      return [Math.round(mean(runs, ([time]) => time) ?? 0), low, middle, high] as const;
    });
    return { nodes: measuring.length, sampled: sample.length, points };
  }

  /** One time for each stretch that has a failed run. */
  failures(series: readonly Series[], alert: Alert): number[] {
    const { time, metrics } = this.history;
    // Elsewhere, a row that lacks only this metric may be of another benchmark.
    const isBlank = (row: number): boolean =>
      isStatedFailure(this.history, this.metric, row) ||
      (alert.kind === "failed" && time[row] >= +alert.since) ||
      metrics.every(({ values }) => Number.isNaN(values[row]));
    const hasFailed = (row: number): boolean =>
      Number.isNaN(this.metric.values[row]) ? isBlank(row) : !this.isSound(row);
    const rows = series.flatMap((one) => this.rowsOf(one).filter(hasFailed));
    return this.byStretch(rows.map((row) => [time[row], 0])).map(([[first]]) => first);
  }

  private boundsOf({ start, end }: Series): [first: number, end: number] {
    const { time } = this.history;
    return [
      bisectLeft(time, this.period[0], start, end),
      bisectRight(time, this.period[1], start, end),
    ];
  }

  private rowsOf(series: Series): number[] {
    return range(...this.boundsOf(series));
  }

  private hasRun(series: Series): boolean {
    const [first, end] = this.boundsOf(series);
    return this.metric.values
      .subarray(first, end)
      .some((_, index) => this.isDrawn(series, first + index));
  }

  private isSound(row: number): boolean {
    const value = this.metric.values[row];
    return !Number.isNaN(value) && !isFailedRun(this.history, this.metric, row, this.isPositive);
  }

  /** The alerts ignore logged outliers, and one far off would flatten the plot. */
  private isDrawn(series: Series, row: number): boolean {
    return this.isSound(row) && !this.outlierAt(series, row);
  }

  private pointsOf(series: Series): Point[] {
    return this.rowsOf(series)
      .filter((row) => this.isDrawn(series, row))
      .map((row) => [this.history.time[row], this.metric.values[row]]);
  }

  private byStretch(points: readonly Point[]): Point[][] {
    const stretches = groups(points, ([time]) =>
      Math.round((time - this.period[0]) / this.stretch),
    );
    return sort(stretches, ([index]) => index).map(([, within]) => within);
  }
}

/** Evenly spaced, so that every rack has its share. */
function sampleOf(series: readonly Series[]): readonly Series[] {
  if (series.length <= MOST_SAMPLED) return series;
  return range(MOST_SAMPLED).map(
    (index) => series[Math.floor((index * series.length) / MOST_SAMPLED)],
  );
}
