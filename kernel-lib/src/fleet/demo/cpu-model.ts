import type { Cluster, Fault } from "./fleet";
import { chassisOf, type Run } from "./runs";

export interface Reading {
  readonly performance: number;
  readonly frequency: number;
  readonly temperature: number;
}

/** The second CPU breathes the air of the first. */
const DOWNSTREAM_HEAT = 4;
/** Power grows faster than the clock: a 1% faster clock runs this many °C hotter. */
const HEAT_PER_PERCENT = 0.6;
/** Warm silicon leaks, which leaves less of the power budget for the clock. Per °C. */
const LEAKAGE = 0.0015;
const THROTTLES_ABOVE = 82;
/** The share of its clock that a CPU gives up for each °C of excess. */
const THROTTLING = 0.012;
/** The share of the excess heat that throttling leaves. */
const EXCESS_LEFT = 0.7;
const CLOCK_ON_ONE_SUPPLY = 0.86;
/** The share of peak that a matrix product reaches. */
const EFFICIENCY = 0.88;

/** A CPU with quirks of its own. It gives no reading while its node is away. */
export function simulateCpu(
  cluster: Cluster,
  node: number,
  cpu: number,
  gaussian: () => number,
): (run: Run) => Reading | undefined {
  const usualTemperature = cluster.temperature + DOWNSTREAM_HEAT * cpu + 2 * gaussian();
  const usualFrequency = cluster.frequency * (1 + 0.012 * gaussian());
  const chassis = chassisOf(node);
  const faults = cluster.faults.filter(
    (fault) => (fault.nodes?.includes(node) ?? true) && (fault.cpu ?? cpu) === cpu,
  );

  return (run) => {
    let heat = run.air[chassis] + 0.45 * gaussian();
    let clock = run.powerDrop === chassis ? CLOCK_ON_ONE_SUPPLY : 1;
    for (const fault of faults) {
      if (!isActive(fault, run.day)) continue;
      if (fault.absent) return undefined;
      heat += (fault.heat ?? 0) + (fault.heatPerDay ?? 0) * (run.day - fault.from);
      clock *= fault.clock ?? 1;
    }
    const unthrottled = usualTemperature + heat + HEAT_PER_PERCENT * 100 * (clock - 1);
    const excess = Math.max(0, unthrottled - THROTTLES_ABOVE);
    const frequency =
      usualFrequency * clock * (1 - LEAKAGE * heat - THROTTLING * excess + 0.0012 * gaussian());
    const performance = frequency * cluster.flopsPerCycle * EFFICIENCY * (1 + 0.002 * gaussian());
    return {
      performance: rounded(performance, 10),
      frequency: rounded(frequency, 10_000),
      temperature: rounded(unthrottled - (1 - EXCESS_LEFT) * excess, 100),
    };
  };
}

const isActive = ({ from, until = Infinity }: Fault, day: number): boolean =>
  day >= from && day < until;

const rounded = (value: number, stepsPerUnit: number): number =>
  Math.round(value * stepsPerUnit) / stepsPerUnit;
