import { sum } from "d3-array";
import type { Frame, Values } from "./frame";

/** The latest frames of a stream, within a count and a size. The very last is always kept. */
export class RecentFrames {
  /** How many frames were ever added. */
  count = 0;
  private readonly kept: { readonly frame: Frame; readonly bytes: number }[] = [];
  private bytes = 0;

  constructor(
    private readonly mostFrames: number,
    private readonly mostBytes: number,
  ) {}

  add(frame: Frame): void {
    const bytes = sizeOf(frame);
    this.kept.push({ frame, bytes });
    this.bytes += bytes;
    this.count += 1;
    while (
      this.kept.length > 1 &&
      (this.kept.length > this.mostFrames || this.bytes > this.mostBytes)
    ) {
      this.bytes -= this.kept[0].bytes;
      this.kept.shift();
    }
  }

  /** Oldest first. The very last is given whatever its size. */
  last(mostFrames: number = Infinity, mostBytes: number = Infinity): Frame[] {
    const frames: Frame[] = [];
    let total = 0;
    for (let index = this.kept.length - 1; index >= 0 && frames.length < mostFrames; index--) {
      total += this.kept[index].bytes;
      if (total > mostBytes && frames.length > 0) break;
      frames.push(this.kept[index].frame);
    }
    return frames.reverse();
  }
}

function sizeOf({ counters, notes = [] }: Frame): number {
  const bytesOf = (part?: Values): number =>
    part ? part.values.byteLength + (part.gaps?.byteLength ?? 0) : 0;
  const text = sum(notes, (note) => note.length);
  return counters.reduce((sum, { nodes, links }) => sum + bytesOf(nodes) + bytesOf(links), text);
}
