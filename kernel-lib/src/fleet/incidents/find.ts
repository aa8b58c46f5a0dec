import { FleetlensError } from "../../core/error";
import { rejectUnknownOptions } from "../../core/names";
import { DEFAULTS, notNegative } from "../detect/settings";
import { findMetric, seriesOf, type History } from "../history/history";
import { incidentOf } from "./event";
import { fitCluster } from "./fit";
import type { Findings, Incident, OddOne } from "./incident";
import { findOddOnes } from "./odd-ones";
import { findShifts } from "./shifts";
import { timetableOf } from "./timetable";
import { findTransients } from "./transients";

export interface IncidentOptions {
  /** Default: every cluster, each on its own. */
  readonly cluster?: string;
  /** One metric or several. Default: all of them. */
  readonly metric?: string | readonly string[];
  /** The noise is taken to be at least this share of the level. Default: 0.0001. */
  readonly sdFloor?: number;
}

/**
 * Finds what changed, where and when, with no log and no tuning. Unlike `detect`, it looks back over
 * the whole history. The logs only tell which incidents are already explained.
 */
export function findIncidents(history: History, options: IncidentOptions = {}): Findings {
  rejectUnknownOptions(options, ["cluster", "metric", "sdFloor"]);
  const sdFloor = notNegative("sdFloor", options.sdFloor ?? DEFAULTS.sdFloor);
  const names = new Set([options.metric ?? history.metrics.map(({ name }) => name)].flat());
  if (names.size === 0)
    throw new FleetlensError("Name at least one metric, or none to use them all.");
  const metrics = [...names].map((name) => findMetric(history, name));

  const incidents: Incident[][] = [];
  const oddOnes: OddOne[][] = [];
  for (const cluster of options.cluster === undefined ? history.clusters : [options.cluster]) {
    const fit = fitCluster(timetableOf(history, seriesOf(history, cluster)), metrics, sdFloor);
    const events = [...findShifts(fit), ...findTransients(fit)].filter(
      ({ parts }) => parts.length > 0,
    );
    incidents.push(events.map((event) => incidentOf(history, fit, event)));
    oddOnes.push(findOddOnes(fit));
  }
  return {
    incidents: incidents.flat().sort((a, b) => b.impact - a.impact),
    oddOnes: oddOnes.flat().sort((a, b) => Math.abs(b.sigmas) - Math.abs(a.sigmas)),
    synthetic: history.synthetic,
  };
}
