import { formatNumber, formatPercent } from "../../core/format";
import type { Control } from "./lesson";

export function degrees(value: number): string {
  return `${formatNumber(Number(value.toFixed(1)))} °C`;
}

/** 0.999 for three nines. */
export function confidenceOf(nines: number): number {
  return 1 - 10 ** -nines;
}

/** The confidence as a count of nines, since all that matters happens close to 1. */
export function confidenceControl(initial: number, max = 6): Control {
  const format = (nines: number): string => formatPercent(confidenceOf(nines), 10);
  return { label: "Confidence", min: 1, max, step: 1, initial, format };
}
