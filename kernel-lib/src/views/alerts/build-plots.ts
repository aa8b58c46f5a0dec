import { group, min, rollup, sort } from "d3-array";
import { FleetlensError } from "../../core/error";
import { median } from "../../core/stats/quantile";
import { DAY } from "../../core/time/zones";
import type { Alert, Alerts, Coverage } from "../../fleet/alerts/alert";
import { findMetric, type History, type Series } from "../../fleet/history/history";
import { outlierFinder } from "../../fleet/history/log-entries";
import type { Period } from "../shared/fleet/state";
import { takeWithin } from "../shared/pack";
import { Runs } from "./runs";
import { shownSeries } from "./shown-series";
import type { AlertBoard, Plot, Subject } from "./stored";

/** With more nodes, lines would hide each other. */
const MOST_LINES = 4;
const RUNS_BEFORE = 30;
const PEER_SHARES = [0.1, 0.5, 0.9];
const OWN_SHARES = [0, 0.5, 1];
/** An open alert has this many plots saved before a resolved one has any. */
const HEAD_START = 4;
const STORED = { plots: 300, characters: 2e6 };

/** Takes from a history what shows each of its alerts. */
export class Plotter {
  private readonly outlierAt: ReturnType<typeof outlierFinder>;
  private readonly alerts: ReadonlyMap<string, Alert>;
  private readonly parts: ReadonlyMap<string, ReadonlyMap<string, Series[]>>;

  constructor(
    private readonly history: History,
    private readonly found: Alerts,
  ) {
    this.outlierAt = outlierFinder(history);
    this.alerts = new Map([...found.open, ...found.resolved].map((one) => [one.alert, one]));
    this.parts = group(
      history.series,
      ({ cluster }) => cluster,
      ({ cpu }) => cpu,
    );
  }

  /** Those that a notebook saves: the first groups of each alert, then the others, then single nodes. */
  storedPlots({ alerts }: AlertBoard): Plot[] {
    const ranked = alerts.flatMap(({ id: alert, groups, resolved }) =>
      groups.flatMap(({ metric, cpu, nodes }, place) =>
        [null, ...(nodes.length > 1 ? nodes : [])].map((node) => ({
          subject: { alert, metric, cpu, node },
          rank: node === null ? place + (resolved === null ? 0 : HEAD_START) : Infinity,
        })),
      ),
    );
    const subjects = sort(ranked, ({ rank }) => rank).slice(0, STORED.plots);
    return takeWithin(this.plotsOf(subjects.map(({ subject }) => subject)), STORED.characters);
  }

  plot(subject: Subject): Plot {
    const alert = this.alerts.get(subject.alert);
    const isShown = ({ metric, cpu, node }: Omit<Subject, "alert">): boolean =>
      metric === subject.metric && cpu === subject.cpu && node === (subject.node ?? node);
    const members = alert ? shownSeries(alert, this.found).filter(isShown) : [];
    const coverage = this.found.clusters.find(({ cluster }) => cluster === alert?.cluster);
    if (!alert || !coverage || members.length === 0) {
      throw new FleetlensError("The alert no longer has this series. Run the cell again.");
    }

    const metric = findMetric(this.history, subject.metric);
    const levels = rollup(
      members,
      (ofNode) => ofNode.find(({ expected }) => expected !== null)?.expected ?? null,
      ({ node }) => node,
    );
    const involved = new Set(alert.series.map(({ node }) => node));
    const alike = this.parts.get(alert.cluster)?.get(subject.cpu) ?? [];
    const own = alike.filter(({ node }) => levels.has(node));
    const others = alike.filter(({ node }) => !involved.has(node));
    const runs = new Runs(
      this.history,
      metric,
      periodOf(alert, coverage),
      coverage,
      alike,
      this.outlierAt,
    );
    const hasLines = own.length <= MOST_LINES;
    const band = hasLines ? null : runs.band(own, OWN_SHARES);
    const level = median([...levels.values()].map((expected) => expected ?? NaN));
    const recovered = members.at(-1)?.resolved;
    return {
      ...subject,
      unit: metric.unit,
      period: runs.period,
      since:
        (subject.node === null ? undefined : min(members, ({ since }) => +since)) ?? +alert.since,
      resolved: subject.node !== null && recovered ? +recovered : null,
      lines: (hasLines ? own : []).map((one) => ({
        node: one.node,
        expected: levels.get(one.node) ?? null,
        points: runs.line(one),
      })),
      own: band && { ...band, expected: Number.isNaN(level) ? null : level },
      peers: runs.band(others, PEER_SHARES),
      failed: runs.failures(own, alert),
    };
  }

  private *plotsOf(subjects: readonly Subject[]): Generator<Plot> {
    for (const subject of subjects) yield this.plot(subject);
  }
}

/** The alert, with at least as long before it, so that a few bad nights are not lost in years. */
function periodOf({ since, resolved }: Alert, { first, latest, interval }: Coverage): Period {
  const end = +(resolved ?? latest);
  const margin = Math.max(end - +since, RUNS_BEFORE * (interval ?? DAY));
  return [Math.max(+since - margin, +first), Math.max(Math.min(end + margin / 2, +latest), end)];
}
