import { startsOf } from "../../network/topology/builder";

/** The members of group g are those from `starts[g]` up to, not including, `starts[g + 1]`. */
export interface Groups {
  readonly starts: Uint32Array;
  readonly members: Uint32Array;
}

/** A counting sort of the indices of `keys`, which keeps their order within each key. */
export function groupBy(keys: Uint32Array, groupCount: number): Groups {
  const starts = startsOf(keys, groupCount);
  const next = starts.slice();
  const members = new Uint32Array(keys.length);
  for (let index = 0; index < keys.length; index++) members[next[keys[index]]++] = index;
  return { starts, members };
}

export function membersOf({ starts, members }: Groups, group: number): Uint32Array {
  return members.subarray(starts[group], starts[group + 1]);
}

/** 0, 1, 2, … */
export function sequence(length: number): Uint32Array {
  return new Uint32Array(length).map((_, index) => index);
}
