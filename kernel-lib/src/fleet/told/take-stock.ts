import { namesGiven } from "../../core/options";
import type { News } from "../../core/telling/news";
import { describeNodes } from "../account/wording";
import type { Alerts } from "../alerts/alert";
import type { Subjects } from "../history/history";
import { metricsOf } from "./all-clear";
import { overdueNotes } from "./overdue";
import type { Reading } from "./reading";
import { reconcile } from "./reconcile";
import {
  openAlerts,
  withoutState,
  type ClusterStanding,
  type OpenAlert,
  type Standing,
} from "./standing";
import type { AlertState, KnownCluster, ToldAlert, ToldEvent } from "./state";
import { openingOf } from "./stays";

export interface Run {
  readonly found: Alerts;
  readonly readings: ReadonlyMap<string, Reading>;
  readonly now: Date;
  /** The metrics and clusters that were asked for. */
  readonly subjects: Subjects;
}

export interface Stock {
  readonly standing: Standing;
  /** With those of the clusters and metrics that were not asked for. */
  readonly allOpen: readonly OpenAlert[];
  /** That the measurements of a cluster have stopped coming, if that is new. */
  readonly stoppages: readonly string[];
}

export function standingWithoutState({ found, readings, now }: Run): Standing {
  const clusters = clustersRead(readings);
  const notes = [...overdueNotes({ clusters, now }), ...found.notes];
  const { events, open, synthetic } = found;
  return { events, open: open.map(withoutState), clusters, notes, newNotes: notes, synthetic, now };
}

/** Records a run in the state, and says how things stand and what is news. */
export function takeStock(state: AlertState, run: Run): Stock {
  const { found, readings, now } = run;
  const reconciled = reconcile(state, found, readings, now);
  const [metrics, names] = ["metric", "cluster"].map((name) => namesGiven(run.subjects, name));
  const isChosen = ({ cluster }: { cluster: string }): boolean => names?.includes(cluster) ?? true;
  const isAskedFor = (told: ToldAlert): boolean =>
    isChosen(told) &&
    (metricsOf(told).length === 0 ||
      metricsOf(told).some((name) => metrics?.includes(name) ?? true));
  const known = state.alerts.filter(({ basis }) => basis);
  const asked = known.filter(isAskedFor);
  const open = openAlerts(asked, now, reconciled);

  const absent = state.clusters.filter((one) => isChosen(one) && !readings.has(one.cluster));
  const clusters = [...clustersRead(readings), ...absent.map(unread)];
  const wasOverdue = new Map(state.clusters.map(({ cluster, overdue }) => [cluster, overdue]));
  const newlyLate = clusters.filter(({ cluster }) => !wasOverdue.get(cluster));
  const stoppages = overdueNotes({ clusters: newlyLate, now });
  const doubted = open.filter(({ unconfirmed }) => unconfirmed.length > 0);
  const newlyDoubted = asked.filter((one) => !one.doubted && doubted.some(hasIdOf(one)));
  const reopenings = [...reconciled.reopened].map(reopenedNote);
  // The notes of what was found come and go with single runs, so they only accompany news.
  const newNotes = [
    ...clusters.filter(({ cluster }) => !wasOverdue.has(cluster)).map(firstNote),
    ...stoppages,
    ...doubted.filter((one) => newlyDoubted.some(hasIdOf(one))).map(doubtNote),
    ...reopenings,
  ];
  for (const one of newlyDoubted) one.doubted = true;
  for (const cluster of clusters) remember(state.clusters, cluster);

  const synthetic =
    found.synthetic || asked.some((one) => one.synthetic && open.some(hasIdOf(one)));
  const notes = [
    ...overdueNotes({ clusters, now }),
    ...found.notes,
    ...doubted.map(doubtNote),
    ...reopenings,
  ];
  return {
    standing: { events: reconciled.news, open, clusters, notes, newNotes, synthetic, now },
    allOpen: openAlerts(known, now, reconciled),
    stoppages,
  };
}

/** All that is open or overdue, but for this run's own events. */
export function backlogOf({ allOpen, standing }: Stock): News<ToldEvent> {
  return { events: untold(allOpen, standing.events), notes: overdueNotes(standing) };
}

function untold(open: readonly OpenAlert[], news: readonly ToldEvent[]): ToldEvent[] {
  return open.toReversed().flatMap((alert) => {
    const joining = news.filter((event) => event.alert === alert.alert && !event.cause);
    const known = new Set([...alert.acknowledgedNodes, ...joining.flatMap(({ nodes }) => nodes)]);
    const nodes = alert.nodes.filter((node) => !known.has(node));
    return nodes.length > 0 ? openingOf({ ...alert, nodes }) : [];
  });
}

const hasIdOf =
  ({ alert }: { alert: string }) =>
  (other: { alert: string }) =>
    other.alert === alert;

function clustersRead(readings: Run["readings"]): ClusterStanding[] {
  return [...readings.values()].map(({ coverage, overdue }) => ({ ...coverage, overdue }));
}

function unread({ cluster, first, latest }: KnownCluster): ClusterStanding {
  const nothing = { nodes: 0, judged: 0, metrics: [], interval: null };
  return { cluster, ...nothing, first, latest, overdue: true };
}

function remember(clusters: KnownCluster[], read: ClusterStanding): void {
  const { cluster, first, latest, overdue } = read;
  let known = clusters.find((one) => one.cluster === cluster);
  if (!known) clusters.push((known = { cluster, first, latest, overdue, metrics: [] }));
  if (first < known.first) known.first = first;
  if (latest > known.latest) known.latest = latest;
  known.overdue = overdue;
  const names = new Set(known.metrics.map(({ name }) => name));
  for (const name of read.metrics) if (!names.has(name)) known.metrics.push({ name, from: latest });
}

function firstNote({ cluster }: ClusterStanding): string {
  return `${cluster} is new to this state. What was resolved before now is not told.`;
}

function doubtNote({ alert, cluster, unconfirmed: nodes }: OpenAlert): string {
  return `Alert ${alert} of ${cluster} stays open for ${describeNodes({ nodes })}, since this run read too little to judge it. Give the measurements from before its start, or close it with fleetlens ack --accept.`;
}

function reopenedNote({ alert, cluster }: ToldAlert): string {
  return `Alert ${alert} of ${cluster} was resolved, and this run finds it open. If it was accepted, give every run the changelog that says so.`;
}
