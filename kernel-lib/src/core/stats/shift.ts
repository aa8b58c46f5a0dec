import { sum } from "d3-array";
import { Fisher } from "./fisher";
import { momentsOf } from "./moments";

/** Longer runs are averaged into this many batches, which takes care of slow wandering too. */
const MOST_BATCHES = 10;
/** Up to 0.95. The runs are taken as unrelated, so that already parts them as a random walk would. */
const CORRELATIONS = Array.from({ length: 20 }, (_, index) => index * 0.05);

/**
 * The chance that noise alone puts the means of two runs of readings this far apart.
 *
 * Neighbouring readings are alike, so a plain t-test finds differences everywhere. Each run is
 * taken as a first-order autoregression, with its own variance and a correlation that both share.
 * A few readings say little about that correlation, so Welch's test is made for every value of it,
 * and the results are weighted by how well each value explains the readings.
 *
 * At least one run must vary. One that does not is taken as exact.
 */
export function chanceOfShift(first: readonly number[], second: readonly number[]): number {
  const difference = momentsOf(second).mean - momentsOf(first).mean;
  const runs = [first, second].map(batchMeans).filter((run) => momentsOf(run).sd > 0);
  if (runs.length === 0) return difference === 0 ? 1 : 0;

  const tests = CORRELATIONS.map((correlation) => {
    const fits = runs.map((run) => fit(run, correlation));
    const variance = sum(fits.map((each) => each.varianceOfMean));
    const freedom =
      1 / sum(fits.map((each) => (each.varianceOfMean / variance) ** 2 / each.freedom));
    return {
      chance: Math.exp(new Fisher(1, freedom).logTail(difference ** 2 / variance)),
      logLikelihood: sum(fits.map((each) => each.logLikelihood)),
    };
  });
  const best = Math.max(...tests.map((test) => test.logLikelihood));
  const weights = tests.map((test) => Math.exp(test.logLikelihood - best));
  return sum(tests.map((test, index) => test.chance * weights[index])) / sum(weights);
}

interface Fit {
  readonly varianceOfMean: number;
  readonly freedom: number;
  /** Restricted: with the unknown mean and variance integrated out. */
  readonly logLikelihood: number;
}

function fit(run: readonly number[], correlation: number): Fit {
  const { count, mean } = momentsOf(run);
  const stationary = 1 - correlation ** 2;
  // Prais and Winsten's transformation leaves independent errors, and so a plain regression.
  const whiten = (values: readonly number[]): number[] =>
    values.map((value, index) =>
      index === 0 ? value * Math.sqrt(stationary) : value - correlation * values[index - 1],
    );
  const values = whiten(run.map((value) => value - mean));
  const ones = whiten(run.map(() => 1));
  const information = dot(ones, ones);
  const squares = dot(values, values) - dot(values, ones) ** 2 / information;
  const freedom = count - 1;

  let inflation = 1;
  for (let lag = 1; lag < count; lag++) inflation += 2 * (1 - lag / count) * correlation ** lag;
  return {
    varianceOfMean: ((squares / freedom / stationary) * inflation) / count,
    freedom,
    logLikelihood: (Math.log(stationary / information) - freedom * Math.log(squares)) / 2,
  };
}

function batchMeans(run: readonly number[]): number[] {
  const length = Math.min(run.length, MOST_BATCHES);
  const edge = (batch: number): number => Math.round((batch * run.length) / length);
  return Array.from(
    { length },
    (_, batch) => momentsOf(run.slice(edge(batch), edge(batch + 1))).mean,
  );
}

function dot(left: readonly number[], right: readonly number[]): number {
  return sum(left.map((value, index) => value * right[index]));
}
