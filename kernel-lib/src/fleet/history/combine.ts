// Loops over the codes of every row. Each is small, so that V8 compiles it within the first rows.

/** A column as codes, which are all below the number of its texts. */
export interface Coded {
  readonly codes: Uint32Array;
  readonly texts: { readonly length: number };
}

/** A number for each row, below `count`. Some numbers may have no row. */
export interface Combined {
  readonly codes: Uint32Array;
  readonly count: number;
}

/**
 * Numbers the rows so that those with the same texts in all columns have the same number. It
 * writes the numbers to `room`, unless one column's codes serve as they are.
 */
export function combine(columns: readonly Coded[], room?: Uint32Array): Combined {
  const all = columns.map(({ codes, texts }) => ({ codes, count: texts.length }));
  const varying = all.filter(({ count }) => count > 1);
  if (varying.length <= 1) return varying.at(0) ?? all[0];
  const codes = room ?? new Uint32Array(all[0].codes.length);
  return varying.reduce((a, b) =>
    a.count * b.count <= a.codes.length ? everyPair(a, b, codes) : pairsThatOccur(a, b, codes),
  );
}

function everyPair(
  { codes: first, count }: Combined,
  second: Combined,
  codes: Uint32Array,
): Combined {
  const more = second.codes;
  for (let row = 0; row < codes.length; row++) codes[row] = more[row] * count + first[row];
  return { codes, count: count * second.count };
}

function pairsThatOccur(first: Combined, second: Combined, codes: Uint32Array): Combined {
  const known = new Array<number[] | undefined>(second.count);
  let count = 0;
  for (let row = 0; row < codes.length; row++) {
    codes[row] = (known[second.codes[row]] ??= [])[first.codes[row]] ??= count++;
  }
  return { codes, count };
}

/** 1 for each number below `count` that is among the codes. */
export function whichOccur(codes: Uint32Array, count: number): Uint8Array {
  const occurs = new Uint8Array(count);
  for (let row = 0; row < codes.length; row++) occurs[codes[row]] = 1;
  return occurs;
}

/** Replaces each code by the one at its index. */
export function recode(codes: Uint32Array, replacements: Uint32Array): void {
  for (let row = 0; row < codes.length; row++) codes[row] = replacements[codes[row]];
}
