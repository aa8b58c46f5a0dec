import { FleetlensError, quote } from "../../core/error";
import { rejectUnknownOptions, unknownName } from "../../core/names";

export type Distribution = "f" | "normal";

export interface DetectOptions {
  /** One metric, or several to test jointly. */
  readonly metric: string | readonly string[];
  /** Default: every cluster. */
  readonly cluster?: string;
  /** How many measurements are averaged: 1 (default) for brutal anomalies, 5 for long-term ones. */
  readonly window?: number;
  /** The share of normal measurements that the region holds. Default: 0.9999. */
  readonly confidence?: number;
  /** The smallest reference that gives a verdict. Default: 10. */
  readonly minHistory?: number;
  /** How many measurements after a change are still judged against the old level. Default: 5. */
  readonly keep?: number;
  /** "f" (default) allows for the reference being a sample; "normal" takes it as exact. */
  readonly distribution?: Distribution;
  /** The deviation is taken to be at least this share of the mean. Default: 0.0001. */
  readonly sdFloor?: number;
}

/** The options of a test, checked, with the defaults filled in. */
export interface Settings extends Required<Omit<DetectOptions, "metric" | "cluster">> {
  readonly metrics: readonly string[];
  readonly cluster?: string;
}

export const LONG_TERM_WINDOW = 5;

export const DEFAULTS: Omit<Settings, "metrics" | "cluster"> = {
  window: 1,
  confidence: 0.9999,
  minHistory: 10,
  keep: 5,
  distribution: "f",
  sdFloor: 1e-4,
};

export function resolveSettings(options: DetectOptions): Settings {
  rejectUnknownOptions(options, ["metric", "cluster", ...Object.keys(DEFAULTS)]);
  const settings: Settings = {
    metrics: metricNames(options.metric),
    cluster: options.cluster,
    window: wholeNumber("window", options.window ?? DEFAULTS.window, 1),
    confidence: checkedConfidence(options.confidence),
    minHistory: wholeNumber("minHistory", options.minHistory ?? DEFAULTS.minHistory, 0),
    keep: wholeNumber("keep", options.keep ?? DEFAULTS.keep, 0),
    distribution: checkedDistribution(options.distribution),
    sdFloor: notNegative("sdFloor", options.sdFloor ?? DEFAULTS.sdFloor),
  };
  if (settings.metrics.length > 1 && settings.distribution !== "f") {
    throw new FleetlensError(
      'Several metrics are tested with the F distribution only. Use "f", or one metric.',
    );
  }
  return settings;
}

/** The smallest reference that gives a verdict. */
export function referenceNeeded({ minHistory, metrics }: Settings): number {
  return Math.max(minHistory, metrics.length + 1);
}

function metricNames(metric: DetectOptions["metric"] | undefined): readonly string[] {
  const names = typeof metric === "string" ? [metric] : [...(metric ?? [])];
  if (names.length === 0) throw new FleetlensError("Name at least one metric to test.");
  const repeated = names.find((name, index) => names.indexOf(name) < index);
  if (repeated === undefined) return names;
  throw new FleetlensError(`The metric ${quote(repeated)} is named twice. Name it once.`);
}

export function wholeNumber(name: string, value: number, least: number): number {
  if (Number.isSafeInteger(value) && value >= least) return value;
  throw new FleetlensError(`${name} must be a whole number, ${least} or more, not ${value}.`);
}

export function notNegative(name: string, value: number): number {
  if (Number.isFinite(value) && value >= 0) return value;
  throw new FleetlensError(`${name} must be a number, 0 or more, not ${value}.`);
}

export function checkedConfidence(confidence: number = DEFAULTS.confidence): number {
  if (Number.isFinite(confidence) && confidence > 0 && confidence < 1) return confidence;
  throw new FleetlensError(
    `confidence must lie strictly between 0 and 1, not ${confidence}. For 99.99%, give 0.9999.`,
  );
}

export function checkedDistribution(name: string = DEFAULTS.distribution): Distribution {
  if (name === "f" || name === "normal") return name;
  throw unknownName("distribution", name, ["f", "normal"]);
}
