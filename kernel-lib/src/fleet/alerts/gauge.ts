import { isPositive, type Better, type LeastChange } from "../account/metric-traits";
import { resolutionOf } from "../account/resolution";
import type { Side } from "../account/yardstick";
import type { Metric } from "../history/history";
import type { Severity } from "./alert";

/** A metric, with what the options and its name say of it. */
export interface Watched {
  readonly metric: Metric;
  readonly better: Better | undefined;
  readonly least: LeastChange;
  /** The metric whose level a percentage is of, if not this one: a spread is judged by its mean. */
  readonly base: Metric | undefined;
}

/** This many values show a metric's resolution. */
const VALUES_SAMPLED = 512;

/**
 * The scale on which a metric is judged. Where changes count in percent it is logarithmic, so that
 * fast and slow hardware share one yardstick, and a change of unit is a step like any other.
 */
export class Gauge {
  readonly isPositive: boolean;
  private readonly isLogarithmic: boolean;
  private readonly sample: number[] = [];
  private step = 0;

  constructor(
    readonly watched: Watched,
    firstValues: readonly number[],
  ) {
    const { metric, better, least, base } = watched;
    this.isPositive = isPositive({ ...metric, better }, firstValues);
    this.isLogarithmic = this.isPositive && "percent" in least && !base;
  }

  toScale(value: number): number {
    return this.isLogarithmic ? Math.log(value) : value;
  }

  toUnit(position: number): number {
    return this.isLogarithmic ? Math.exp(position) : position;
  }

  learnResolution(values: readonly number[]): void {
    if (this.sample.length >= VALUES_SAMPLED) return;
    this.sample.push(...values.slice(0, VALUES_SAMPLED));
    this.step = resolutionOf(this.sample);
  }

  /** One step of the readings, near a position on the scale. */
  resolutionAt(position: number): number {
    return this.isLogarithmic ? Math.log1p(this.step / Math.exp(position)) : this.step;
  }

  /** The least change that matters, from a position on the scale that was measured in this row. */
  leastAt(position: number, row: number): number {
    const { least, base } = this.watched;
    if ("amount" in least) return least.amount;
    if (this.isLogarithmic) return Math.log1p(least.percent / 100);
    return (Math.abs(base?.values[row] || position) * least.percent) / 100;
  }

  severityOf(side: Side): Severity {
    return this.watched.better === (side === 1 ? "higher" : "lower") ? "notice" : "fault";
  }
}
