import { anyText, checkOptions } from "../../core/options";
import type { TextOptions } from "../../core/table/options";
import type { TimeSpelling } from "../../core/time/option";
import type { ScheduledJob } from "../../diagnose/job/diagnosis";
import { jobsFromText, startedJobs } from "../../diagnose/slurm/read-jobs";
import { decodeFile } from "../../network/topology/formats/text-file";
import { readWhole } from "../network/read-topology";
import { askQueue } from "./ask-jobs";

export interface ReadJobsOptions extends TextOptions, Pick<TimeSpelling, "timeZone"> {}

/**
 * The jobs that have started, from the saved output of scontrol, squeue or sacct. With no source,
 * it asks squeue for those that run now.
 */
export async function readJobs(
  source?: string | URL | readonly (string | URL)[],
  options: ReadJobsOptions = {},
): Promise<ScheduledJob[]> {
  checkOptions(options, { timeZone: anyText }, ["encoding"]);
  if (source === undefined) {
    const { jobs, failure } = await askQueue();
    if (failure) throw failure;
    return startedJobs(jobs).filter(({ end }) => !end);
  }
  const files = await Promise.all([source].flat().map((one) => readWhole("jobs", one, options)));
  return startedJobs(files.flatMap((file) => jobsFromText(decodeFile(file), options)));
}
