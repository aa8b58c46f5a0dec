import { isTemperature } from "./metric-traits";

/** Decimal and binary prefixes, and hours to seconds. Nothing breaks by just these factors. */
const TELLING = [1e3, 1e6, 1e9, 1e12, 2 ** 20, 2 ** 30, 3600];
/** Bits and bytes, per cent, minutes. A fault might, so these count only if every node has them. */
const MODEST = [8, 10, 60, 100, 125, 8000];
/** Wide enough for 1,024 to count as 1,000. */
const TOLERANCE = 0.05;

/** Whether a change is by just the factor between two units. */
export function isChangeOfUnit(
  change: {
    readonly name: string;
    readonly unit: string;
    readonly before: number;
    readonly after: number;
  },
  isEverywhere: boolean,
): boolean {
  const [low, high] = [change.before, change.after].sort((a, b) => a - b);
  const isNear = (value: number): boolean => Math.abs(high / value - 1) <= TOLERANCE;
  if (TELLING.some((factor) => isNear(low * factor))) return true;
  if (!isEverywhere) return false;
  const isHeat = isTemperature({ ...change, values: new Float64Array() });
  const scales = isHeat ? [low * 1.8 + 32, low + 273.15] : [];
  return [...MODEST.map((factor) => low * factor), ...scales].some(isNear);
}
