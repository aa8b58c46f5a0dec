import { group, max, min } from "d3-array";
import { countOf } from "../../core/format";
import { compareNaturally } from "../../core/names";
import { entryFinder, outlierFinder } from "../detect/log-entries";
import { chosenSeries, inScope, timeExtent, type Change, type History } from "../history/history";
import type { Alert, Alerts } from "./alert";
import type { News } from "./episode";
import type { Watched } from "./gauge";
import { Ledger, type Entry } from "./ledger";
import { Panel } from "./panel";
import { roundsOf } from "./rounds";
import { Silence } from "./silence";
import { kindOf, metricsOf } from "./sizes";

export function replay(history: History, cluster: string, watched: readonly Watched[]): Alerts {
  const series = chosenSeries(history, { cluster });
  const nodes = [...new Set(series.map(({ node }) => node))];
  const panelsByPart = new Map(
    [...new Set(series.map(({ cpu }) => cpu))].map((cpu) => [
      cpu,
      watched.map((one) => new Panel(history, one)),
    ]),
  );
  const seats = series.map((one) =>
    (panelsByPart.get(one.cpu) ?? []).map((panel) => ({ panel, track: panel.addTrack(one) })),
  );
  const panels = [...panelsByPart.values()].flat();
  const ledger = new Ledger(cluster, nodes);
  const silence = new Silence(series, history.time);
  const outlierAt = outlierFinder(history);
  const changes = history.changes.filter(({ clusters }) => inScope(clusters, cluster));
  const seen = new Set<string>();
  let next = 0;
  let last = 0;
  const acceptUntil = (time: number): void => {
    for (; next < changes.length && changes[next].time <= time; next++) {
      const change = changes[next];
      const news: News = { begun: [], ended: [] };
      series.forEach((one, index) => {
        if (!inScope(change.nodes, one.node)) return;
        const isNamed = change.nodes !== "all";
        for (const { panel, track } of seats[index])
          panel.accept(
            track,
            (episode) => isNamed || episode.isWidespread,
            change.time,
            news,
            isNamed,
          );
        if (isNamed) silence.retire(index, last, change.time, news);
      });
      ledger.record(news, seen.size);
    }
  };
  for (const round of roundsOf(history, series)) {
    acceptUntil(round.start);
    last = round.index;
    const news: News = { begun: [], ended: [] };
    round.series.forEach((index, place) => {
      const row = round.rows[place];
      seen.add(series[index].node);
      if (!outlierAt(series[index], row))
        for (const { panel, track } of seats[index]) panel.take(track, row);
    });
    for (const panel of panels) panel.judge(round.index, news);
    silence.judge(round, (node) => ledger.hasOwnFault(node), news);
    ledger.record(news, seen.size);
    acceptUntil(round.end);
  }
  const silent = new Set(
    [...group(series.keys(), (index) => series[index].node)]
      .filter(([, own]) => own.every((index) => silence.isOverdue(index, last)))
      .map(([node]) => node),
  );
  const all = ledger.entries.map((entry) => alertOf(entry, cluster, silent));
  const [first, latest] = timeExtent(history, series);
  return {
    events: ledger.events,
    open: all.filter(({ resolved }) => resolved === null),
    resolved: all.filter(({ resolved }) => resolved !== null),
    clusters: [
      {
        cluster,
        nodes: nodes.length,
        judged: new Set(
          seats
            .flat()
            .filter(({ track }) => track.isJudged)
            .map(({ track }) => track.series.node),
        ).size,
        metrics: watched.map(({ metric }) => metric.name),
        first: new Date(first),
        latest: new Date(latest),
        interval: last > 0 ? (latest - first) / last : null,
      },
    ],
    notes: [],
    synthetic: history.synthetic,
  };
}

function alertOf(entry: Entry, cluster: string, silent: ReadonlySet<string>): Alert {
  const episodes = entry.batches.flatMap((batch) => batch.episodes);
  const shown =
    entry.resolved === undefined
      ? episodes.filter(({ end, series }) => !end && entry.nodes.has(series.node))
      : episodes;
  const nodes = [...new Set(shown.map(({ series }) => series.node))].sort(compareNaturally);
  const [first] = episodes;
  return {
    alert: entry.id,
    severity: entry.severity,
    kind: kindOf(shown),
    cluster,
    nodes,
    wholeCluster: entry.wholeCluster,
    silent: entry.resolved === undefined ? nodes.filter((node) => silent.has(node)) : [],
    since: new Date(min(episodes, ({ since }) => since) ?? NaN),
    opened: new Date(entry.opened),
    resolved: entry.resolved === undefined ? null : new Date(entry.resolved),
    metrics: metricsOf(shown),
    series: episodes.map(({ series: { node, cpu }, gauge, shift, since, end }) => ({
      node,
      cpu,
      metric: gauge?.watched.metric.name ?? "",
      expected: gauge && shift ? gauge.toUnit(shift.expected) : null,
      since: new Date(since),
      resolved: end ? new Date(end.time) : null,
    })),
    reason: `Node ${first.series.node} ${first.evidence}.`,
    place: null,
  };
}
