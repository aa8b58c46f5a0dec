import { tracksOf, usualInterval } from "../../fleet/account/cadence";
import type { Scores } from "../../fleet/detect/scores";
import { chosenSeries, timeExtent, type History, type Series } from "../../fleet/history/history";
import { nodeMatcher } from "../shared/fleet/node-filter";
import type { Period } from "../shared/fleet/state";
import { worstFirst } from "../shared/fleet/worst-first";
import type { Query } from "./protocol";

/** The series and the time that a query asks for. */
export interface Selection {
  /** From the top. A node's series stay together. */
  readonly series: readonly Series[];
  /** How many series a zoom over rows leaves above these. */
  readonly skipped: number;
  readonly extent: Period;
  readonly period: Period;
  /** The usual time from one measurement of a series to its next. */
  readonly interval: number;
}

const SAMPLED_SERIES = 32;
const SAMPLED_ROWS = 1000;

/** `scores` is called only if the order needs it. */
export function select(history: History, query: Query, scores: () => Scores): Selection {
  const all = chosenSeries(history, { cluster: query.cluster });
  const interval = sampledInterval(history, all);
  const [first, last] = timeExtent(history, all);
  const extent: Period = [first, last + interval];
  const period = query.zoom ?? extent;
  const times = { extent, period, interval };
  if (query.opened !== undefined) {
    return { ...times, skipped: 0, series: all.filter(({ node }) => node === query.opened) };
  }

  const matches = nodeMatcher(query.nodes, query.cluster, new Set(all.map(({ node }) => node)));
  const filtered = all.filter(({ node }) => matches(node));
  const ordered = query.worstFirst
    ? worstFirst(filtered, history, scores(), query.rows?.rankedOver ?? period)
    : filtered;
  let { from, to } = query.rows ?? { from: 0, to: ordered.length };
  const splitsNode = (at: number): boolean =>
    at > 0 && at < ordered.length && ordered[at].node === ordered[at - 1].node;
  while (splitsNode(from)) from--;
  while (splitsNode(to)) to++;
  return { ...times, skipped: from, series: ordered.slice(from, to) };
}

function sampledInterval(history: History, series: readonly Series[]): number {
  const stride = Math.ceil(series.length / SAMPLED_SERIES);
  const sample = series
    .filter((_, index) => index % stride === 0)
    .map((one) => ({ ...one, start: Math.max(one.start, one.end - SAMPLED_ROWS) }));
  return usualInterval(
    history,
    tracksOf(sample, () => true),
  );
}
