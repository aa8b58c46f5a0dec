import { checkArgument } from "../core/arguments";
import { rejectUnknownOptions } from "../core/options";
import { withProgress } from "../io/progress";
import { aTopology, type Topology } from "../network/topology/topology";
import { placeJob } from "../tuning/mapping/place";
import { RUN_OPTIONS, type RunOptions, type SearchProgress } from "../tuning/search/options";
import { describeProgress, runSearch } from "../tuning/search/run";
import { describeRouting, JOB_OPTIONS } from "../tuning/traffic/job";
import {
  MODEL_LABEL,
  type JobOptions,
  type Mapping,
  type Traffic,
} from "../tuning/traffic/traffic";
import { cellLine, withInterruption } from "./cell-progress";

export interface OptimiseOptions extends JobOptions, Omit<RunOptions, "start"> {
  /** The mapping to beat, or the name of one. Default: "default". */
  readonly start?: Mapping | string;
}

/**
 * Searches for the mapping with the fewest hop-bytes, or the least load on the busiest link. The
 * result is never worse than the start. In a notebook it shows its progress, unless `onProgress`
 * takes that over, and stops when the cell is interrupted.
 */
export async function optimiseMapping(
  topology: Topology,
  traffic: Traffic,
  options: OptimiseOptions = {},
): Promise<Mapping> {
  checkArgument("optimiseMapping", topology, aTopology);
  rejectUnknownOptions(options, [...JOB_OPTIONS, ...RUN_OPTIONS]);
  const { job, mapping } = placeJob(topology, traffic, { ...options, mapping: options.start });
  const describe = (progress: SearchProgress): string =>
    `${describeProgress(progress, options.objective)}\nRouting: ${describeRouting(job)}. ${MODEL_LABEL}.`;
  return withInterruption((interruption) =>
    withProgress(cellLine(), (say) =>
      runSearch(job, {
        ...options,
        start: mapping,
        signal: {
          get aborted() {
            return interruption.aborted || options.signal?.aborted === true;
          },
        },
        onProgress: options.onProgress ?? ((progress) => say(describe(progress))),
      }),
    ),
  );
}
