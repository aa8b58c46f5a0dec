import type { TimeSpelling } from "../../core/time/option";
import { isJson } from "../../network/topology/formats/json";
import type { TextFile } from "../../network/topology/formats/text-file";
import type { ScheduledJob } from "../job/diagnosis";
import { jsonRows } from "./job-json";
import { jobOfRow } from "./job-row";
import { tableRows } from "./job-table";
import { isScontrol, scontrolRows } from "./scontrol";

/** Reads what scontrol, squeue or sacct printed. Which of them it was is found from the content. */
export function jobsFromText(file: TextFile, spelling: TimeSpelling = {}): ScheduledJob[] {
  if (file.text.trim() === "No jobs in the system") return [];
  const rowsOf = isJson(file.text) ? jsonRows : isScontrol(file) ? scontrolRows : tableRows;
  return Array.from(rowsOf(file), (row) => jobOfRow(row, spelling));
}

/** The jobs that have started, once each. A later word on a job, as after a requeue, counts. */
export function startedJobs(jobs: readonly ScheduledJob[]): ScheduledJob[] {
  const started = jobs.filter(({ nodes }) => nodes.length > 0);
  return [...new Map(started.map((job) => [job.id, job])).values()];
}
