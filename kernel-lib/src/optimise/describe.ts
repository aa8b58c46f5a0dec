import { formatNumber } from "../support/format";
import type { Objective, SearchProgress } from "./options";

/** `Searched 40%: hop-bytes 18770 → 3072` */
export function describeProgress(progress: SearchProgress, objective?: Objective): string {
  const { share, startCost, cost } = progress;
  const figure = objective === "max-link-load" ? "busiest link" : "hop-bytes";
  const change = [startCost, cost].map((value) => formatNumber(value, 6)).join(" → ");
  return `Searched ${Math.floor(share * 100)}%: ${figure} ${change}`;
}
