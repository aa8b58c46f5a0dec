import { DAY } from "../../core/time/zones";
import { inScope } from "../history/history";
import type { Link } from "./match";
import { countValues, type NodeReading, type Reading } from "./reading";
import type { Member, ToldAlert, ToldEvent } from "./state";
import type { Stay } from "./stays";

// An all-clear is a claim. These rules say when a run has read enough to make it.

export type Ending = Required<Pick<ToldEvent, "time" | "cause">>;

/** Whether the end that a run found for a stay is also the end of what was told. */
export function isBelievedEnd(
  { stay, told, member }: Link,
  read: Reading,
  isMoved: boolean,
): boolean {
  if (stay.freed?.cause === "accepted") return true;
  const node = read.nodes.get(member.node);
  if (!node || !hasRead(node, member)) return false;
  // A window that starts in or near a fault may take the bad level for the one to return to.
  const hasPast = !isMoved && node.first <= +member.since;
  return hasPast || told.kind === "failed" || isSameLevel(stay, told, member);
}

function isSameLevel(stay: Stay, told: ToldAlert, member: Member): boolean {
  return told.metrics.slice(0, 1).every(({ name, change }) => {
    const [before, now] = [member, stay].map(
      ({ metrics }) => metrics.find((metric) => metric.name === name)?.expected ?? NaN,
    );
    return change === null || Math.abs(now - before) < Math.abs(change) / 2;
  });
}

/** Why a node that this run finds in no alert has left its own. Undefined if the run cannot know. */
export function endOfVanished(told: ToldAlert, member: Member, read: Reading): Ending | undefined {
  const node = read.nodes.get(member.node);
  const isRead = node !== undefined && hasRead(node, member);
  // An entry that is dated back, to the day of the first bad run, takes the alert out of the past.
  const from = isRead ? +member.since - Math.max(DAY, read.coverage.interval ?? 0) : +member.seen;
  const { latest } = read.coverage;
  const entry = read.changes.find(({ time, nodes }) => time >= from && inScope(nodes, member.node));
  if (entry && entry.time <= +latest) return { time: latest, cause: "accepted" };
  if (!node || node.last < +member.seen) return undefined;
  const wasWhollySilent = member.metrics.length === 0 && +member.seen - +member.since < DAY;
  if (wasWhollySilent && node.last > +member.seen) return { time: latest, cause: "recovered" };
  return hasReadAsMuch(told, read) ? { time: latest, cause: "withdrawn" } : undefined;
}

function hasRead(node: NodeReading, { seen, metrics }: Member): boolean {
  return node.last >= +seen && metrics.every(({ name }) => node.metrics.has(name));
}

/** What a later run must read at the least before it may withdraw the alert. */
export function basisOf(told: ToldAlert, read: Reading): ToldAlert["basis"] {
  const before = read.coverage.latest;
  return { before, values: countValues(read, metricsOf(told), before), nodes: read.nodes.size };
}

export function hasReadAsMuch(told: ToldAlert, read: Reading): boolean {
  const { basis } = told;
  if (!basis || read.coverage.latest < basis.before || read.nodes.size < basis.nodes) return false;
  const metrics = metricsOf(told);
  return (
    metrics.every((name) => read.counts.has(name)) &&
    countValues(read, metrics, basis.before) >= basis.values
  );
}

export function metricsOf({ members }: ToldAlert): string[] {
  return [...new Set(members.flatMap(({ metrics }) => metrics.map(({ name }) => name)))];
}
