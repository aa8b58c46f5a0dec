import { formatNumber } from "../../core/format";
import { nextTurn, SLICE_MS } from "../../core/steps";
import type { Job, Loads, Mapping } from "../traffic/traffic";
import type { Objective, RunOptions, SearchProgress } from "./options";
import { searchMapping } from "./search";

/** Runs a search in slices, between which the page or kernel gets on with other things. */
export async function runSearch(
  job: Job,
  options: RunOptions = {},
  startLoads?: Loads,
): Promise<Mapping> {
  const { seconds = Infinity, signal, onProgress } = options;
  const deadline = performance.now() + seconds * 1000;
  const search = searchMapping(job, options, startLoads);
  let sliceEnd = 0;
  for (;;) {
    const step = search.next();
    if (step.done) return step.value;
    if (performance.now() < sliceEnd && step.value.share < 1) continue;
    onProgress?.(step.value);
    await nextTurn();
    if (signal?.aborted || performance.now() >= deadline) return step.value.best();
    sliceEnd = Math.min(performance.now() + SLICE_MS, deadline);
  }
}

/** `Searched 40%: hop-bytes 18770 → 3072` */
export function describeProgress(progress: SearchProgress, objective?: Objective): string {
  const { share, startCost, cost } = progress;
  const figure = objective === "max-link-load" ? "busiest link" : "hop-bytes";
  const change = [startCost, cost].map((value) => formatNumber(value, 6)).join(" → ");
  return `Searched ${Math.floor(share * 100)}%: ${figure} ${change}`;
}
