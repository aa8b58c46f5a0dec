import type { Frame } from "../../network/counters/frame";

/** The latest frames that were measured under the present settings, once those had settled. */
export class SteadyFrames {
  private readonly arrivals = new WeakMap<Frame, number>();
  private isAccepting = true;
  private since = -Infinity;
  private clockOffset = 0;

  /** `kept` gives the stream's frames, which are within its limits on memory. */
  constructor(
    private readonly kept: () => Frame[],
    private readonly milliseconds: number,
  ) {}

  /** The time by the frames' own clock, which a source may set. */
  get now(): number {
    return Date.now() + this.clockOffset;
  }

  add(frame: Frame): void {
    if (frame.time !== undefined) this.clockOffset = frame.time - Date.now();
    if (this.isAccepting) this.arrivals.set(frame, performance.now());
  }

  pause(): void {
    this.isAccepting = false;
  }

  resume(): void {
    this.isAccepting = true;
  }

  /** For when the settings have changed. */
  forget(): void {
    this.since = performance.now();
  }

  latest(): Frame[] {
    const arrivalOf = (frame: Frame): number => this.arrivals.get(frame) ?? -Infinity;
    const steady = this.kept().filter((frame) => arrivalOf(frame) > this.since);
    const end = steady.reduce((last, frame) => Math.max(last, arrivalOf(frame)), 0);
    return steady.filter((frame) => arrivalOf(frame) >= end - this.milliseconds);
  }
}
