import { FleetlensError } from "../../core/error";
import { isAll } from "../../core/node-list";
import { readTimeText } from "../../core/time/option";
import { appliesTo, type History, type Series } from "../../fleet/history/history";
import { findSeries } from "../../fleet/history/node-index";
import type { Incident } from "../../fleet/incidents/incident";
import { suggestLogs } from "../../fleet/incidents/suggest";
import type { Decision, Decisions } from "./protocol";

export function withDecision(before: Decisions, decision: Decision): Decisions {
  if (decision.type === "changelog") {
    const changes = [...before.changes, ...decision.entries].sort((a, b) => a.time - b.time);
    return { ...before, changes };
  }
  if (decision.type === "outliers") {
    return { ...before, outliers: [...before.outliers, ...decision.entries] };
  }
  const others = before.dismissed.filter((id) => id !== decision.id);
  return { ...before, dismissed: decision.type === "dismiss" ? [...others, decision.id] : others };
}

/** With no description, the entries say what moved. */
export function acceptance(incident: Incident, description: string): Decision {
  const { changes, outliers } = suggestLogs([incident]);
  const described = <Entry>(entry: Entry): Entry =>
    description === "" ? entry : { ...entry, description };
  return incident.kind === "shift"
    ? { type: "changelog", entries: changes.map(described) }
    : { type: "outliers", entries: outliers.map(described) };
}

/** Gives outliers the time of their job, for the date column of their log. */
export function dated({ job, jobids, time, series }: History, decision: Decision): Decision {
  if (decision.type !== "outliers") return decision;
  const entries = decision.entries.map((entry) => {
    const { start } = series.find((one) => appliesTo(entry, one)) ?? series[0];
    return { ...entry, time: time[job.indexOf(jobids.indexOf(entry.jobid), start)] };
  });
  return { ...decision, entries };
}

/** A change as it was typed, for the series of one cluster. The date is in UTC. */
export function typedChange(
  series: readonly Series[],
  { date, nodes, description }: Record<"date" | "nodes" | "description", string>,
): Decision {
  const time = readTimeText(date, {});
  if (Number.isNaN(time)) throw new FleetlensError("Give the date and time of the change.");
  const clusters = [series[0].cluster];
  const list = nodes.trim();
  if (list === "") throw new FleetlensError('Name the nodes, or give "all".');
  const scope = isAll(list)
    ? "all"
    : [...new Set(findSeries(series, [list]).map(({ node }) => node))];
  return {
    type: "changelog",
    entries: [{ time, clusters, nodes: scope, type: "marked", description }],
  };
}
