import { wholeFrom, type Rule } from "../../core/options";

export const MOST_RANKS = 2_000_000;
export const MOST_PAIRS = 20_000_000;

export const rankCount: Rule = wholeFrom(1, MOST_RANKS);
