import { EXACT_POWERS } from "./numbers";

const SPLITTER = 2 ** 27 + 1;
/** Far more than the error of the correction below, and far less than half a unit in the last place. */
const SLACK = 2 ** -90;

/**
 * The double nearest to `(head × 10^tailDigits + tail) / 10^decimals`, for the 16 or 17 digits that
 * pandas writes, which no double holds. The remainder of a first quotient is worked out exactly,
 * and corrects it. NaN if the number lies too near the middle of two doubles to tell.
 */
export function longDecimal(
  head: number,
  tail: number,
  tailDigits: number,
  decimals: number,
): number {
  const scale = EXACT_POWERS[tailDigits];
  const divisor = EXACT_POWERS[decimals];
  const high = head * scale;
  const low = productError(head, scale) + tail;
  const quotient = high / divisor;
  const correction = (high - quotient * divisor - productError(quotient, divisor) + low) / divisor;
  const nearest = quotient + (correction + SLACK * quotient);
  return nearest === quotient + (correction - SLACK * quotient) ? nearest : NaN;
}

/** What the rounded `a × b` lacks of the true product, by Dekker's method (1971). */
function productError(a: number, b: number): number {
  const aHigh = SPLITTER * a - (SPLITTER * a - a);
  const bHigh = SPLITTER * b - (SPLITTER * b - b);
  const aLow = a - aHigh;
  const bLow = b - bHigh;
  return aHigh * bHigh - a * b + aHigh * bLow + aLow * bHigh + aLow * bLow;
}
