import { aNumber, oneOf, type Rules } from "../../core/options";
import type { Mapping } from "../traffic/traffic";

export type Objective = "hop-bytes" | "max-link-load";

export const OBJECTIVES: readonly Objective[] = ["hop-bytes", "max-link-load"];

export interface SearchOptions {
  /** The mapping to beat. Default: the default mapping. */
  readonly start?: Mapping;
  /** What to lower. Default: "hop-bytes". */
  readonly objective?: Objective;
  /** The same seed and effort give the same mapping. Default: 1. */
  readonly seed?: number;
  /** Multiplies the number of moves tried, and so the time. Default: 1. */
  readonly effort?: number;
}

export interface SearchProgress {
  /** How much of the search is done, from 0 to 1. */
  readonly share: number;
  /** The objective's value for the best mapping so far, and for the start. */
  readonly cost: number;
  readonly startCost: number;
  best(): Mapping;
}

export interface RunOptions extends SearchOptions {
  /** Cuts the search short after this long. */
  readonly seconds?: number;
  /** Aborting ends the search with the best mapping so far. */
  readonly signal?: { readonly aborted: boolean };
  readonly onProgress?: (progress: SearchProgress) => void;
}

export const RUN_OPTIONS: readonly (keyof RunOptions)[] = [
  "start",
  "objective",
  "seed",
  "effort",
  "seconds",
  "signal",
  "onProgress",
];

export const SEARCH_RULES: Rules = {
  objective: oneOf(OBJECTIVES),
  effort: aNumber("a number above 0", (effort) => effort > 0 && effort < Infinity),
  seconds: aNumber("a number above 0", (seconds) => seconds > 0),
};
