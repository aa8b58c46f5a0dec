import { FleetlensError, quote } from "../../core/error";
import { listNames } from "../../core/names";
import {
  aNumber,
  checkValues,
  METRICS_AND_CLUSTERS,
  namesGiven,
  numberFrom,
  oneOf,
  rejectUnknownOptions,
  wholeFrom,
  withoutNulls,
  type Rule,
} from "../../core/options";
import type { Subjects } from "../history/history";

export type Distribution = "f" | "normal";

export interface DetectOptions extends Subjects {
  /** One metric, or several to test jointly. */
  readonly metric: string | readonly string[];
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
export interface Settings extends Required<Omit<DetectOptions, keyof Subjects>> {
  readonly metrics: readonly string[];
  readonly cluster?: string;
  /** In place of `cluster`, where several were named. */
  readonly clusters?: readonly string[];
}

/** The settings that do not depend on what is tested. */
export type TestSettings = Omit<Settings, keyof Subjects>;

export const LONG_TERM_WINDOW = 5;

export const DEFAULTS: TestSettings = {
  window: 1,
  confidence: 0.9999,
  minHistory: 10,
  keep: 5,
  distribution: "f",
  sdFloor: 1e-4,
};

export const TEST_RULES: Readonly<Record<keyof TestSettings, Rule>> = {
  window: wholeFrom(1),
  confidence: aNumber(
    "a number strictly between 0 and 1 (for 99.99%, give 0.9999)",
    (share) => share > 0 && share < 1,
  ),
  minHistory: wholeFrom(0),
  keep: wholeFrom(0),
  distribution: oneOf(["f", "normal"]),
  sdFloor: numberFrom(0),
};

/** Checks the options of the test itself, and fills in their defaults. It ignores any others. */
export function testSettings(options: Partial<TestSettings>): TestSettings {
  checkValues(withoutNulls(options), TEST_RULES);
  return {
    window: options.window ?? DEFAULTS.window,
    confidence: options.confidence ?? DEFAULTS.confidence,
    minHistory: options.minHistory ?? DEFAULTS.minHistory,
    keep: options.keep ?? DEFAULTS.keep,
    distribution: options.distribution ?? DEFAULTS.distribution,
    sdFloor: options.sdFloor ?? DEFAULTS.sdFloor,
  };
}

/** `available` are the history's metrics. If there is only one, it need not be named. */
export function resolveSettings(
  options: Partial<DetectOptions>,
  available: readonly { readonly name: string }[] = [],
): Settings {
  rejectUnknownOptions(options, [...METRICS_AND_CLUSTERS, ...Object.keys(TEST_RULES)]);
  const clusters = namesGiven(options, "cluster") ?? [];
  const settings: Settings = {
    metrics: metricNames(
      options,
      available.map(({ name }) => name),
    ),
    ...(clusters.length > 1 ? { clusters } : { cluster: clusters.at(0) }),
    ...testSettings(options),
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

function metricNames(options: Subjects, available: readonly string[]): readonly string[] {
  const names = namesGiven(options, "metric");
  if (!names) {
    if (available.length === 1) return available;
    const choice = available.length > 0 ? ` There are: ${listNames(available)}.` : "";
    throw new FleetlensError(`Name at least one metric, with the option metric.${choice}`);
  }
  const repeated = names.find((name, index) => names.indexOf(name) < index);
  if (repeated === undefined) return names;
  throw new FleetlensError(`The metric ${quote(repeated)} is named twice. Name it once.`);
}
