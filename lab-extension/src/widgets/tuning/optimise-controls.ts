import {
  changeOf,
  formatChange,
  runSearch,
  type Job,
  type Loads,
  type Mapping,
  type Objective,
  type SearchProgress,
} from "../../../../kernel-lib/src/browser";
import { button, element, labelled, select } from "../shared/dom";

const OBJECTIVES = [
  ["hop-bytes", "hop-bytes"],
  ["max-link-load", "busiest link"],
] as const;

export interface OptimiseControls {
  readonly node: HTMLElement;
  /** Shows its progress. Once cancelled, it resolves with the best mapping so far. */
  search(job: Job, start: Mapping, startLoads: Loads): Promise<Mapping>;
  cancel(): void;
}

export function createOptimiseControls(onStart: () => void): OptimiseControls {
  let objective: Objective = "hop-bytes";
  let running: AbortController | undefined;
  let searches = 0;
  const objectives = select(OBJECTIVES, objective, (value) => (objective = value));
  const toggle = button("", "", () => (running ? running.abort() : onStart()));
  const bar = element("progress", { ariaLabel: "Search progress" });
  const gain = element("span", { className: "fl-muted" });
  const progress = element("div", { className: "fl-progress" }, bar, gain);
  const setRunning = (controller: AbortController | undefined): void => {
    running = controller;
    objectives.disabled = running !== undefined;
    progress.hidden = !running;
    toggle.textContent = running ? "Cancel" : "Optimise";
    toggle.title = running
      ? "Stop, and keep the best mapping so far"
      : "Search for a better mapping, starting from this one";
  };
  const onProgress = ({ share, cost, startCost }: Omit<SearchProgress, "best">): void => {
    bar.value = share;
    gain.textContent = formatChange(changeOf(cost, startCost));
  };
  setRunning(undefined);

  const row = element("div", { className: "fl-field" }, labelled("Reduce", objectives), toggle);
  return {
    node: element("div", {}, row, progress),
    cancel: () => running?.abort(),
    async search(job, start, startLoads) {
      const controller = new AbortController();
      setRunning(controller);
      onProgress({ share: 0, cost: 0, startCost: 0 });
      try {
        // A second search from the same start is another try, not a repeat.
        const options = { start, objective, seed: ++searches, onProgress };
        const { nodeOf } = await runSearch(
          job,
          { ...options, signal: controller.signal },
          startLoads,
        );
        return { name: `optimised for ${objectives.selectedOptions[0].text}`, nodeOf };
      } finally {
        setRunning(undefined);
      }
    },
  };
}
