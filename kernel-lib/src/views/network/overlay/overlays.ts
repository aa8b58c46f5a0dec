import { objectWith } from "../../../core/arguments";
import { formatCount } from "../../../core/format";
import { isRecord, isText, rule, type Rule } from "../../../core/options";
import type { JobDiagnosis, ScheduledJob } from "../../../diagnose/job/diagnosis";
import type { FabricHealth } from "../../../network/health/finding";
import { checkRoutesFit, someRoutes, type Routes } from "../../../network/routes/routes";
import type { Topology } from "../../../network/topology/topology";
import { takeWithin } from "../../shared/pack";
import { isDiagnosis, listFindings, type FindingList } from "./finding-list";
import { jobNamed, listJob, type ListedJob } from "./job-list";

/** What to show over a network, besides its counters. */
export interface OverlayOptions {
  /** From `fabricHealth` or `diagnoseJob`. They are listed beside the picture, and marked in it. */
  readonly findings?: FabricHealth | JobDiagnosis;
  /** The jobs to choose from, as `readJobs` gives them. */
  readonly jobs?: readonly ScheduledJob[];
  /** The job to light at first: its id, a hostlist, or the job itself. Default: a diagnosis's own. */
  readonly job?: string | ScheduledJob;
  /** The forwarding tables, from `readRoutes`. Without them, paths are modelled. */
  readonly routes?: Routes;
}

export interface Overlays {
  readonly list?: FindingList;
  readonly jobs: readonly ListedJob[];
  /** The id of the job that is lit at first. */
  readonly job?: string;
  readonly routes?: Routes;
  /** What was left out, and the doubts about the tables, in sentences. */
  readonly notes: readonly string[];
}

export const NO_OVERLAYS: Overlays = { jobs: [], notes: [] };

const isJob = (job: unknown): boolean =>
  isRecord(job) && isText(job.id) && Array.isArray(job.nodes) && job.nodes.every(isText);
const aHealth = objectWith("", "findings", "checked", "notes");
const aDiagnosis = objectWith("", "suspects", "job", "notes");

export const OVERLAY_RULES: Readonly<Record<keyof OverlayOptions, Rule>> = {
  findings: rule(
    "what fabricHealth or diagnoseJob gives",
    (found) => aHealth.accepts(found) || aDiagnosis.accepts(found),
  ),
  jobs: rule(
    'an array of jobs such as { id: "7", nodes: ["cn1"] }, as await readJobs(file) gives',
    (jobs) => Array.isArray(jobs) && jobs.every(isJob),
  ),
  job: rule("a job, or its id or a hostlist as text", (job) => isText(job) || isJob(job)),
  routes: someRoutes,
};

/** For the names of the jobs' nodes: some 200,000 of them. */
const MOST_CHARACTERS = 2_000_000;

export function overlaysOf(topology: Topology, options: OverlayOptions): Overlays {
  const { findings, jobs: given = [], routes } = options;
  if (routes) checkRoutesFit(topology, routes);
  const diagnosis = findings && isDiagnosis(findings) ? findings : undefined;
  const wanted = options.job ?? diagnosis?.job;
  const all = [...(diagnosis ? jobsOf(diagnosis) : []), ...given].map(listJob);
  const chosen = isText(wanted) ? jobNamed(topology, all, wanted) : wanted && listJob(wanted);
  const others = distinct(all).filter(({ id }) => id !== chosen?.id);
  const kept = takeWithin(others, MOST_CHARACTERS);
  const leftOut = formatCount(others.length - kept.length);
  const list = findings && listFindings(topology, findings);
  const notes = routes?.warnings.filter((doubt) => !list?.notes.join().includes(doubt)) ?? [];
  if (kept.length < others.length) {
    notes.push(`To keep the notebook small, the menu of jobs leaves out the last ${leftOut}.`);
  }
  return { list, jobs: chosen ? [chosen, ...kept] : kept, job: chosen?.id, routes, notes };
}

/** Its own job, and then its neighbours. */
function jobsOf({ job, suspects }: JobDiagnosis): ScheduledJob[] {
  const neighbours = suspects.filter((suspect) => suspect.kind === "neighbour");
  return [job, ...neighbours.map(({ job: id, name, user, nodes }) => ({ id, name, user, nodes }))];
}

/** A job that was requeued is listed once for each of its runs. The first stands for them. */
function distinct(jobs: readonly ListedJob[]): ListedJob[] {
  const seen = new Set<string>();
  return jobs.filter(({ id }) => !seen.has(id) && seen.add(id));
}
