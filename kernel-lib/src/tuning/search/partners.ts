import type { Traffic } from "../traffic/traffic";

/**
 * Who talks to whom in either direction, as compressed sparse rows. Rank r's rows run from
 * `starts[r]` to `starts[r + 1]`.
 */
export interface Partners {
  readonly ranks: number;
  readonly starts: Int32Array;
  readonly partner: Int32Array;
  /** The volume both ways together. */
  readonly weight: Float64Array;
}

type Rows = Pick<Traffic, "ranks" | "source" | "target" | "volume">;

export function partnersOf({ ranks, source, target, volume }: Rows): Partners {
  const counts = (row: number): boolean => source[row] !== target[row] && volume[row] > 0;
  const starts = new Int32Array(ranks + 1);
  for (let row = 0; row < volume.length; row++) {
    if (!counts(row)) continue;
    starts[source[row] + 1]++;
    starts[target[row] + 1]++;
  }
  for (let rank = 0; rank < ranks; rank++) starts[rank + 1] += starts[rank];
  const partner = new Int32Array(starts[ranks]);
  const weight = new Float64Array(starts[ranks]);
  const next = starts.slice();
  for (let row = 0; row < volume.length; row++) {
    if (!counts(row)) continue;
    partner[next[source[row]]] = target[row];
    partner[next[target[row]]] = source[row];
    weight[next[source[row]]++] = weight[next[target[row]]++] = volume[row];
  }
  return withoutRepeats({ ranks, starts, partner, weight });
}

/** Sums the rows of each pair, in place. */
function withoutRepeats({ ranks, starts, partner, weight }: Partners): Partners {
  const rowOf = new Int32Array(ranks).fill(-1);
  let length = 0;
  for (let rank = 0; rank < ranks; rank++) {
    const first = length;
    for (let row = starts[rank]; row < starts[rank + 1]; row++) {
      const other = partner[row];
      if (rowOf[other] >= first) weight[rowOf[other]] += weight[row];
      else {
        rowOf[other] = length;
        partner[length] = other;
        weight[length++] = weight[row];
      }
    }
    starts[rank] = first;
  }
  starts[ranks] = length;
  return { ranks, starts, partner: partner.slice(0, length), weight: weight.slice(0, length) };
}

/** The traffic among some ranks, which are numbered anew in the order given. */
export function partnersWithin(all: Partners, ranks: readonly number[]): Partners {
  const numberOf = new Map(ranks.map((rank, index) => [rank, index]));
  const starts = new Int32Array(ranks.length + 1);
  const partner: number[] = [];
  const weight: number[] = [];
  for (const [index, rank] of ranks.entries()) {
    for (let row = all.starts[rank]; row < all.starts[rank + 1]; row++) {
      const other = numberOf.get(all.partner[row]);
      if (other === undefined) continue;
      partner.push(other);
      weight.push(all.weight[row]);
    }
    starts[index + 1] = partner.length;
  }
  return {
    ranks: ranks.length,
    starts,
    partner: Int32Array.from(partner),
    weight: Float64Array.from(weight),
  };
}

/** The traffic between groups of ranks, without that inside each. */
export function mergedPartners(all: Partners, groupOf: Int32Array, groups: number): Partners {
  const rows = all.partner.length;
  const [source, target] = [new Uint32Array(rows), new Uint32Array(rows)];
  for (let rank = 0; rank < all.ranks; rank++) {
    for (let row = all.starts[rank]; row < all.starts[rank + 1]; row++) {
      // Each pair has two rows. The one that is left from 0 to 0 does not count.
      if (all.partner[row] < rank) continue;
      source[row] = groupOf[rank];
      target[row] = groupOf[all.partner[row]];
    }
  }
  return partnersOf({ ranks: groups, source, target, volume: all.weight });
}
