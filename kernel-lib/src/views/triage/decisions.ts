import { FleetlensError, quote } from "../../core/error";
import { expandHostlist } from "../../core/hostlist";
import { unknownName } from "../../core/names";
import { readTimeText } from "../../core/time/option";
import { appliesTo, type History, type Series } from "../../fleet/history/history";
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
  const scope = nodes.trim() === "all" ? "all" : typedNodes(series, nodes.trim());
  return {
    type: "changelog",
    entries: [{ time, clusters, nodes: scope, type: "marked", description }],
  };
}

/** Unlike the overview's filter, it takes no part of a name for the whole. */
function typedNodes(series: readonly Series[], text: string): string[] {
  const known = new Set(series.map(({ node }) => node));
  const hostlist = text.replace(/(?<=^|[\s,])\d+-\d+(?=$|[\s,])(?![^[]*\])/g, (range) =>
    known.has(range) ? range : `[${range}]`,
  );
  const names = known.has(text) ? [text] : expandHostlist(hostlist);
  if (names.length === 0) throw new FleetlensError(`Name the nodes, or give ${quote("all")}.`);
  const unknown = names.find((name) => !known.has(name));
  if (unknown !== undefined) throw unknownName("node", unknown, [...known]);
  return [...new Set(names)];
}
