import { FleetlensError, quote, type Place } from "../../core/error";
import { countOf } from "../../core/format";
import { expandHostlist } from "../../core/hostlist";
import { NOTHING } from "../../core/table/formats/sacct-fields";
import { parseDuration } from "../../core/time/duration";
import { readTimeText, type TimeSpelling } from "../../core/time/option";
import type { ScheduledJob } from "../job/diagnosis";
import { isJobId } from "../job/find-job";

export type Field =
  "id" | "rawId" | "nodes" | "nodeCount" | "name" | "user" | "state" | "start" | "end" | "elapsed";

/** What one of Slurm's commands says of a job, still as text. */
export interface JobRow extends Partial<Record<Field, string>> {
  readonly place: Place;
}

/** The end that Slurm gives for such a job is only its time limit. */
const NOT_ENDED = /^(?:R|RUNNING|S|SUSPENDE?D?|ST|STOPPED|CF|CONFIGUR\w*)$/;
/** Seconds since 1970, or a time that names its zone. */
const ABSOLUTE_TIME = /^\d+$|(?:Z|UTC|GMT|[+-]\d\d:?\d\d)$/;

/** The forms in which nothing is cut, and the one column of free text comes last. */
export const FORMS: string =
  "Save scontrol show job, squeue --format='%i|%u|%T|%S|%e|%N|%j', or " +
  "sacct --parsable2 --format=JobID,User,State,Start,End,NodeList,JobName.";

const known = (text: string | undefined): string | undefined =>
  text === undefined || NOTHING.test(text) ? undefined : text;

/** A job that has not started has no nodes. */
export function jobOfRow(row: JobRow, spelling: TimeSpelling): ScheduledJob {
  const { id = "", rawId, place } = row;
  const nodes = nodesOf(row);
  const [name, user, state] = [row.name, row.user, row.state?.split(" ")[0]].map(known);
  if (nodes.length === 0) return { id, nodes, ...(state && { state }) };
  if (!isJobId(id)) {
    throw new FleetlensError(`${quote(id)} is not a whole job id. ${FORMS}`, place);
  }
  const timeOf = (text: string | undefined): number => {
    const time = text === undefined ? NaN : readTimeText(text, spelling);
    if (text === undefined || Number.isFinite(time)) return time;
    const remedy = "Save it again with SLURM_TIME_FORMAT=%s, in a column that is wide enough.";
    throw new FleetlensError(`${quote(text)} is not a whole date and time. ${remedy}`, place);
  };
  const start = timeOf(known(row.start));
  const statedEnd =
    row.end === undefined ? start + durationOf(row.elapsed) : timeOf(known(row.end));
  const end = NOT_ENDED.test(state ?? "") ? NaN : statedEnd;
  return {
    id,
    ...(rawId !== undefined && rawId !== id && { rawId }),
    nodes,
    ...(name && { name }),
    ...(user && { user }),
    ...(state && { state }),
    ...(start > 0 && { start: new Date(start) }),
    ...(end > 0 && { end: new Date(end) }),
    ...(!spelling.timeZone &&
      start > 0 &&
      !ABSOLUTE_TIME.test(row.start ?? "") && { zoneAssumed: true }),
  };
}

function nodesOf({ id = "", nodes: hostlist, nodeCount = "", place }: JobRow): string[] {
  const text = known(hostlist);
  if (text === undefined) return [];
  const cut = (how: string): FleetlensError =>
    new FleetlensError(`The nodes of job ${quote(id)} are cut short: ${how}. ${FORMS}`, place);
  if (/[+,]$|\[[^\]]*$/.test(text)) throw cut(quote(text));
  const nodes = expandHostlist(text, place);
  // A job that is ending lists only the nodes that it still holds, but counts them likewise.
  if (Number(nodeCount) > nodes.length) {
    throw cut(`${quote(text)} is not ${countOf(Number(nodeCount), "node")}`);
  }
  return nodes;
}

/** In milliseconds, from a clock or plain seconds. NaN for anything else. */
function durationOf(text = ""): number {
  return (/^\d+$/.test(text) ? Number(text) : parseDuration(text, "minutes")) * 1000;
}
