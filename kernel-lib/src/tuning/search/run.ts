import { formatNumber } from "../../core/format";
import type { Job, Mapping } from "../traffic/traffic";
import type { Objective, RunOptions, SearchProgress } from "./options";
import { searchMapping } from "./search";

const SLICE_MS = 25;

/** Runs a search in slices, between which the page or kernel gets on with other things. */
export async function runSearch(job: Job, options: RunOptions = {}): Promise<Mapping> {
  const { seconds = Infinity, signal, onProgress } = options;
  const deadline = performance.now() + seconds * 1000;
  const search = searchMapping(job, options);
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

/** A message rather than a timer, which a browser slows to one a second in a hidden tab. */
function nextTurn(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.addEventListener("message", () => {
      port1.close();
      resolve();
    });
    port1.start();
    port2.postMessage(undefined);
  });
}

/** `Searched 40%: hop-bytes 18770 → 3072` */
export function describeProgress(progress: SearchProgress, objective?: Objective): string {
  const { share, startCost, cost } = progress;
  const figure = objective === "max-link-load" ? "busiest link" : "hop-bytes";
  const change = [startCost, cost].map((value) => formatNumber(value, 6)).join(" → ");
  return `Searched ${Math.floor(share * 100)}%: ${figure} ${change}`;
}
