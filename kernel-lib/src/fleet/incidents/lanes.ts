import { median } from "../../core/stats/quantile";
import { leastChangeOf } from "../account/metric-traits";
import type { Metric } from "../history/history";
import { flickerOf } from "./noise";
import type { Lane, Readings } from "./readings";

export interface LaneFit extends Lane {
  /** It and the lanes of its metric with much its level and noise, such as the other socket's. */
  readonly pool: readonly number[];
  /** The noise of one measurement of a typical CPU of the pool, and the least that it may be. */
  readonly noise: number;
  readonly floor: number;
  /** No smaller change is a shift, however quiet the values are. */
  readonly leastShift: number;
  /** Whether its values have no noise at all, as a setting or a version has none. */
  readonly isExact: boolean;
}

/** A figure for each channel of each node. */
type ByChannel = readonly (readonly number[])[];

/** The factors within which the levels of a pool's lanes lie, and their noises. */
const POOLED = { level: 1.5, noise: 3 };

export function fitLanes(
  { lanes, byNode }: Readings,
  noises: ByChannel,
  sdFloor: number,
): LaneFit[] {
  const series = lanes.map(({ members }) =>
    members.map(({ node, channel }) => byNode[node][channel].searched),
  );
  const levels = series.map((own) => median(own.map(median)));
  const ownNoise = lanes.map((lane) => typicalOf([lane], noises));
  const isWithin = (ratio: number, factor: number): boolean => ratio < factor && ratio > 1 / factor;
  const areAlike = (a: number, b: number): boolean =>
    lanes[a].metric === lanes[b].metric &&
    (ownNoise[a] === ownNoise[b] || isWithin(ownNoise[a] / ownNoise[b], POOLED.noise)) &&
    isWithin(
      lanes[a].logOffset ? Math.exp(levels[a] - levels[b]) : levels[a] / levels[b],
      POOLED.level,
    );
  const pools: number[][] = [];
  for (const lane of lanes.keys()) {
    const pool = pools.find(([first]) => areAlike(first, lane));
    if (pool) pool.push(lane);
    else pools.push([lane]);
  }

  const fitted: LaneFit[] = [];
  for (const pool of pools) {
    const noise = typicalOf(
      pool.map((lane) => lanes[lane]),
      noises,
    );
    for (const lane of pool) {
      const limits = limitsOf(lanes[lane], series[lane], noise, Math.abs(levels[lane]) * sdFloor);
      fitted[lane] = { ...lanes[lane], ...limits, pool, noise: Math.max(noise, limits.floor) };
    }
  }
  return fitted;
}

export function typicalOf(pool: readonly Lane[], noises: ByChannel): number {
  return (
    median(
      pool.flatMap(({ members }) => members.map(({ node, channel }) => noises[node][channel])),
    ) || 0
  );
}

/** The least change that matters to an operator, among searched values near `level`. */
export function leastThatMatters(metric: Metric, lane: LaneFit, level: number): number {
  if (lane.logOffset) return lane.leastShift;
  const least = leastChangeOf(metric);
  return "amount" in least ? least.amount : (least.percent / 100) * Math.abs(level);
}

function limitsOf(
  { logOffset }: Lane,
  series: readonly Float64Array[],
  noise: number,
  leastNoise: number,
): Pick<LaneFit, "floor" | "leastShift" | "isExact"> {
  // These are logarithms, and a spread must double or halve.
  if (logOffset) return { floor: Math.LN2 / 2, leastShift: Math.LN2, isExact: false };
  const flicker = flickerOf(series);
  return {
    floor: Math.max(leastNoise || tiny(series), flicker / 2),
    leastShift: 1.5 * flicker,
    isExact: noise === 0 && flicker === 0,
  };
}

/** A noise for a metric that is nearly always zero, so that any other value stands out finitely. */
function tiny(series: readonly Float64Array[]): number {
  let most = 0;
  for (const values of series)
    for (const value of values) most = Math.max(most, Math.abs(value) || 0);
  return (most || 1) * 1e-12;
}
