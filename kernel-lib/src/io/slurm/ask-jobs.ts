import { randomBytes } from "node:crypto";
import { FleetlensError } from "../../core/error";
import type { ScheduledJob } from "../../diagnose/job/diagnosis";
import { findJob } from "../../diagnose/job/find-job";
import { jobsFromText, startedJobs } from "../../diagnose/slurm/read-jobs";
import { NoSlurm, SlurmRefusal, slurmClient } from "./client";

/**
 * Parts the columns of Slurm's answers. A job's name may hold line breaks and so imitate a row, but
 * its owner cannot know this mark.
 */
const BAR = `|${randomBytes(6).toString("hex")}|`;
const ACCOUNTS = [
  ...["--allusers", "--allocations", "--parsable2", `--delimiter=${BAR}`],
  "--format=JobID,JobIDRaw,User,State,Start,End,NodeList,JobName",
];
const QUEUE = ["--all", "--states=all", `--format=${"%i|%u|%T|%S|%e|%N|%j".replaceAll("|", BAR)}`];

/** The scheduler's jobs, and what it would not say. */
export interface Answer {
  readonly jobs: readonly ScheduledJob[];
  readonly failure?: NoSlurm | SlurmRefusal;
}

/** The controller forgets a job some minutes after its end, and accounting is asked then. */
export async function askJob(id: string): Promise<ScheduledJob> {
  const failures: FleetlensError[] = [];
  const questions = [
    () => ask("scontrol", ["show", "job", id]),
    () => ask("sacct", [...ACCOUNTS, `--jobs=${id}`]),
    askQueue,
  ];
  for (const question of questions) {
    const { jobs, failure } = await question();
    const job = findJob(startedJobs(jobs), id);
    if (job) return job;
    if (jobs.some((one) => one.id.split(/[_+]/)[0] === id || one.id === id)) {
      throw new FleetlensError(`Job ${id} has not started, so it has no nodes to look at.`);
    }
    if (failure) failures.push(failure);
  }
  const refusals = failures.filter((failure) => failure instanceof SlurmRefusal);
  const cause =
    failures.length === questions.length && refusals.length === 0
      ? "There is no scontrol, sacct or squeue on the PATH."
      : [`Slurm did not give job ${id}.`, ...refusals.map(({ message }) => message)].join(" ");
  throw new FleetlensError(
    `${cause} Give their saved output with the option jobs (--jobs), or the job's nodes (--nodes).`,
  );
}

/** The jobs that the controller knows: those that run, and those that have just ended. */
export function askQueue(): Promise<Answer> {
  return ask("squeue", QUEUE);
}

/** The jobs that ran at some time while this one did, as far as Slurm will say. */
export async function askContemporaries({
  start = new Date(),
  end = new Date(),
}: ScheduledJob): Promise<{ jobs?: ScheduledJob[]; notes: string[] }> {
  // Relative times mean the same in whichever zone the site is.
  const ago = (time: Date): string => `now-${Math.max(0, Math.round((Date.now() - +time) / 1000))}`;
  const [queue, accounts] = await Promise.all([
    askQueue(),
    ask("sacct", [...ACCOUNTS, `--starttime=${ago(start)}`, `--endtime=${ago(end)}`]),
  ]);
  if (queue.failure && accounts.failure) {
    return { notes: [queue.failure.message, accounts.failure.message] };
  }
  const jobs = startedJobs([...accounts.jobs, ...queue.jobs]);
  if (!accounts.failure) return { jobs, notes: [] };
  const note =
    "Other jobs that ended more than a few minutes ago are not known without accounting.";
  return { jobs, notes: [`${note} ${accounts.failure.message}`] };
}

async function ask(program: string, args: readonly string[]): Promise<Answer> {
  try {
    const answer = await slurmClient(program, args, { env: { SLURM_TIME_FORMAT: "%s" } });
    const rows = answer.split("\n").filter((line) => line.includes(BAR));
    const text = rows.length > 0 ? rows.join("\n").replaceAll(BAR, "|") : answer;
    return { jobs: text.trim() ? jobsFromText({ name: `the answer of ${program}`, text }) : [] };
  } catch (error) {
    if (error instanceof NoSlurm || error instanceof SlurmRefusal) {
      return { jobs: [], failure: error };
    }
    throw error;
  }
}
