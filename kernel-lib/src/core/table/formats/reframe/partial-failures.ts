// A run that fails part of the way through may give some variables. It has failed the others too.

import { groups, rollups } from "d3-array";
import type { Zone } from "../../../time/zones";
import { caseOf, timeOf, type Run } from "./run";

/** So few that a variable which the test has dropped is soon forgotten. */
const JOBS_COMPARED = 5;
/** A log with a line for each variable may give each line the time of its writing. */
const LONGEST_LOGGING_MS = 60_000;

/** The lines of one run. */
interface Job {
  readonly first: Run;
  readonly time: number;
  readonly names: Set<string>;
  failed?: Run;
}

const keyOf = (run: Run): string =>
  [caseOf(run), run.nodelist, run.jobid, run.time, run.figures.at(0)?.name].join("\n");

/** Adds to a failed run, with no values, the variables that its test usually gives on its nodes. */
export function completeFailures(runs: readonly Run[], zone: Zone): (run: Run) => Run {
  const named = runs.filter(({ figures }) => figures.length > 0);
  const failing = new Set(named.filter(({ failure }) => failure !== "").map(caseOf));
  if (failing.size === 0) return (run) => run;
  const lacking = new Map(
    groups(named, caseOf).flatMap(([key, own]) => (failing.has(key) ? lacksIn(own, zone) : [])),
  );
  return (run) => {
    const names = run.failure === "" ? undefined : lacking.get(keyOf(run));
    if (!names) return run;
    const added = names.map((name) => ({ name, value: "", unit: "" }));
    return { ...run, figures: [...run.figures, ...added] };
  };
}

/** What each failed run of one test case lacks, by its key. */
function lacksIn(runs: readonly Run[], zone: Zone): [key: string, names: string[]][] {
  const jobs = groups(runs, ({ nodelist }) => nodelist)
    .flatMap(([, own]) => jobsOf(own, zone))
    .sort((a, b) => a.time - b.time);
  const pastByNodes = new Map<string, Job[]>();
  const lacks: [string, string[]][] = [];
  for (const [index, job] of jobs.entries()) {
    const past = pastByNodes.get(job.first.nodelist) ?? [];
    pastByNodes.set(job.first.nodelist, [...past, job].slice(-JOBS_COMPARED));
    if (!job.failed) continue;
    const others = past.length > 0 ? past : jobs.slice(Math.max(index - JOBS_COMPARED, 0), index);
    const names = usualIn(others).filter((name) => !job.names.has(name));
    // Otherwise a test that keeps failing would make the lack usual.
    for (const name of names) job.names.add(name);
    if (names.length > 0) lacks.push([keyOf(job.failed), names]);
  }
  return lacks;
}

function jobsOf(runs: readonly Run[], zone: Zone): Job[] {
  const timed = runs.map((run) => ({ run, time: timeOf(run, zone) }));
  const jobs: Job[] = [];
  for (const { run, time } of timed.sort((a, b) => a.time - b.time)) {
    let job = jobs.at(-1);
    if (!job || !continues(job, run, time)) {
      job = { first: run, time, names: new Set() };
      jobs.push(job);
    }
    for (const { name } of run.figures) job.names.add(name);
    if (run.failure !== "") job.failed ??= run;
  }
  return jobs;
}

function continues(job: Job, { jobid, figures }: Run, time: number): boolean {
  if (jobid !== job.first.jobid) return false;
  const isNew = figures.every(({ name }) => !job.names.has(name));
  return time === job.time || (isNew && time - job.time < LONGEST_LOGGING_MS);
}

function usualIn(jobs: readonly Job[]): string[] {
  const counts = rollups(
    jobs.flatMap(({ names }) => [...names]),
    ({ length }) => length,
    (name) => name,
  );
  return counts.flatMap(([name, count]) => (count * 2 >= jobs.length ? name : []));
}
