/** What a cell says about its column's decimal mark. */
export const Shape = {
  Missing: 0,
  Text: 1,
  /** The same number with either mark: `12`, `1e3`. */
  Neutral: 2,
  /** `1.5`, `1,234.5`, `1,234,567` */
  Point: 3,
  /** `1,5`, `1.234,5`, `1.234.567` */
  Comma: 4,
  /** `1.234`, whose point may set off thousands. Its value is the smaller reading. */
  MaybePoint: 5,
  /** `1,234`, likewise. */
  MaybeComma: 6,
} as const;

export interface NumberReading {
  value: number;
  shape: number;
}

const [PLUS, COMMA, MINUS, POINT, ZERO, LOWER_E] = Array.from("+,-.0e", (c) => c.charCodeAt(0));
const LOWER_CASE_BIT = 32;
export const EXACT_POWERS: Float64Array = Float64Array.from({ length: 23 }, (_, power) =>
  Number(`1e${power}`),
);

/**
 * Reads the cell from `start` to `end` of `text`. A load does this for many cells, so plain
 * numbers are read in place. Digits below 2⁵³ and a power of ten up to 22 are both exact, so one
 * multiplication or division rounds just as `Number` does.
 */
export function readNumber(text: string, start: number, end: number, into: NumberReading): void {
  if (start === end) return set(into, NaN, Shape.Missing);
  const isNegative = text.charCodeAt(start) === MINUS;
  const first = isNegative ? start + 1 : start;
  let digits = 0;
  let markAt = -1;
  let mark = 0;
  let at = first;
  for (; at < end; at++) {
    const code = text.charCodeAt(at);
    if (code >= ZERO && code <= ZERO + 9) digits = digits * 10 + (code - ZERO);
    else if (markAt < 0 && (code === POINT || code === COMMA)) {
      markAt = at;
      mark = code;
    } else break;
  }
  const hasDigits = at - first > (markAt < 0 ? 0 : 1);
  const exponent = at === end ? 0 : readExponent(text, at, end);
  if (!hasDigits || Number.isNaN(exponent)) return readUnusual(text.slice(start, end), into);

  const decimals = markAt < 0 ? 0 : at - markAt - 1;
  const power = exponent - decimals;
  let size: number;
  if (digits <= Number.MAX_SAFE_INTEGER && Math.abs(power) < EXACT_POWERS.length) {
    size = power < 0 ? digits / EXACT_POWERS[-power] : digits * EXACT_POWERS[power];
  } else {
    const cell = text.slice(first, end);
    size = Number(mark === COMMA ? cell.replace(",", ".") : cell);
  }
  into.value = isNegative ? -size : size;

  const wholeDigits = markAt - first;
  const mayGroup =
    decimals === 3 &&
    at === end &&
    wholeDigits >= 1 &&
    wholeDigits <= 3 &&
    text.charCodeAt(first) !== ZERO;
  if (markAt < 0) into.shape = Shape.Neutral;
  else if (mark === POINT) into.shape = mayGroup ? Shape.MaybePoint : Shape.Point;
  else into.shape = mayGroup ? Shape.MaybeComma : Shape.Comma;
}

/** The value of `e-05`, or NaN for anything else. */
function readExponent(text: string, start: number, end: number): number {
  if ((text.charCodeAt(start) | LOWER_CASE_BIT) !== LOWER_E) return NaN;
  const sign = text.charCodeAt(start + 1);
  const first = sign === MINUS || sign === PLUS ? start + 2 : start + 1;
  let exponent = first < end ? 0 : NaN;
  for (let at = first; at < end; at++) {
    const digit = text.charCodeAt(at) - ZERO;
    if (digit < 0 || digit > 9) return NaN;
    exponent = exponent * 10 + digit;
  }
  return sign === MINUS ? -exponent : exponent;
}

const MISSING =
  /^(?:|[-–—]|--|#?n\/?a|n\.a\.|<na>|[+-]?nan|nat|null|none|nil|undefined|\\n|no data|[[(<]?(?:n\/a|null|unknown|not (?:supported|available|applicable|found)|unsupported|insufficient permissions|function not found|requested functionality has been deprecated)[\])>]?)$/i;
const INFINITE = /^[+-]?(?:inf|infinity|∞)$/i;
const LONGEST_NUMBER = 400;
const GROUPED = /^(-?[1-9]\d{0,2}([ '’_.,])(?:\d{2,3}\2)*\d{3})(?:([.,])(\d*))?$/;

/** Missing values, a plus or typographic minus sign, padding and thousands marks. */
function readUnusual(cell: string, into: NumberReading): void {
  if (cell.length > LONGEST_NUMBER) return set(into, NaN, Shape.Text);
  const tidy = cell
    .trim()
    .replace(/^\+(?=[\d.,])/, "")
    .replace(/[−–](?=[\d.,])/g, "-")
    .replace(/[\u00a0\u2009\u202f]/g, " ");
  if (tidy !== cell) return readNumber(tidy, 0, tidy.length, into);
  if (MISSING.test(cell)) return set(into, NaN, Shape.Missing);
  if (INFINITE.test(cell)) return set(into, Infinity, Shape.Neutral);

  const match = GROUPED.exec(cell);
  if (!match) return set(into, NaN, Shape.Text);
  const [, whole, groupMark, mark = "", decimals = ""] = match;
  // Only Indian grouping has pairs of digits; with points they are an address or a version.
  const hasPairs = groupMark !== "," && /\D\d\d\D/.test(whole.slice(1));
  if (mark === groupMark || hasPairs) return set(into, NaN, Shape.Text);
  const value = Number(`${whole.replaceAll(groupMark, "")}.${decimals}`);
  if (mark === "." || groupMark === ",") set(into, value, Shape.Point);
  else if (mark === "," || groupMark === ".") set(into, value, Shape.Comma);
  else set(into, value, Shape.Neutral);
}

function set(reading: NumberReading, value: number, shape: number): void {
  reading.value = value;
  reading.shape = shape;
}
