import { tracksOf, usualInterval, type Track } from "../../detect/cadence";
import { scoreHistory } from "../../detect/score-history";
import { Outcome, type Scores } from "../../detect/scores";
import type { Settings } from "../../detect/settings";
import { findMetric, seriesOf, type History, type Metric } from "../../history/history";
import { nodeMatcher } from "./node-filter";
import { spanEnds } from "./spans";
import { settingsOf, type FleetState, type Period } from "./state";
import { worstFirst } from "./worst-first";

/** What a figure shows, before it has a size or colours. */
export interface FleetModel {
  readonly history: History;
  readonly state: FleetState;
  readonly settings: Settings;
  readonly metrics: readonly Metric[];
  readonly scores: Scores;
  /** The heatmap's rows, from the top. */
  readonly tracks: readonly Track[];
  /** The CPUs of the node whose evolution is open. */
  readonly selected: readonly Track[];
  /** By row of the history: the time at which its cell ends. */
  readonly ends: Float64Array;
  /** All the time that has measurements. */
  readonly extent: Period;
  /** The time on screen. */
  readonly period: Period;
}

export function buildModel(history: History, state: FleetState): FleetModel {
  const settings = settingsOf(state);
  const scores = scoreHistory(history, settings);
  const series = seriesOf(history, state.cluster);
  const all = tracksOf(series, (row) => scores.outcome[row] !== Outcome.absent);
  const interval = usualInterval(history, all);

  // From every row, so that the axis stays put when the metric changes.
  const first = series.reduce((min, { start }) => Math.min(min, history.time[start]), Infinity);
  const last = series.reduce((max, { end }) => Math.max(max, history.time[end - 1]), -Infinity);
  const extent: Period = [first, last + interval];
  const period = state.zoom ?? extent;

  const matches = nodeMatcher(state.nodes, state.cluster, new Set(series.map(({ node }) => node)));
  const filtered = series.filter(({ node }) => matches(node));
  const ordered = state.worstFirst ? worstFirst(filtered, history, scores, period) : filtered;
  const trackOf = new Map(all.map((track) => [track.series, track]));
  return {
    history,
    state,
    settings,
    metrics: settings.metrics.map((name) => findMetric(history, name)),
    scores,
    tracks: ordered.flatMap((one) => trackOf.get(one) ?? []),
    selected: all.filter(({ series }) => series.node === state.selected),
    ends: spanEnds(history, all, interval),
    extent,
    period,
  };
}

/** The rows of a track whose cells are on screen. */
export function visibleRows({ history, ends, period }: FleetModel, { rows }: Track): number[] {
  return rows.filter((row) => ends[row] > period[0] && history.time[row] < period[1]);
}
