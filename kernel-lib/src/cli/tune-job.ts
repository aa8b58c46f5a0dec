import { checkWritable, writeWhole } from "../io/files/write";
import { exportMapping, type MappingFormat } from "../tuning/mapping/export";
import type { Objective, SearchProgress } from "../tuning/search/options";
import { describeProgress, runSearch } from "../tuning/search/run";
import { loadsOf } from "../tuning/traffic/loads";
import { jobFrom, type JobFlags } from "./job-flags";
import { describeTuning, tuningJson } from "./tune-output";
import { writeOut } from "./write-out";

export interface TuneFlags extends JobFlags {
  readonly out: string;
  readonly outFormat?: MappingFormat;
  readonly objective?: Objective;
  readonly effort?: number;
  readonly seconds?: number;
  readonly format?: "json";
}

const TERMINAL_PAUSE_MS = 100;
const LOG_PAUSE_MS = 2000;

export async function tuneJob(flags: TuneFlags): Promise<void> {
  const { out, objective = "hop-bytes", effort, seconds, seed } = flags;
  const { job, mapping: start } = await jobFrom(flags);
  const { outFormat = job.topology.grid ? "bluegene" : "hostlist" } = flags;
  // What would stop the writing is better found before the search than after it.
  exportMapping(job.topology, { ...start, nodeOf: job.allocation }, outFormat);
  checkWritable(out);

  const progress = new ProgressLine(objective);
  const stop = new AbortController();
  const abort = (): void => stop.abort();
  process.once("SIGINT", abort);
  const options = { start, objective, effort, seconds, seed, signal: stop.signal };
  const mapping = await runSearch(job, { ...options, onProgress: (now) => progress.show(now) });
  progress.end();
  await writeWhole(out, exportMapping(job.topology, mapping, outFormat));
  process.off("SIGINT", abort);

  const [before, after] = [start, mapping].map((one) => loadsOf(job, one));
  const tuning = { job, objective, before, after, finished: progress.isFinished, out };
  await writeOut([flags.format === "json" ? tuningJson(tuning) : describeTuning(tuning)]);
}

/** One line that is rewritten on a terminal, and a line now and then in a log. */
class ProgressLine {
  private latest?: SearchProgress;
  private shownAt = -Infinity;

  constructor(private readonly objective: Objective) {}

  get isFinished(): boolean {
    return this.latest?.share === 1;
  }

  show(progress: SearchProgress): void {
    this.latest = progress;
    const pause = process.stderr.isTTY ? TERMINAL_PAUSE_MS : LOG_PAUSE_MS;
    if (!this.isFinished && performance.now() - this.shownAt >= pause) this.write(progress, "");
  }

  end(): void {
    if (this.latest) this.write(this.latest, "\n");
  }

  private write(progress: SearchProgress, ending: string): void {
    const text = describeProgress(progress, this.objective);
    process.stderr.write(process.stderr.isTTY ? `\r${text}\x1b[K${ending}` : `${text}\n`);
    this.shownAt = performance.now();
  }
}
