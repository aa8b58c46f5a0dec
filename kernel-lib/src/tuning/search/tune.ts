import { exportMapping, type MappingFormat } from "../mapping/export";
import type { PlacedJob } from "../mapping/place";
import { loadsOf } from "../traffic/loads";
import type { Job, Loads } from "../traffic/traffic";
import type { Objective, RunOptions } from "./options";
import { runSearch } from "./run";

export interface Tuning {
  readonly job: Job;
  readonly objective: Objective;
  readonly before: Loads;
  readonly after: Loads;
  /** False if time or the user cut the search short. */
  readonly finished: boolean;
  /** The best mapping, as the text of a file. */
  readonly mapFile: string;
  readonly format: MappingFormat;
}

/** Searches for a better mapping than the job's own, and compares the loads of the two. */
export async function tuneJob(
  { job, mapping: start }: PlacedJob,
  options: Omit<RunOptions, "start">,
  format: MappingFormat = job.topology.grid ? "bluegene" : "hostlist",
): Promise<Tuning> {
  // A format that does not suit the machine is refused before the long search.
  exportMapping(job.topology, { ...start, nodeOf: job.allocation }, format);
  let finished = false;
  const best = await runSearch(job, {
    ...options,
    start,
    onProgress(progress) {
      finished = progress.share === 1;
      options.onProgress?.(progress);
    },
  });
  const [before, after] = [start, best].map((mapping) => loadsOf(job, mapping));
  const mapFile = exportMapping(job.topology, best, format);
  return {
    job,
    objective: options.objective ?? "hop-bytes",
    before,
    after,
    finished,
    mapFile,
    format,
  };
}
