/** Prefix sums of a channel's values and of how many there are, for means over any stretch. */
interface Sums {
  readonly total: Float64Array;
  readonly count: Uint32Array;
}

/** A channel adds only what its squared statistic has above this, so quiet ones add no noise. */
const CHANCE = 3;

/** Change-point detection on several channels at once, each in units of its noise. */
export class Splitter {
  private readonly sums: readonly Sums[];

  constructor(channels: readonly Float64Array[]) {
    this.sums = channels.map((values) => {
      const total = new Float64Array(values.length + 1);
      const count = new Uint32Array(values.length + 1);
      for (let at = 0; at < values.length; at++) {
        const isThere = !Number.isNaN(values[at]);
        total[at + 1] = total[at] + (isThere ? values[at] : 0);
        count[at + 1] = count[at] + Number(isThere);
      }
      return { total, count };
    });
  }

  /** The best place to cut `from`…`to`. Its gain is the sum of the squared CUSUM statistics. */
  best(from: number, to: number): { at: number; gain: number } {
    let best = { at: from, gain: 0 };
    for (let at = from + 1; at < to; at++) {
      let gain = 0;
      for (const { total, count } of this.sums) {
        const left = count[at] - count[from];
        const right = count[to] - count[at];
        const contrast = (total[to] - total[at]) * left - (total[at] - total[from]) * right;
        const square = (contrast * contrast) / (left * right * (left + right));
        if (square > CHANCE) gain += square - CHANCE;
      }
      // A tie is a gap, and the new level starts after it.
      if (gain >= best.gain) best = { at, gain };
    }
    return best;
  }

  /**
   * Seeded binary segmentation (Kovács and others, 2023): the best cut of overlapping stretches of
   * every scale, taken greedily. Unlike plain bisection it sees a level that comes and goes.
   */
  candidates(length: number, shortest: number, leastGain: number): number[] {
    const found: { from: number; to: number; at: number; gain: number }[] = [];
    for (let span = length; span === length || span >= shortest; span = Math.floor(span / 2)) {
      for (let from = 0, to = 0; to < length; from += Math.ceil(span / 2)) {
        to = Math.min(from + span, length);
        const cut = this.best(from, to);
        if (cut.gain >= leastGain) found.push({ from, to, ...cut });
      }
      if (span === 0) break;
    }
    const cuts: number[] = [];
    for (const { from, to, at } of found.sort((a, b) => b.gain - a.gain)) {
      if (!cuts.some((cut) => cut > from && cut < to)) cuts.push(at);
    }
    return cuts.sort((a, b) => a - b);
  }
}
