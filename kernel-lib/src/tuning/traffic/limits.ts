import { formatCount } from "../../core/format";
import { badOption } from "../../core/table/options";

export const MOST_RANKS = 2_000_000;
export const MOST_PAIRS = 20_000_000;

export function checkWhole(name: string, value: unknown, least: number, most: number): number {
  if (Number.isInteger(value) && Number(value) >= least && Number(value) <= most) {
    return Number(value);
  }
  throw badOption(name, value, `a whole number from ${least} to ${formatCount(most)}`);
}
