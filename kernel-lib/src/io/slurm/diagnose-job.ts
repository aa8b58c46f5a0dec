import { checkArgument } from "../../core/arguments";
import { FleetlensError } from "../../core/error";
import { countOf } from "../../core/format";
import { parseNodeList } from "../../core/node-list";
import { checkValues, isRecord, isText, rule, theOption } from "../../core/options";
import { readTimeOption, type TimeOption } from "../../core/time/option";
import type { JobDiagnosis, ScheduledJob } from "../../diagnose/job/diagnosis";
import { findJob, isJobId } from "../../diagnose/job/find-job";
import { rankSuspects, type JobEvidence } from "../../diagnose/job/rank-suspects";
import { checkWatchOptions } from "../../fleet/account/watched";
import { aHistory } from "../../fleet/history/history";
import { somePortCounters } from "../../network/counters/port-counters";
import { someRoutes } from "../../network/routes/routes";
import { aTopology } from "../../network/topology/topology";
import { askContemporaries, askJob } from "./ask-jobs";

/** A job that is known by where, and perhaps when, it ran. */
export interface JobPlace {
  /** A hostlist, or names. */
  readonly nodes: string | readonly string[];
  readonly start?: TimeOption;
  readonly end?: TimeOption;
}

/** A job's id, a hostlist, its nodes and times, or one of those that `readJobs` gives. */
export type JobGiven = number | string | JobPlace | ScheduledJob;

/** A job, and those among which its neighbours are sought. */
export interface FoundJob {
  readonly job: ScheduledJob;
  readonly jobs?: readonly ScheduledJob[];
  readonly notes: readonly string[];
}

const isNames = (value: unknown): boolean => Array.isArray(value) && value.every(isText);
const aJob = rule(
  'a job id, a hostlist such as "cn[01-16]", or { nodes, start, end }',
  (value) =>
    isText(value) ||
    (typeof value === "number" && isJobId(String(value))) ||
    (isRecord(value) && (isText(value.nodes) || isNames(value.nodes))),
);
const NEED_TOPOLOGY = ["before", "routes", "counters"] as const;
const RULES = {
  history: aHistory,
  topology: { ...aTopology, expected: "a topology" },
  routes: someRoutes,
  counters: somePortCounters,
  jobs: rule(
    "jobs, such as await readJobs(file) gives",
    (value) =>
      Array.isArray(value) &&
      value.every((job) => isRecord(job) && isText(job.id) && isNames(job.nodes)),
  ),
};

/**
 * Is a job slow because of a node or the network? It ranks the suspects, with whichever of history,
 * topology, routes and counters it is given. For an id, it asks Slurm unless it is given `jobs`.
 *
 * @example
 * const { summary, suspects } = await diagnoseJob(4711, { history, topology, routes, counters });
 */
export async function diagnoseJob(job: JobGiven, options: JobEvidence = {}): Promise<JobDiagnosis> {
  checkArgument("diagnoseJob", job, aJob);
  checkWatchOptions(options, [...Object.keys(RULES), ...NEED_TOPOLOGY]);
  checkValues(options, RULES);
  checkHasTopology(options);
  return diagnoseFound(await lookUpJob(job, options.jobs), options);
}

export function checkHasTopology(
  options: Partial<Record<"topology" | (typeof NEED_TOPOLOGY)[number], unknown>>,
): void {
  const orphan = NEED_TOPOLOGY.find((name) => options[name] !== undefined);
  if (!orphan || options.topology !== undefined) return;
  throw new FleetlensError(
    `Give ${theOption("topology")} with ${theOption(orphan)}, to say what is cabled to what.`,
  );
}

export function diagnoseFound({ job, jobs, notes }: FoundJob, evidence: JobEvidence): JobDiagnosis {
  const diagnosis = rankSuspects(job, { ...evidence, jobs });
  return { ...diagnosis, notes: [...diagnosis.notes, ...notes] };
}

export async function lookUpJob(
  given: JobGiven,
  jobs?: readonly ScheduledJob[],
): Promise<FoundJob> {
  if (typeof given === "object") return { job: jobAt(given), jobs, notes: [] };
  const id = String(given).trim();
  if (!isJobId(id)) return { job: jobAt({ nodes: id }), jobs, notes: [] };
  if (jobs) {
    const job = findJob(jobs, id);
    if (job) return { job, jobs, notes: [] };
    throw new FleetlensError(
      `Job ${id} is not among the ${countOf(jobs.length, "started job")} that were given. Check the id, or leave out ${theOption("jobs")} to ask Slurm.`,
    );
  }
  const job = await askJob(id);
  return { job, ...(await askContemporaries(job)) };
}

function jobAt(place: JobPlace | ScheduledJob): ScheduledJob {
  const nodes = [...new Set(isText(place.nodes) ? parseNodeList(place.nodes) : place.nodes)];
  if (nodes.length === 0) throw new FleetlensError("The job has no nodes. Give at least one.");
  const [start, end] = (["start", "end"] as const).map((name) =>
    place[name] === undefined ? undefined : new Date(readTimeOption(name, place[name])),
  );
  if (start && end && end < start) {
    throw new FleetlensError("The job ends before it starts. Check the two times.");
  }
  return { ...place, id: "id" in place && isText(place.id) ? place.id : "", nodes, start, end };
}
