import { range, sum } from "d3-array";
import { countOf, formatDay, formatNumber, withUnit } from "../../core/format";
import { Moments, momentsOf } from "../../core/stats/moments";
import { median } from "../../core/stats/quantile";
import type { AnyTrack } from "../account/cadence";
import { isFailedRun } from "../account/failed-runs";
import { isPositive, leastChangeOf, type LeastChange } from "../account/metric-traits";
import { resolutionOf } from "../account/resolution";
import { describeChange } from "../account/wording";
import type { History, Metric } from "../history/history";
import { entryFinder } from "../history/log-entries";
import type { Flaw } from "./doubts";
import { Outcome, type Scores } from "./scores";
import { referenceNeeded, type Settings } from "./settings";
import { flooredSd, yardsticks } from "./yardstick";

/** What the account of a fleet knows of a metric in one cluster. */
export interface MetricScale {
  readonly metric: Metric;
  readonly isPositive: boolean;
  readonly resolution: number;
  readonly leastChange: LeastChange;
}

const VALUES_SAMPLED = 1000;
const RECENT_RUNS = 10;
/** So many spells of anomalies are a fault that comes and goes, or else a second mode of the noise. */
const FEWEST_SPELLS = 3;
/** They are a fault if the calm before them would be this unlikely at their later rate. */
const UNLIKELY_CALM = 1e-4;
/**
 * A region is blind once it is so many times wider than the clean one, and than the least change.
 * Anomalies may be the tail of the noise, so more is asked of them than of failed runs.
 */
const BLIND = { "failed run": { clean: 2, least: 1 }, "abnormal run": { clean: 4, least: 4 } };

export function scalesOf(metrics: readonly Metric[], tracks: readonly AnyTrack[]): MetricScale[] {
  const stride = Math.ceil(sum(tracks, ({ rows }) => rows.length) / VALUES_SAMPLED) || 1;
  const sampled = tracks.flatMap(({ rows }, index) =>
    range(index % stride, rows.length, stride).map((position) => rows[position]),
  );
  return metrics.map((metric) => {
    const sample = sampled.map((row) => metric.values[row]);
    return {
      metric,
      isPositive: isPositive(metric, sample),
      resolution: resolutionOf(sample),
      leastChange: leastChangeOf(metric),
    };
  });
}

/** One metric of a series, tested again run by run against a reference that takes in nothing bad. */
interface Replay {
  readonly clean: Moments;
  /** The rows that it kept out, though they did not fail. */
  readonly anomalies: readonly number[];
  /** How many times the series went off. */
  readonly spells: number;
  /** The latest rows, if they are all off on one side. */
  readonly streak: readonly number[];
}

