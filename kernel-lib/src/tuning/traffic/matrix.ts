import { FleetlensError, type Place } from "../../core/error";
import { formatCount } from "../../core/format";
import { MOST_RANKS } from "./limits";
import { Pairs } from "./pairs";
import type { Traffic } from "./traffic";

/** A measured matrix as it is read, from one file or several. */
export class Matrix {
  readonly warnings: string[] = [];
  /** The ranks whose own files were read, where each rank writes one. */
  readonly reporters: Set<number> = new Set();
  private readonly pairs: Pairs;
  private ranks = 0;
  private unit?: string;

  constructor(private readonly name: string) {
    this.pairs = new Pairs({ file: name });
  }

  measureIn(unit: string, place: Place): void {
    if ((this.unit ??= unit) === unit) return;
    const cause = `This file counts ${unit}, and an earlier one ${this.unit}. Give files of one kind.`;
    throw new FleetlensError(cause, place);
  }

  /** A rank belongs to the job even if it is silent. */
  include(rank: number, placeOf: () => Place): void {
    if (!Number.isInteger(rank) || rank < 0 || rank >= MOST_RANKS) {
      const cause = Number.isNaN(rank) ? "A rank is missing" : `${rank} is not a rank`;
      const remedy = `Ranks are whole numbers from 0 to ${formatCount(MOST_RANKS - 1)}.`;
      throw new FleetlensError(`${cause}. ${remedy}`, placeOf());
    }
    this.ranks = Math.max(this.ranks, rank + 1);
  }

  add(source: number, target: number, volume: number, placeOf: () => Place): void {
    this.include(source, placeOf);
    this.include(target, placeOf);
    // Far above any real volume, and far enough below the largest number that no sum overflows.
    if (!(volume >= 0 && volume <= 1e100)) {
      const cause = Number.isNaN(volume) ? "The volume is missing" : `${volume} cannot be a volume`;
      throw new FleetlensError(`${cause}. Give what was sent, or 0.`, placeOf());
    }
    this.pairs.add(source, target, volume);
  }

  finish(): Traffic {
    const { name, ranks, warnings, unit = "bytes" } = this;
    if (ranks === 0) {
      throw new FleetlensError("There is no traffic. Give rows of source, target and bytes.", {
        file: name,
      });
    }
    const { size } = this.reporters;
    if (size > 0 && size < ranks) {
      warnings.push(
        `Only ${formatCount(size)} of ${formatCount(ranks)} ranks' files were read, so what the others sent is left out.`,
      );
    }
    return { name, unit, ranks, ...this.pairs.finish(ranks), toAll: 0, synthetic: false, warnings };
  }
}
