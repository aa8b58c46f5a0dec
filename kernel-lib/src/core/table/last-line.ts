import { median } from "d3-array";

const NUMBER = /^[-+]?(\d+)(?:[.,](\d*)(e[+-]?\d*)?)?(?![\d.,:/-])/i;
const FEWEST_SAMPLES = 3;
/** A number with so many digits left has lost less than a thousandth. */
const ENOUGH_DIGITS = 4;

/**
 * Judges the last cell of a line that has no end by the cells above it. Many files simply lack the
 * last line break, so it is "doubtful" only if it is short, and "cut" only if its form is broken too.
 */
export function judgeLastCell(
  last: string,
  above: readonly string[],
  isTime: boolean,
): "cut" | "doubtful" | undefined {
  if (/^-?\d[\d.,]*e[+-]?$/i.test(last)) return "cut";
  if (above.length === 0) return undefined;
  const isShortest = above.every(({ length }) => last.length < length);
  const numbers = above.flatMap((cell) => (NUMBER.test(cell) ? cell : []));
  if (isTime || last === "" || !NUMBER.test(last) || 2 * numbers.length < above.length) {
    const isStart = isTime || above.some((cell) => cell.startsWith(last) || /^\d/.test(cell));
    return isShortest && isStart ? "doubtful" : undefined;
  }

  const isSampled = numbers.length >= FEWEST_SAMPLES;
  const [fixed, ...others] = new Set(above.map(lengthAfterMark));
  const isFixed = isSampled && others.length === 0 && fixed >= 4;
  if (isFixed && /^-?\d[\d.,e+-]*$/i.test(last) && lengthAfterMark(last) < fixed) return "cut";
  if (/^[-+]?\d+$/.test(last)) {
    const digits = wholeDigits(last);
    const withMarks = numbers.filter((cell) => /[.,]/.test(cell));
    const lostMark = isSampled && withMarks.length >= 0.9 * numbers.length;
    const isStart = (cell: string): boolean => digits < wholeDigits(cell);
    if (lostMark && numbers.every(isStart) && numbers.some((cell) => cell.startsWith(last)))
      return "cut";
    if (numbers.some(isStart)) return "doubtful";
  }
  const isShort = last.length < (median(numbers, ({ length }) => length) ?? 0);
  const lostExponent = numbers.every((cell) => /\de/i.test(cell)) && !/\de/i.test(last);
  const hasFewDigits = last.replace(/^[-+0.,]+|\D/g, "").length < ENOUGH_DIGITS;
  return isShort && (hasFewDigits || lostExponent) ? "doubtful" : undefined;
}

const wholeDigits = (cell: string): number => NUMBER.exec(cell)?.[1].length ?? 0;

function lengthAfterMark(cell: string): number {
  return /^-?\d+[.,](\d+(?:e[+-]?\d*)?)$/i.exec(cell)?.[1].length ?? 0;
}
