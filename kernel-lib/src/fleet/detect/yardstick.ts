import { Fisher } from "../../core/stats/fisher";
import { normalLogTail, normalUpperQuantile } from "../../core/stats/normal";
import type { Settings } from "./settings";

/** What the test on one metric needs to know about a reference of a given size. */
export interface Yardstick {
  /** The spread of a tested value, in standard deviations of the reference. */
  readonly spread: number;
  /** The half-width of the region, in spreads. */
  readonly reach: number;
  /** ln L for a value that lies `distance` spreads from the mean. */
  logLikelihood(distance: number): number;
}

type YardstickSettings = Pick<Settings, "distribution" | "window" | "confidence">;

/** Yardsticks by reference size. Each is worked out once, as a quantile is dear. */
export function yardsticks(settings: YardstickSettings): (n: number) => Yardstick {
  const { distribution, window, confidence } = settings;
  if (distribution === "normal") {
    const yardstick: Yardstick = {
      spread: 1 / Math.sqrt(window),
      reach: normalUpperQuantile((1 - confidence) / 2),
      logLikelihood: normalLogTail,
    };
    return () => yardstick;
  }
  const bySize: (Yardstick | undefined)[] = [];
  return (n) => (bySize[n] ??= new FisherYardstick(n, window, confidence));
}

class FisherYardstick implements Yardstick {
  readonly spread: number;
  readonly reach: number;
  private readonly fisher: Fisher;

  constructor(n: number, window: number, confidence: number) {
    this.fisher = new Fisher(1, n - 1);
    this.spread = Math.sqrt((n + window) / (n * window));
    this.reach = Math.sqrt(this.fisher.upperQuantile(1 - confidence));
  }

  logLikelihood(distance: number): number {
    return this.fisher.logTail(distance * distance);
  }
}

/**
 * The deviation that the test uses. Past the user's floor there is one of a rounding error, so
 * that a step from a constant zero still gets a finite score.
 */
export function flooredSd(sd: number, mean: number, value: number, sdFloor: number): number {
  const roundingError = Number.EPSILON * Math.max(Math.abs(mean), Math.abs(value));
  return Math.max(sd, sdFloor * Math.abs(mean), roundingError);
}

export function signedScore(yardstick: Yardstick, deviation: number, spread: number): number {
  if (deviation === 0) return 0;
  return -Math.sign(deviation) * yardstick.logLikelihood(Math.abs(deviation) / spread);
}
