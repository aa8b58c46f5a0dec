/** A number for people: a few significant digits, and an exponent when it is tiny or huge. */
export function formatNumber(value: number, digits = 4): string {
  const size = Math.abs(value);
  const rounded = Number(value.toPrecision(digits));
  const text = size !== 0 && (size < 1e-4 || size >= 1e12) ? rounded.toExponential() : `${rounded}`;
  return text.replace(/^-/, "−");
}

/** The significant digits that tell apart values near `value` that differ by `difference`. */
export function digitsToResolve(value: number, difference: number): number {
  const digits = Math.ceil(Math.log10(Math.abs(value / difference))) + 2;
  return Number.isFinite(digits) ? Math.min(Math.max(digits, 3), 15) : 4;
}

export function withUnit(text: string, unit: string): string {
  return unit ? `${text} ${unit}` : text;
}

/** `mean_temperature (°C)` */
export function metricLabel({ name, unit }: { name: string; unit: string }): string {
  return unit ? `${name} (${unit})` : name;
}

export function formatPercent(share: number, digits = 2): string {
  return `${formatNumber(share * 100, digits)}%`;
}

// Making it takes some milliseconds, which `fleetlens --help` is spared.
let grouped: Intl.NumberFormat | undefined;

export function formatCount(count: number): string {
  return (grouped ??= new Intl.NumberFormat("en")).format(count);
}

/** `1 node`, `1,024 nodes` */
export function countOf(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function formatDay(time: number): string {
  return new Date(time).toISOString().slice(0, 10);
}

export function formatMinute(time: number): string {
  return `${new Date(time).toISOString().slice(0, 16).replace("T", " ")} UTC`;
}

/** A probability from its natural logarithm, which may lie below the smallest number. */
export function formatLogProbability(logProbability: number): string {
  if (logProbability > -700) return formatNumber(Math.exp(logProbability), 2);
  return `1e${Math.round(logProbability / Math.LN10)}`;
}
