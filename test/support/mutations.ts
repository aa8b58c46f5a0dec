import fc from "fast-check";
import { FleetlensError } from "../../kernel-lib/src/core/error";

/** One of the samples, with a few stretches replaced by pieces that mean something to a parser. */
export const mutationsOf = (samples: string[], pieces: string[]) =>
  fc
    .tuple(
      fc.constantFrom(...samples),
      fc.array(fc.tuple(fc.nat(), fc.nat(4), fc.constantFrom("", ...pieces)), { maxLength: 5 }),
    )
    .map(([sample, edits]) =>
      edits.reduce((text, [position, length, piece]) => {
        const at = position % (text.length + 1);
        return text.slice(0, at) + piece + text.slice(at + length);
      }, sample),
    );

/** The result, or undefined if it was refused with our own error. Any other error is a bug. */
export function unlessRefused<T>(parse: () => T): T | undefined {
  try {
    return parse();
  } catch (error) {
    if (error instanceof FleetlensError) return undefined;
    throw error;
  }
}
