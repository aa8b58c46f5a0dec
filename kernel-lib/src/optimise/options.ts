import { FleetlensError } from "../support/error";
import { unknownName } from "../support/names";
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

export function checkOptions({ objective, seed, effort, seconds }: RunOptions): void {
  if (objective !== undefined && !OBJECTIVES.includes(objective)) {
    throw unknownName("objective", objective, OBJECTIVES);
  }
  if (seed !== undefined && !Number.isSafeInteger(seed)) {
    throw new FleetlensError("The seed must be a whole number, such as 1.");
  }
  if (effort !== undefined && !(Number.isFinite(effort) && effort > 0)) {
    throw new FleetlensError("The effort must be a number above 0. The default is 1.");
  }
  if (seconds !== undefined && !(typeof seconds === "number" && seconds > 0)) {
    throw new FleetlensError("The time budget must be a number of seconds above 0.");
  }
}
