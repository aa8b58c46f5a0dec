import { median } from "../../core/stats/quantile";
import { NORMAL_50 } from "../account/noise";
import { nodesAcross, type Event, type Part } from "./event";
import type { Fit, NodeFit } from "./fit";
import { directionOf, groupMoves, type Move } from "./groups";
import { differencesOf, runningMedian } from "./robust";
import { residualsOf } from "./steps";
import {
  LONGEST_TRANSIENT,
  NOISE_EVIDENCE,
  NOISE_GROWTH,
  SIDE,
  TRANSIENT_SIZE,
} from "./thresholds";

/** A residual counts for no more than this many times the usual size of those around it. */
const CAP = 5;
/** The factor by which the changes from one run to the next must outgrow the old noise. */
const LEAST_ROUGHNESS = 2;
const END = 4 * SIDE;

/** A node whose noise has grown, with the new size of each channel's. */
export interface Unrest extends Part, Move {
  readonly evidence: number;
  readonly noise: readonly number[];
}

/** The nodes whose noise grew and stayed so, grouped by date. */
export function findNoisier(
  fit: Fit,
): (Omit<Event, "parts"> & { readonly parts: readonly Unrest[] })[] {
  const found = fit.nodes.flatMap((node) => unrestOf(fit, node) ?? []);
  // The start of a change in noise is much harder to date than a step.
  return groupMoves(found, SIDE).map((parts) => {
    const { length } = nodesAcross(fit.nodes, parts[0].latest);
    return {
      kind: "shift",
      pattern: "noise",
      parts,
      evidence: Math.hypot(...parts.map(({ evidence }) => evidence)),
      wholeCluster: length > 1 && parts.length >= length,
    };
  });
}

/** A robust standard deviation of some residuals. Bad runs that come and go do not raise it. */
export const scatterOf = (residuals: Float64Array): number =>
  median(residuals.map(Math.abs)) / NORMAL_50;

function unrestOf({ lanes, metrics }: Fit, node: NodeFit): Unrest | undefined {
  const { channels, visits } = node;
  const residuals = channels.map(({ values }) => residualsOf(values, node));
  // Runs that are plainly bad in one metric are transients, though in another they look like noise.
  const badIn = metrics.map(() => new Uint8Array(visits.run.length));
  channels.forEach(({ metric, noise }, channel) => {
    residuals[channel].forEach((residual, visit) => {
      if (Math.abs(residual) >= TRANSIENT_SIZE * noise) badIn[metric][visit] = 1;
    });
  });
  const growths = channels.map(({ lane, metric, noise }, channel) => {
    if (lanes[lane].isExact || lanes[lane].logOffset) return undefined;
    const others = badIn.filter((_, other) => other !== metric);
    const calm = residuals[channel].map((residual, visit) =>
      others.some((bad) => bad[visit]) ? NaN : residual,
    );
    // What the fleet shares was subtracted, but is part of the noise that a growth must pass.
    return growthOf(calm, lanes[lane].floor, Math.max(lanes[lane].noise / noise, 1));
  });
  const clearest = growths.reduce((a, b) => ((b?.evidence ?? 0) > (a?.evidence ?? 0) ? b : a));
  if (!clearest) return undefined;
  const { at, evidence } = clearest;
  const sizes = growths.map((growth) => growth?.factor ?? 0);
  return {
    node,
    from: 0,
    at,
    to: visits.run.length,
    sizes,
    earliest: visits.run[at - 1] + 1,
    latest: visits.run[at],
    direction: directionOf(channels, sizes, metrics.length),
    evidence,
    noise: growths.map((growth, channel) =>
      growth ? scatterOf(residuals[channel].subarray(at)) : channels[channel].noise,
    ),
  };
}

/**
 * The likeliest change of scale in a channel's residuals, by the likelihood ratio for Laplace noise,
 * which allows for heavy tails.
 */
function growthOf(
  residuals: Float64Array,
  floor: number,
  margin: number,
): { at: number; evidence: number; factor: number } | undefined {
  const sizes = residuals
    .map((residual) => Math.max(Math.abs(residual), floor))
    .filter((size) => !Number.isNaN(size));
  if (!mayHaveGrown(sizes)) return undefined;
  const visits = [...residuals.keys()].filter((visit) => !Number.isNaN(residuals[visit]));
  const usual = runningMedian(sizes, LONGEST_TRANSIENT);
  const capped = sizes.map((size, at) => Math.min(size, CAP * usual[at]));
  const total = capped.reduce((sum, size) => sum + size, 0);
  const cost = (sum: number, count: number): number => count * Math.log(sum / count);

  const { length } = capped;
  let best = { cut: 0, gain: 0 };
  for (let cut = 1, before = capped[0]; cut < length - LONGEST_TRANSIENT; before += capped[cut++]) {
    if (cut <= LONGEST_TRANSIENT || before / cut >= total / length) continue;
    const gain = cost(total, length) - cost(before, cut) - cost(total - before, length - cut);
    if (gain > best.gain) best = { cut, gain };
  }
  const evidence = Math.sqrt(2 * best.gain);
  if (evidence < NOISE_EVIDENCE) return undefined;
  // The two ends, for noise may have grown little by little.
  const [old, noise] = [
    sizes.subarray(0, Math.min(best.cut, END)),
    sizes.subarray(Math.max(best.cut, length - END)),
  ].map(scatterOf);
  const factor = noise / old;
  // A level that bends away from its running median has large residuals too, but smooth ones.
  const roughness = scatterOf(differencesOf(residuals.subarray(visits[best.cut]))) / Math.SQRT2;
  if (roughness < LEAST_ROUGHNESS * old) return undefined;
  return factor >= NOISE_GROWTH * margin ? { at: visits[best.cut], evidence, factor } : undefined;
}

/** A quick look, which spares most channels the rest: is any tail much larger than what precedes it? */
function mayHaveGrown(sizes: Float64Array): boolean {
  const total = sizes.reduce((sum, size) => sum + size, 0);
  let before = 0;
  return sizes.some((size, cut) => {
    const [left, right] = [cut, sizes.length - cut];
    const hasGrown =
      Math.min(left, right) > LONGEST_TRANSIENT &&
      (total - before) / right > (NOISE_GROWTH / 2) * (before / left);
    before += size;
    return hasGrown;
  });
}
