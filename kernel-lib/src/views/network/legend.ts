import { formatCount, formatMinute, formatNumber, withUnit } from "../../core/format";
import type { Counter, Frame, Values } from "../../network/counters/frame";
import { GAP_STYLES } from "./colours";
import type { Element, Scale } from "./scale";

const PREFIXES = ["", "k", "M", "G", "T", "P", "E"];

/** Whole numbers under a million in full, and larger values as `12.35M`. */
export function formatValue(value: number): string {
  const size = Math.abs(value);
  if (size < 1000 || size >= 1e21) return formatNumber(value);
  if (size < 1e6) return formatCount(Math.round(value)).replace("-", "−");
  const power = Math.floor(Math.log10(Number(size.toPrecision(4))) / 3);
  return `${formatNumber(value / 1000 ** power)}${PREFIXES.at(power) ?? ""}`;
}

/** A value with its unit, or why there is none. */
export function describeValue(values: Values | undefined, index: number, unit: string): string {
  const value = values?.values[index] ?? NaN;
  if (Number.isNaN(value)) return GAP_STYLES[values?.gaps?.[index] ?? 0].name;
  return withUnit(formatValue(value), unit);
}

/** The words of one scale's legend. */
export interface Legend {
  readonly low: string;
  readonly high: string;
  /** What the two ends alone would not tell; may be empty. */
  readonly remark: string;
  readonly gaps: readonly { readonly label: string; readonly colour: string }[];
}

export function legendOf(counter: Counter, element: Element, scale: Scale): Legend {
  const { low, high, extent } = scale;
  const counts = GAP_STYLES.map(() => 0);
  const { values = [], gaps } = counter[element] ?? {};
  for (let index = 0; index < values.length; index++) {
    if (Number.isNaN(values[index])) counts[gaps ? gaps[index] : 0]++;
  }
  const hasEnds = !Number.isNaN(low);
  return {
    low: hasEnds ? formatValue(low) : "",
    high: hasEnds ? withUnit(formatValue(high), counter.unit) : "",
    remark: Number.isNaN(extent.min) ? "no values" : remarkOn(scale),
    gaps: GAP_STYLES.flatMap(({ name, colour }, gap) =>
      counts[gap] > 0 ? [{ label: `${formatCount(counts[gap])} ${name}`, colour }] : [],
    ),
  };
}

function remarkOn({ low, high, extent: { min, max }, isLog }: Scale): string {
  const remarks = isLog ? ["log"] : [];
  if (min === max) remarks.push(`all equal ${formatValue(min)}`);
  else if (min !== low || max !== high) {
    remarks.push(`values ${formatValue(min)} to ${formatValue(max)}`);
  }
  return remarks.join(", ");
}

export function describeFrame({ time, label }: Frame): string {
  const seconds = time === undefined ? "" : new Date(time).toISOString().slice(16, 19);
  const moment = time === undefined ? "" : formatMinute(time).replace(" UTC", `${seconds} UTC`);
  return [label, moment].filter(Boolean).join(" · ");
}
