import fc from "fast-check";
import { FleetlensError } from "../../kernel-lib/src/core/error";

/** A few stretches replaced by pieces that mean something to a parser. Most of these are refused. */
function withPieces(sample: string, pieces: string[]) {
  const edit = fc.tuple(fc.nat(), fc.nat(4), fc.constantFrom("", ...pieces));
  return fc.array(edit, { minLength: 1, maxLength: 5 }).map((edits) =>
    edits.reduce((text, [position, length, piece]) => {
      const at = position % (text.length + 1);
      return text.slice(0, at) + piece + text.slice(at + length);
    }, sample),
  );
}

/** A line or a digit is lost or repeated, or a digit changes. Many of these are still read. */
function withSlip(sample: string) {
  const parts = [...sample.matchAll(/.*\n/g), ...sample.matchAll(/\d/g)];
  const slips = parts.flatMap(({ 0: part, index }) =>
    ["", part + part, ...(part.length === 1 ? "019" : "")].map(
      (other) => sample.slice(0, index) + other + sample.slice(index + part.length),
    ),
  );
  return fc.constantFrom(sample, ...slips);
}

/** One of the samples, damaged, and never as it was. */
export const mutationsOf = (samples: string[], pieces: string[]) =>
  fc
    .oneof(
      ...samples.map((sample) => ({ weight: 2, arbitrary: withPieces(sample, pieces) })),
      ...samples.map((sample) => ({ weight: 1, arbitrary: withSlip(sample) })),
    )
    .filter((text) => !samples.includes(text));

/** The result, or undefined if it was refused with our own error. Any other error is a bug. */
export function unlessRefused<T>(parse: () => T): T | undefined {
  try {
    return parse();
  } catch (error) {
    if (error instanceof FleetlensError) return undefined;
    throw error;
  }
}

/** `unlessRefused` with a count, since a parser that refuses everything would pass any property. */
export function countedReads() {
  let [tried, read] = [0, 0];
  return {
    unlessRefused<T>(parse: () => T) {
      const result = unlessRefused(parse);
      tried++;
      if (result !== undefined) read++;
      return result;
    },
    share: () => read / tried,
  };
}
