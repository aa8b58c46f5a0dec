const SPECIAL = new Map([
  ["nan", NaN],
  ["inf", Infinity],
  ["+inf", Infinity],
  ["-inf", -Infinity],
]);

/** A number as programs write it; a bigint where a number might lose digits. */
export function parseExact(text: string): number | bigint | undefined {
  if (/^-?\d{16,40}$/.test(text)) return BigInt(text);
  if (/^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i.test(text)) return Number(text);
  return SPECIAL.get(text.toLowerCase());
}

/** InfiniBand counts data in words of 4 octets. */
export function wordsToBytes(words: number | bigint): number | bigint {
  return typeof words === "bigint" ? words * 4n : words * 4;
}
