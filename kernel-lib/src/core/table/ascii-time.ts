import { midnight } from "../time/parse";
import { MINUTE } from "../time/zones";

const [DASH, COLON, POINT, PLUS, SPACE, T, Z, ZERO] = Array.from("-:.+ TZ0", (c) =>
  c.charCodeAt(0),
);
const TO_SECONDS = "2020-03-01T14:00:00".length;
const MOST_DECIMALS = 9;

/**
 * A short cut for the usual time, `2020-03-01T14:00:00`, with any decimals and `Z` or `+01:00`. It
 * gives the same instant as `parseTime`, or NaN. One with no offset is read only if `isUtc`.
 */
export function isoInstant(bytes: Uint8Array, start: number, end: number, isUtc: boolean): number {
  let at = start + TO_SECONDS;
  const isIso =
    at <= end &&
    bytes[start + 4] === DASH &&
    bytes[start + 7] === DASH &&
    (bytes[start + 10] === T || bytes[start + 10] === SPACE) &&
    bytes[start + 13] === COLON &&
    bytes[start + 16] === COLON;
  if (!isIso) return NaN;

  let seconds = pair(bytes, start + 17, 59);
  let scale = 1;
  if (at < end && bytes[at] === POINT) {
    for (at++; at < end && bytes[at] >= ZERO && bytes[at] <= ZERO + 9; at++, scale *= 10) {
      seconds = seconds * 10 + (bytes[at] - ZERO);
    }
    if (scale === 1 || scale > 10 ** MOST_DECIMALS) return NaN;
  }
  const year = 100 * pair(bytes, start, 99) + pair(bytes, start + 2, 99);
  const day = midnight(year, pair(bytes, start + 5, 12), pair(bytes, start + 8, 31));
  const minutes = 60 * pair(bytes, start + 11, 23) + pair(bytes, start + 14, 59);
  const offset = at === end && isUtc ? 0 : offsetAt(bytes, at, end);
  return day + (minutes - offset) * MINUTE + Math.round((seconds / scale) * 1000);
}

function offsetAt(bytes: Uint8Array, at: number, end: number): number {
  if (end - at === 1 && bytes[at] === Z) return 0;
  if (end - at !== "+01:00".length || bytes[at + 3] !== COLON) return NaN;
  const sign = bytes[at] === PLUS ? 1 : bytes[at] === DASH ? -1 : NaN;
  const minutes = 60 * pair(bytes, at + 1, 12) + pair(bytes, at + 4, 59);
  return minutes % 15 === 0 ? sign * minutes : NaN;
}

/** Two digits as a number up to `most`, or NaN. */
function pair(bytes: Uint8Array, at: number, most: number): number {
  const tens = bytes[at] - ZERO;
  const ones = bytes[at + 1] - ZERO;
  return tens >= 0 && ones >= 0 && ones <= 9 && 10 * tens + ones <= most ? 10 * tens + ones : NaN;
}
