const FINEST_DECIMAL = 1e-6;
/** Fewer different readings may be levels, such as sound and broken, and not steps of a scale. */
const FEWEST_READINGS = 4;

/**
 * The step in which a metric is read, such as 1 for whole degrees or 25 for a clock that moves by
 * 25 MHz; 0 if it has none. A value that flickers by one step has not changed.
 */
export function resolutionOf(values: ArrayLike<number>): number {
  const readings = Float64Array.from(new Set(Array.from(values).filter(Number.isFinite))).sort();
  if (readings.length === 0) return 0;
  const isStep = (step: number, origin: number): boolean =>
    readings.every((reading) => {
      const steps = (reading - origin) / step;
      return (
        Math.abs(steps - Math.round(steps)) < 1e-4 && (reading === origin || Math.abs(steps) > 0.5)
      );
    });

  if (readings.length >= FEWEST_READINGS) {
    const gap = readings.reduce(
      (least, reading, index) =>
        index > 0 ? Math.min(least, reading - readings[index - 1]) : least,
      Infinity,
    );
    if (isStep(gap, readings[0])) return gap;
  }
  // Whole hundreds, as of a clock in MHz, are a step only if they are a small part of the level.
  const coarsest =
    readings.length > 1 ? 10 ** Math.floor(Math.log10(Math.abs(readings[0]) / 10)) : 1;
  for (let step = Math.max(coarsest, 1); step >= FINEST_DECIMAL; step /= 10)
    if (isStep(step, 0)) return step;
  return 0;
}
