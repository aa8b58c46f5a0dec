/** Work that pauses every few milliseconds, and says each time what share of it is done. */
export type Steps<Result = void> = Generator<number, Result, void>;

/** About how many array entries to visit between two pauses. */
export const WORK_PER_STEP = 200_000;
/** How long work may go on before the page or kernel gets a turn. */
export const SLICE_MS = 25;

/** Makes `steps` the stretch of a larger piece of work between two shares. */
export function* between<Result>(from: number, to: number, steps: Steps<Result>): Steps<Result> {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
    yield from + (to - from) * step.value;
  }
}

/** Does all the work with no pause. */
export function atOnce<Result>(steps: Steps<Result>): Result {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}

/** Does the work in slices, with other things in between. Undefined if `signal` ends it early. */
export async function inSlices<Result>(
  steps: Steps<Result>,
  signal: AbortSignal,
  onPause: (share: number) => void,
): Promise<Result | undefined> {
  let sliceEnd = performance.now() + SLICE_MS;
  while (!signal.aborted) {
    const step = steps.next();
    if (step.done) return step.value;
    if (performance.now() < sliceEnd) continue;
    onPause(step.value);
    await nextTurn();
    sliceEnd = performance.now() + SLICE_MS;
  }
  return undefined;
}

/** A message rather than a timer, which a browser slows to one a second in a hidden tab. */
export function nextTurn(): Promise<void> {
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
