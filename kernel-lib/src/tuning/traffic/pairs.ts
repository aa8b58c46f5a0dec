import { FleetlensError, type Place } from "../../core/error";
import { formatCount } from "../../core/format";
import { groupBy, membersOf } from "./groups";
import { MOST_PAIRS } from "./limits";
import type { Traffic } from "./traffic";

export type PairColumns = Pick<Traffic, "source" | "target" | "volume">;

/** Gathers what ranks send, in any order, and adds up what one pair sends at several times. */
export class Pairs {
  private readonly sources: number[] = [];
  private readonly targets: number[] = [];
  private readonly volumes: number[] = [];

  constructor(private readonly place: Place = {}) {}

  add(source: number, target: number, volume: number): void {
    if (volume === 0) return;
    if (this.sources.length === MOST_PAIRS) {
      throw new FleetlensError(
        `The traffic is past the limit of ${formatCount(MOST_PAIRS)} pairs of ranks. Take fewer ranks, or leave out the lightest pairs.`,
        this.place,
      );
    }
    this.sources.push(source);
    this.targets.push(target);
    this.volumes.push(volume);
  }

  finish(ranks: number): PairColumns {
    const { sources, targets, volumes } = this;
    const bySource = groupBy(Uint32Array.from(sources), ranks);
    const [source, target] = [new Uint32Array(sources.length), new Uint32Array(sources.length)];
    const volume = new Float64Array(sources.length);
    const lastRowTo = new Int32Array(ranks).fill(-1);
    let length = 0;
    for (let sender = 0; sender < ranks; sender++) {
      const firstRow = length;
      for (const entry of membersOf(bySource, sender)) {
        const receiver = targets[entry];
        if (lastRowTo[receiver] < firstRow) {
          source[length] = sender;
          target[length] = receiver;
          lastRowTo[receiver] = length++;
        }
        volume[lastRowTo[receiver]] += volumes[entry];
      }
    }
    return {
      source: source.slice(0, length),
      target: target.slice(0, length),
      volume: volume.slice(0, length),
    };
  }
}
