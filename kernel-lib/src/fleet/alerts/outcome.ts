import { min } from "d3-array";

import { ORDERING_GAP, sampledInterval } from "../account/cadence";
import { partFields, timeExtent } from "../history/history";
import type { Alert, Alerts, AlertSeries, Coverage } from "./alert";
import { circumstancesAround, nodesOf, type Episode } from "./episode";
import { isWholeCluster } from "./ledger";
import { notesOf } from "./notes";
import type { Replay } from "./replay";
import { kindOf, metricsOf } from "./sizes";

/** Puts a finished replay in the user's terms. */
export function outcomeOf(replay: Replay): Alerts {
  const { ledger, series, silence, history } = replay;
  const running = silence.runningNodes().length;
  const heard = new Set(
    series.filter((_, index) => silence.stateOf(index) === "present").map(({ node }) => node),
  );
  const all = ledger.entries.map((entry): Alert => {
    const isOpen = entry.resolved === undefined;
    const episodes = entry.batches.flatMap((batch) => batch.episodes);
    const shown = episodes.filter(
      ({ end, series: { node } }) => !isOpen || (!end && entry.nodes.has(node)),
    );
    const nodes = nodesOf(shown);
    return {
      alert: entry.id,
      severity: entry.severity,
      kind: kindOf(shown.filter(({ severity }) => severity === entry.severity)),
      cluster: replay.cluster,
      nodes,
      wholeCluster: isOpen ? isWholeCluster(nodes.length, running) : entry.wholeCluster,
      silent: isOpen ? nodes.filter((node) => !heard.has(node)) : [],
      since: new Date(min(episodes, ({ since }) => since) ?? NaN),
      opened: new Date(entry.opened),
      resolved: entry.resolved === undefined ? null : new Date(entry.resolved),
      metrics: metricsOf(shown),
      ...circumstancesAround(history, shown, entry.severity),
      series: episodes.flatMap((episode) => seriesOf(episode, replay)),
      reason: entry.reason,
      place: null,
    };
  });
  return {
    events: ledger.events,
    open: all.filter(({ resolved }) => resolved === null),
    resolved: all.filter(({ resolved }) => resolved !== null),
    clusters: [coverageOf(replay)],
    notes: notesOf(replay),
    synthetic: history.synthetic,
  };
}

/** A series that is silent lacks every metric. */
function seriesOf(
  { series, gauge, shift, since, end }: Episode,
  { watched }: Replay,
): AlertSeries[] {
  return (gauge ? [gauge.watched] : watched).map(({ metric }) => ({
    node: series.node,
    ...partFields(series),
    metric: metric.name,
    expected: gauge && shift ? gauge.toUnit(shift.expected) : null,
    since: new Date(since),
    resolved: end ? new Date(end.time) : null,
  }));
}

/** The nodes that have had a run judged, against their own past or against peers. */
export function judgedNodes({ panels }: Replay): Set<string> {
  const judged = panels.flatMap(({ tracks }) =>
    tracks.filter((track) => track.isJudged || track.failures.episode),
  );
  return new Set(judged.map((track) => track.series.node));
}

function coverageOf(replay: Replay): Coverage {
  const { history, cluster, series, watched } = replay;
  const [first, latest] = timeExtent(history, series);
  const rerun = series.filter(
    ({ start, end }) =>
      history.time[end - 1] - history.time[start] > ORDERING_GAP * (end - 1 - start),
  );
  return {
    cluster,
    nodes: new Set(series.map(({ node }) => node)).size,
    judged: judgedNodes(replay).size,
    metrics: watched.map(({ metric }) => metric.name),
    first: new Date(first),
    latest: new Date(latest),
    interval: rerun.length > 0 ? sampledInterval(history, rerun) : null,
  };
}
