import { tracksOf, usualInterval, type Track } from "../../detect/cadence";
import { scoreHistory } from "../../detect/score-history";
import { isAbnormal, Outcome, type Scores } from "../../detect/scores";
import type { Settings } from "../../detect/settings";
import { findMetric, seriesOf, type History, type Metric } from "../../history/history";
import { nodeMatcher } from "./node-filter";
import { spanEnds } from "./spans";
import { settingsOf, type FleetState, type Period } from "./state";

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
  const tracks = all.filter(({ series }) => matches(series.node));
  return {
    history,
    state,
    settings,
    metrics: settings.metrics.map((name) => findMetric(history, name)),
    scores,
    tracks: state.worstFirst ? worstFirst(tracks, history, scores, period) : tracks,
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

/** Ranks nodes by their alarms on screen that no outlier entry explains, then by worst score. */
function worstFirst(tracks: Track[], { time }: History, scores: Scores, period: Period): Track[] {
  const byNode = new Map<string, { alarms: number; worst: number }>();
  const ranked = tracks.map((track) => {
    const rank = byNode.get(track.series.node) ?? { alarms: 0, worst: 0 };
    byNode.set(track.series.node, rank);
    for (const row of track.rows) {
      if (scores.marked[row] || time[row] < period[0] || time[row] >= period[1]) continue;
      rank.alarms += Number(isAbnormal(scores.outcome[row]));
      rank.worst = Math.max(rank.worst, Math.abs(scores.score[row]));
    }
    return { track, rank };
  });
  return ranked
    .sort((a, b) => b.rank.alarms - a.rank.alarms || b.rank.worst - a.rank.worst)
    .map(({ track }) => track);
}
