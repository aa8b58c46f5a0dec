import { chosenSeries, type History } from "../../fleet/history/history";
import { explanationOf } from "../../fleet/incidents/explained";
import { findIncidents } from "../../fleet/incidents/find";
import type { Findings, Incident, NodeGroup, OddOne } from "../../fleet/incidents/incident";
import { timetableOf } from "../../fleet/incidents/timetable";
import { unpackHistory } from "../shared/fleet/history-codec";
import { unpack } from "../shared/pack";
import { validate } from "../shared/validate";
import type { Packed } from "../shared/view";
import type { TriagePayload } from "./kind";
import { decisionsSchema, type Decisions } from "./protocol";

/** The incidents sorted by what has been decided, each group with the greatest impact first. */
export interface Board {
  /** With the logs as they now are. */
  readonly history: History;
  readonly open: readonly Incident[];
  readonly dismissed: readonly Incident[];
  readonly explained: readonly Incident[];
  readonly oddOnes: readonly OddOne[];
  readonly groups: readonly NodeGroup[];
  readonly notes: readonly string[];
}

/** Incidents do not depend on the logs, so they are found once however often those change. */
const found = new WeakMap<Packed, { measured: History; findings: Findings }>();

export function savedDecisions(payload: TriagePayload): Decisions {
  return validate(decisionsSchema, unpack(payload.decisions));
}

export function boardOf(
  payload: TriagePayload,
  decisions: Decisions = savedDecisions(payload),
): Board {
  const { measured, findings } = findingsOf(payload);
  const history = { ...measured, changes: decisions.changes, outliers: decisions.outliers };
  const incidents = history.clusters.flatMap((cluster) => {
    const { runStarts } = timetableOf(history, chosenSeries(history, { cluster }));
    return findings.incidents
      .filter((incident) => incident.cluster === cluster)
      .map((incident) => ({
        ...incident,
        explainedBy: explanationOf(history, incident, runStarts),
      }));
  });
  incidents.sort((a, b) => b.impact - a.impact);
  const unexplained = incidents.filter(({ explainedBy }) => explainedBy === null);
  const dismissed = new Set(decisions.dismissed);
  return {
    history,
    open: unexplained.filter(({ id }) => !dismissed.has(id)),
    dismissed: unexplained.filter(({ id }) => dismissed.has(id)),
    explained: incidents.filter(({ explainedBy }) => explainedBy !== null),
    oddOnes: findings.oddOnes.filter(({ inGroup }) => !inGroup),
    groups: findings.groups,
    notes: findings.notes,
  };
}

export function findingsOf(payload: Pick<TriagePayload, "history" | "settings">): {
  measured: History;
  findings: Findings;
} {
  const known = found.get(payload.history);
  if (known) return known;
  const measured = unpackHistory(payload.history);
  const findings = findIncidents(measured, { sdFloor: payload.settings.sdFloor });
  found.set(payload.history, { measured, findings });
  return { measured, findings };
}
