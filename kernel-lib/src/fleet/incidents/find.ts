import { checkArgument } from "../../core/arguments";
import { METRICS_AND_CLUSTERS, rejectUnknownOptions } from "../../core/options";
import { testSettings } from "../detect/settings";
import {
  aHistory,
  chosenClusters,
  chosenMetrics,
  chosenSeries,
  type History,
  type Subjects,
} from "../history/history";
import { incidentOf } from "./event";
import { fitCluster } from "./fit";
import type { Findings, Incident, OddOne } from "./incident";
import { findOddOnes } from "./odd-ones";
import { findShifts } from "./shifts";
import { timetableOf } from "./timetable";
import { findTransients } from "./transients";

/** By default every metric is used, and each cluster is taken on its own. */
export interface IncidentOptions extends Subjects {
  /** The noise is taken to be at least this share of the level. Default: 0.0001. */
  readonly sdFloor?: number;
}

/**
 * Finds what changed, where and when, with no log and no tuning. Unlike `detect`, it looks back over
 * the whole history. The logs only tell which incidents are already explained.
 */
export function findIncidents(history: History, options: IncidentOptions = {}): Findings {
  checkArgument("findIncidents", history, aHistory);
  rejectUnknownOptions(options, [...METRICS_AND_CLUSTERS, "sdFloor"]);
  const { sdFloor } = testSettings(options);
  const metrics = chosenMetrics(history, options);

  const incidents: Incident[][] = [];
  const oddOnes: OddOne[][] = [];
  for (const cluster of chosenClusters(history, options)) {
    const fit = fitCluster(
      timetableOf(history, chosenSeries(history, { cluster })),
      metrics,
      sdFloor,
    );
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
