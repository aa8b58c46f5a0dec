import { sum } from "d3-array";
import type { Frame } from "../../network/counters/frame";

const MOST_FRAMES = 600;
const MOST_BYTES = 128 * 2 ** 20;

function bytesOf({ counters }: Frame): number {
  // A derived counter may share the values of another.
  const arrays = new Set(counters.flatMap(({ nodes, links }) => [nodes.values, links?.values]));
  return sum(arrays, (values) => values?.byteLength);
}

/** A viewer's frames, and the one on screen. Old live frames make way for new ones. */
export class Reel {
  readonly frames: Frame[];
  /** The frame that the user stopped at. Without one, the latest is shown. */
  private held: Frame | undefined;

  constructor(frames: readonly Frame[], index?: number) {
    this.frames = [...frames];
    this.held = index === undefined ? undefined : frames.at(index);
  }

  get current(): Frame | undefined {
    return this.held ?? this.frames.at(-1);
  }

  /** A held frame that has left the reel stays on screen, and counts as the first. */
  get index(): number {
    return this.held ? Math.max(this.frames.indexOf(this.held), 0) : this.frames.length - 1;
  }

  get isHeld(): boolean {
    return this.held !== undefined;
  }

  hold(index: number): void {
    this.held = this.frames.at(index);
  }

  followLatest(): void {
    this.held = undefined;
  }

  reset(frames: readonly Frame[]): void {
    this.frames.splice(0, Infinity, ...frames);
    this.held = undefined;
  }

  add(frame: Frame): void {
    const room = Math.min(MOST_FRAMES, Math.max(Math.floor(MOST_BYTES / bytesOf(frame)), 2));
    this.frames.push(frame);
    this.frames.splice(0, Math.max(this.frames.length - room, 0));
  }
}
