/** Work that pauses every few milliseconds, and says each time what share of it is done. */
export type Steps<Result = void> = Generator<number, Result, void>;

/** Makes `steps` the stretch of a larger piece of work between two shares. */
export function* between<Result>(from: number, to: number, steps: Steps<Result>): Steps<Result> {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
    yield from + (to - from) * step.value;
  }
}

/** About how many array entries to visit between two pauses. */
export const WORK_PER_STEP = 200_000;

/** A relative difference below this is put down to rounding. */
export const ROUNDING = 1e-9;

/** Uniform from 0 up to, not including, 1. */
export type Random = () => number;
