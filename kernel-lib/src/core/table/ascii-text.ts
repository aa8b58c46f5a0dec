import { longDecimal } from "./long-decimal";
import { EXACT_POWERS, Shape, type NumberReading } from "./numbers";

const PLUS = 0x2b;
const MINUS = 0x2d;
const POINT = 0x2e;
const ZERO = 0x30;
const LOWER_E = 0x65;
const LOWER_CASE_BIT = 0x20;
const WORD = 4;
const EACH_BYTE = 0x01010101;
const HIGH_BITS = 0x80808080 | 0;

/**
 * A short cut for the usual text: as bytes, it can be read four characters at a time, which
 * takes under half as long. It gives the same answers as the general code, or declines.
 */
export class AsciiText {
  private readonly encoder = new TextEncoder();
  private view: DataView;

  /** `bytes` is a text that is already at hand, with a few bytes to spare. */
  constructor(private bytes: Uint8Array = new Uint8Array(0)) {
    this.view = new DataView(bytes.buffer, bytes.byteOffset);
  }

  /** False if the text is not all ASCII, and so cannot be read here. */
  load(text: string): boolean {
    if (this.bytes.length < text.length + WORD) {
      this.bytes = new Uint8Array(2 * text.length + WORD);
      this.view = new DataView(this.bytes.buffer);
    }
    const { read, written } = this.encoder.encodeInto(text, this.bytes);
    return read === text.length && written === text.length;
  }

  /** Writes the places of an ASCII character into `places` from index 1, and counts them. */
  findAll(code: number, start: number, end: number, places: number[]): number {
    const { view } = this;
    const pattern = Math.imul(code, EACH_BYTE);
    let count = 0;
    for (let at = start; at < end; at += WORD) {
      // Adding 0x7f sets the high bit of every byte but those that the match has made zero.
      let matches = ~((view.getInt32(at, true) ^ pattern) + 0x7f7f7f7f) & HIGH_BITS;
      for (; matches !== 0; matches &= matches - 1) {
        const place = at + ((31 - Math.clz32(matches & -matches)) >> 3);
        if (place < end) places[++count] = place;
      }
    }
    return count;
  }

  /** Reads a cell such as `12`, `-1.5` or `7.25e+01`. False for any other. */
  readNumber(start: number, end: number, into: NumberReading): boolean {
    const { view } = this;
    const first = view.getUint8(start) === MINUS ? start + 1 : start;
    let at = first;
    let digits = 0;
    for (; at < end && isDigit(view.getUint8(at)); at++) {
      digits = digits * 10 + (view.getUint8(at) - ZERO);
    }
    if (at === first) return false;

    const wholeEnd = at;
    const hasPoint = at < end && view.getUint8(at) === POINT;
    if (hasPoint) {
      for (at++; at + WORD <= end; at += WORD) {
        const four = fourDigits(view.getInt32(at, true));
        if (four < 0) break;
        digits = digits * 10_000 + four;
      }
      for (; at < end && isDigit(view.getUint8(at)); at++) {
        digits = digits * 10 + (view.getUint8(at) - ZERO);
      }
    }
    const decimals = hasPoint ? at - wholeEnd - 1 : 0;
    if (at < end && !(at + WORD === end && isExponent(view, at))) return false;

    const power = (at < end ? exponentAt(view, at) : 0) - decimals;
    if (Math.abs(power) >= EXACT_POWERS.length) return false;
    let size = power < 0 ? digits / EXACT_POWERS[-power] : digits * EXACT_POWERS[power];
    if (digits > Number.MAX_SAFE_INTEGER) {
      size = power < 0 && digits < 1e19 ? readLong(view, first, at, -power) : NaN;
      if (Number.isNaN(size)) return false;
    }
    into.value = first > start ? -size : size;
    // The point of `1.234` may set off thousands.
    const mayGroup =
      decimals === 3 && at === end && wholeEnd - first <= 3 && view.getUint8(first) !== ZERO;
    into.shape = mayGroup ? Shape.MaybePoint : hasPoint ? Shape.Point : Shape.Neutral;
    return true;
  }
}

/** Up to 19 digits with a point among them, as a head that a double holds and a tail. */
function readLong(view: DataView, start: number, end: number, decimals: number): number {
  let head = 0;
  let tail = 0;
  let tailDigits = 0;
  for (let at = start; at < end; at++) {
    const digit = view.getUint8(at) - ZERO;
    if (digit < 0) continue;
    if (head < 1e14) head = head * 10 + digit;
    else {
      tail = tail * 10 + digit;
      tailDigits++;
    }
  }
  return longDecimal(head, tail, tailDigits, decimals);
}

function isDigit(code: number): boolean {
  return code >= ZERO && code <= ZERO + 9;
}

/** The number that a little-endian word spells, or −1 if it is not all digits. */
function fourDigits(word: number): number {
  const digits = word ^ 0x30303030;
  // Adding 0x76 sets the high bit of a byte above 9.
  if (((digits + 0x76767676) & HIGH_BITS) !== 0) return -1;
  const pairs = (Math.imul(digits, 10) + (digits >> 8)) & 0x00ff00ff;
  return (pairs & 0xff) * 100 + (pairs >> 16);
}

/** As C writes it: `e+01`. */
function isExponent(view: DataView, at: number): boolean {
  const sign = view.getUint8(at + 1);
  return (
    (view.getUint8(at) | LOWER_CASE_BIT) === LOWER_E &&
    (sign === PLUS || sign === MINUS) &&
    isDigit(view.getUint8(at + 2)) &&
    isDigit(view.getUint8(at + 3))
  );
}

function exponentAt(view: DataView, at: number): number {
  const size = (view.getUint8(at + 2) - ZERO) * 10 + (view.getUint8(at + 3) - ZERO);
  return view.getUint8(at + 1) === MINUS ? 0 - size : size;
}