/** Finds what a spoilt reference hides behind a latest verdict of `normal`. */
export function referenceInspector(
  history: History,
  settings: Settings,
  scores: Scores,
): (track: AnyTrack, scales: readonly MetricScale[]) => Flaw | undefined {
  const { window, sdFloor } = settings;
  const changesOf = entryFinder(history.changes);
  const ofWindow = yardsticks(settings);
  // A window's own region is too narrow for noise that persists.
  const ofOneRun = window === 1 ? ofWindow : yardsticks({ ...settings, window: 1 });
  const day = (row: number): string => formatDay(history.time[row]);

  function marginOf(reference: Moments, scale: MetricScale, yardstickFor = ofWindow): number {
    const { count, mean, sd } = reference;
    const { spread, reach } = yardstickFor(count);
    return Math.max(flooredSd(sd, mean, mean, sdFloor), scale.resolution / 2) * spread * reach;
  }

  /** 1 or −1 for a value that is off, and otherwise 0. */
  function sideOff(value: number, clean: Moments, scale: MetricScale): number {
    const size = Math.abs(value - clean.mean);
    const isOff = size >= leastAt(clean.mean, scale) && size > marginOf(clean, scale, ofOneRun);
    return isOff ? Math.sign(value - clean.mean) : 0;
  }

  /** The first `trusted` rows are learned, whatever they are. */
  function replay(rows: readonly number[], scale: MetricScale, trusted: number): Replay {
    const clean = new Moments();
    const anomalies: number[] = [];
    const spells: number[] = [];
    let side = 0;
    for (let position = 0; position < rows.length; position++) {
      const value = scale.metric.values[rows[position]];
      const next = position < trusted ? 0 : sideOff(value, clean, scale);
      if (next !== 0 && next !== side) spells.push(position);
      side = next;
      if (side === 0) clean.add(value);
      else anomalies.push(rows[position]);
    }
    if (isHabit(spells, anomalies.length, rows.length)) {
      return replay(rows, scale, Math.max(spells[FEWEST_SPELLS - 2] + 1, 2 * trusted));
    }
    if (side === 0) return { clean, anomalies, spells: spells.length, streak: [] };
    const streak = rows.slice(spells.at(-1));
    // A season creeps out of the region too, but is not far from where it was just before.
    const keptOut = new Set(anomalies);
    const learned = rows.filter((row) => !keptOut.has(row));
    const move = levelOf(streak, scale) - levelOf(learned, scale);
    const hasMoved = side * move >= leastAt(clean.mean, scale);
    return { clean, anomalies, spells: spells.length, streak: hasMoved ? streak : [] };
  }

  function flawOf(run: readonly number[], scale: MetricScale): Flaw | undefined {
    const { name, unit, values } = scale.metric;
    const hasFailed = (row: number): boolean =>
      isFailedRun(history, scale.metric, row, scale.isPositive);
    const good = run.filter((row) => !hasFailed(row));
    const { clean, anomalies, streak, spells } = replay(good, scale, referenceNeeded(settings));
    if (clean.count < 2 || clean.count === run.length) return undefined;

    const reference = run.slice(0, -window);
    const isLearned = (row: number): boolean => row < run[reference.length];
    const margin = marginOf(momentsOf(reference.map((row) => values[row])), scale);
    const cleanMargin = marginOf(clean, scale);
    const change = levelOf(streak, scale) - clean.mean;
    const percent = clean.mean === 0 ? null : (100 * change) / Math.abs(clean.mean);
    const hidden =
      streak.length > 0 &&
      `${describeChange({ name, unit, change, percent })} since ${day(streak[0])}`;

    const width = (half: number): string => `±${withUnit(formatNumber(half, 2), unit)}`;
    const blindedBy = (noun: keyof typeof BLIND, rows: readonly number[]): Flaw | undefined => {
      const least = BLIND[noun].least * leastAt(clean.mean, scale);
      const last = rows.at(-1);
      if (last === undefined || margin <= Math.max(BLIND[noun].clean * cleanMargin, least)) return;
      const reason =
        `${countOf(rows.length, noun)}, ${rows.length > 1 ? "the last " : ""}on ${day(last)}, ` +
        `widened its region of ${name} from ${width(cleanMargin)} to ${width(margin)}`;
      if (hidden) return { kind: "blinded", reason: `${reason}, which hides ${hidden}.` };
      const isBack = anomalies.at(-1) !== good.at(-1);
      return { kind: "blinded", reason: `${reason}.`, ...(isBack && { recovered: true }) };
    };
    // One stray run is what heavy-tailed noise gives every night, somewhere in a fleet.
    const swallowed: Flaw | undefined =
      hidden && (isLearned(streak[0]) || spells >= FEWEST_SPELLS)
        ? { kind: "swallowed", reason: `Its reference has swallowed anomalies: ${hidden}.` }
        : undefined;
    return (
      blindedBy("failed run", reference.filter(hasFailed)) ??
      swallowed ??
      blindedBy("abnormal run", anomalies.filter(isLearned))
    );
  }

  /**
   * Whether every run of the latest reference was itself normal against those before it, so that a
   * replay would find nothing. That is true of most series, and much quicker to tell.
   */
  function isSpotless({ series, rows }: AnyTrack, scale: MetricScale): boolean {
    const last = rows.at(-1) ?? series.start;
    const first = last - scores.n[last];
    const trusted = referenceNeeded(settings);
    for (let row = first; row <= last; row++) {
      const isNormal = scores.outcome[row] === Outcome.normal && scores.n[row] === row - first;
      const isLearned = row - first < trusted ? scores.outcome[row] !== Outcome.absent : isNormal;
      if (
        !isLearned ||
        scores.marked[row] ||
        isFailedRun(history, scale.metric, row, scale.isPositive)
      ) {
        return false;
      }
    }
    return true;
  }

  return ({ series, rows }, scales) => {
    if (window === 1 && scales.length === 1 && isSpotless({ series, rows }, scales[0]))
      return undefined;
    const unmarked = [...rows].filter((row) => !scores.marked[row]);
    const latest = unmarked.at(-1);
    if (latest === undefined || scores.outcome[latest] !== Outcome.normal) return undefined;
    const run = unmarked.slice(-(scores.n[latest] + window));
    // A run that reaches past a logged change is about to be dropped.
    const [from, to] = [history.time[run[0]], history.time[latest]];
    if (changesOf(series).some(({ time }) => time > from && time <= to)) return undefined;
    const flaws = scales.flatMap((scale) => flawOf(run, scale) ?? []);
    return (
      flaws.find(({ kind }) => kind === "swallowed") ??
      flaws.find(({ recovered }) => !recovered) ??
      flaws.at(0)
    );
  };
}

/** Whether spells, given by their first positions, have most likely been coming all along. */
function isHabit(spells: readonly number[], anomalies: number, runs: number): boolean {
  if (spells.length < FEWEST_SPELLS) return false;
  const [calm] = spells;
  return (1 - anomalies / (runs - calm)) ** calm > UNLIKELY_CALM;
}

function levelOf(rows: readonly number[], { metric }: MetricScale): number {
  return median(rows.slice(-RECENT_RUNS).map((row) => metric.values[row]));
}

function leastAt(level: number, { leastChange }: MetricScale): number {
  return "amount" in leastChange
    ? leastChange.amount
    : (Math.abs(level) * leastChange.percent) / 100;
}
