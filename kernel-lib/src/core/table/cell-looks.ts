import { parseTime } from "../time/parse";
import { readNumber, Shape, type NumberReading } from "./numbers";
import { isQuantity } from "./quantities";

const CELLS_SAMPLED = 200;
/** Counts of seconds to nanoseconds from 2001 to 2039. */
const EPOCH = /^(?:1\d|2[01])\d{8}(?:\.\d+|\d{3}|\d{6}|\d{9})?$/;

function shapeOf(text: string): number {
  const reading: NumberReading = { value: NaN, shape: Shape.Missing };
  readNumber(text, 0, text.length, reading);
  return reading.shape;
}

export const isMissing = (text: string): boolean => shapeOf(text) === Shape.Missing;
export const isWord = (text: string): boolean => shapeOf(text) === Shape.Text && !isQuantity(text);
export const isNumeral = (text: string): boolean => !isMissing(text) && !isWord(text);

export function isWrittenTime(text: string): boolean {
  const { dmy, mdy } = parseTime(text, (time) => time);
  return !Number.isNaN(dmy) || !Number.isNaN(mdy);
}

export const isTimeLike = (text: string): boolean => EPOCH.test(text) || isWrittenTime(text);

/** Whether more than half of the first filled cells pass a test. */
export function areMostly(cells: readonly string[], test: (text: string) => boolean): boolean {
  const filled = cells.slice(0, CELLS_SAMPLED).filter((text) => !isMissing(text));
  return 2 * filled.filter(test).length > filled.length;
}
