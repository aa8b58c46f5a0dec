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
import { findDrifts } from "./drifts";
import type { Event } from "./event";
import { findFailures } from "./failures";
import { fitCluster, type Fit } from "./fit";
import { incidentOf } from "./from-event";
import type { Findings, NodeGroup } from "./incident";
import { describeLeftOut } from "./left-out";
import { findNoisier } from "./noisier";
import { comparePeers } from "./odd-ones";
import { readingsOf } from "./readings";
import { findJumps, findShifts } from "./shifts";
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

  const parts = chosenClusters(history, options).map((cluster): Findings => {
    const timetable = timetableOf(history, chosenSeries(history, { cluster }));
    const readings = readingsOf(history, timetable, metrics, sdFloor);
    const fit = fitCluster(timetable, metrics, readings, sdFloor);
    return {
      incidents: eventsOf(fit).flatMap((event) => incidentOf(history, fit, event) ?? []),
      ...comparePeers(fit),
      notes: describeLeftOut(history, fit),
      synthetic: history.synthetic,
    };
  });
  return { ...mergeFindings(parts), synthetic: history.synthetic };
}

/** Joins the findings of several clusters, and ranks them together. */
export function mergeFindings(parts: readonly Findings[]): Findings {
  return {
    incidents: parts.flatMap(({ incidents }) => incidents).sort((a, b) => b.impact - a.impact),
    oddOnes: parts
      .flatMap(({ oddOnes }) => oddOnes)
      .sort((a, b) => Math.abs(b.sigmas) - Math.abs(a.sigmas)),
    groups: parts.flatMap(({ groups }) => groups).sort((a, b) => contrastOf(b) - contrastOf(a)),
    notes: parts.flatMap(({ notes }) => notes),
    synthetic: parts.some(({ synthetic }) => synthetic),
  };
}

const contrastOf = ({ level, peerLevel }: NodeGroup): number =>
  Math.abs(level - peerLevel) / (Math.abs(level) + Math.abs(peerLevel));

function eventsOf(fit: Fit): Event[] {
  const noisier = findNoisier(fit);
  const unrest = new Map(noisier.flatMap(({ parts }) => parts.map((part) => [part.node, part])));
  return [
    ...findJumps(fit),
    ...findShifts(fit, unrest),
    ...findDrifts(fit),
    ...noisier,
    ...findTransients(fit, unrest),
    ...findFailures(fit),
  ].filter(({ parts }) => parts.length > 0);
}
