import {
  digitsToResolve,
  formatLogProbability,
  formatMinute,
  formatNumber,
  withUnit,
} from "../../core/format";
import { Outcome } from "../../fleet/detect/scores";
import type { Trace } from "../../fleet/detect/trace";
import type { JointWorkings, SingleWorkings } from "../../fleet/detect/workings";
import { findMetric } from "../../fleet/history/history";
import { formatConfidence } from "../shared/captions";
import type { Details, Fact } from "../shared/details";
import { seriesTitle } from "../shared/fleet/details";
import { referenceSteps } from "./reference-steps";

const VALUES_LISTED = 8;

/** A trace in words. Every number of the test is read from the trace. */
export function stepsOf(trace: Trace): Details {
  const { series, result, workings } = trace;
  const when = `job ${result.jobid}, ${formatMinute(result.time.getTime())}`;
  return {
    title: `${seriesTitle(series)} · ${when} · ${result.verdict}`,
    facts: [
      ["Measured", measured(trace)],
      ...referenceSteps(trace),
      ...(workings?.kind === "single" ? singleSteps(trace, workings) : []),
      ...(workings?.kind === "joint" ? jointSteps(trace, workings) : []),
      ...(workings ? [] : [["Verdict", whyUnscored(trace)] as const]),
    ],
  };
}

function measured({ history, settings, row, scores, workings }: Trace): string {
  const digits =
    workings?.kind === "single" ? digitsToResolve(scores.mean[row], workings.spread / 10) : 6;
  const facts = settings.metrics.map((name) => {
    const { values, unit } = findMetric(history, name);
    return `${name} = ${withUnit(formatNumber(values[row], digits), unit)}`;
  });
  return `${facts.join(", ")}.`;
}

function whyUnscored({ result, scores, row }: Trace): string {
  const remedy =
    scores.outcome[row] === Outcome.markedInWindow ? " The brutal test judges it by itself." : "";
  return `Unscored. ${result.reason ?? ""}${remedy}`;
}

function windowStep({ history, window }: Trace, outcome: string): Fact {
  if (window.length === 1) return ["Window", `r = 1, this measurement alone: ${outcome}.`];
  const since = formatMinute(history.time[window[0]]);
  return ["Window", `r = ${window.length} measurements since ${since}, averaged: ${outcome}.`];
}

function singleSteps(trace: Trace, { sigma, spread, reach }: SingleWorkings): Fact[] {
  const { history, settings, scores, row, window, result } = trace;
  const { values, unit } = findMetric(history, settings.metrics[0]);
  const [m, mean, sd, margin] = [scores.value, scores.mean, scores.sd, scores.margin].map(
    (column) => column[row],
  );
  const [n, r] = [scores.n[row], settings.window];
  const level = (value: number): string => formatNumber(value, digitsToResolve(mean, spread / 10));
  const size = (value: number): string => withUnit(formatNumber(value), unit);
  const terms = window.map((one) => level(values[one])).join(" + ");
  const sum = r > 1 && r <= VALUES_LISTED ? `(${terms})/${r} = ` : "";
  const floor = `${formatNumber(settings.sdFloor)} × |μ|`;
  const applied =
    sigma > sd ? `Its floor, ${floor}, raises it` : `Its floor, ${floor}, is no higher`;
  const confidence = formatConfidence(settings.confidence);
  const distance = formatNumber(Math.abs(m - mean) / spread || 0);
  const lies = `m lies |m − μ|/s = ${distance} spreads from the mean.`;
  const law =
    settings.distribution === "f"
      ? {
          spread: `σ × √((n + r)/(n × r)) = ${formatNumber(sigma)} × √(${n + r}/${n * r})`,
          quantile: `α = √Q = ${formatNumber(reach)}, where F(1, ${n - 1}) is under Q with probability ${confidence}.`,
          tail: `On either side, L = P(F(1, ${n - 1}) > ${distance}²)`,
        }
      : {
          spread: `σ/√r = ${formatNumber(sigma)}/√${r}`,
          quantile: `α = ${formatNumber(reach)}: a standard normal Z is within ±α with probability ${confidence}.`,
          tail: `On that side, L = P(Z > ${distance})`,
        };
  const region = withUnit(`${level(mean - margin)} to ${level(mean + margin)}`, unit);
  const side = { high: "above", low: "below" }[result.verdict as string] ?? "inside";
  const score = scores.scoreAt(row);
  return [
    windowStep(trace, `m = ${sum}${withUnit(level(m), unit)}`),
    ["Mean", `μ = ${withUnit(level(mean), unit)}, over the reference.`],
    ["Deviation", `The reference's is ${size(sd)}. ${applied}: σ = ${size(sigma)}.`],
    ["Spread", `How far m strays by chance: s = ${law.spread} = ${size(spread)}.`],
    ["Quantile", law.quantile],
    ["Region", `μ ± α × s = ${level(mean)} ± ${formatNumber(margin)}, or ${region}.`],
    ["Likelihood", `${lies} ${law.tail} = ${formatLogProbability(-Math.abs(score))}.`],
    ["Score", `sign(m − μ) × |ln L| = ${score > 0 ? "+" : ""}${formatNumber(score, 3)}.`],
    ["Verdict", `m is ${side} the region: ${result.verdict}.`],
  ];
}

function jointSteps(trace: Trace, workings: JointWorkings): Fact[] {
  const { history, settings, scores, row, result } = trace;
  const [n, r, p] = [scores.n[row], settings.window, settings.metrics.length];
  const [distance, t, q] = [workings.squaredDistance, workings.statistic, workings.quantile].map(
    (value) => formatNumber(value),
  );
  const metrics = workings.metrics.map(({ value, mean, sd }, index): Fact => {
    const { name, unit } = findMetric(history, settings.metrics[index]);
    const level = (of: number): string => formatNumber(of, digitsToResolve(mean, sd / 10));
    const alone = `${formatNumber(Math.abs(value - mean) / sd, 3)} σ from its mean`;
    const figures = `m = ${level(value)}, μ = ${level(mean)}, σ = ${formatNumber(sd)}`;
    return [`Metric ${index + 1}`, `${name}: ${withUnit(figures, unit)}. Alone, it is ${alone}.`];
  });
  const law = `F(${p}, ${n - p})`;
  const factor = `${n * r * (n - p)}/${(n + r) * (n - 1) * p}`;
  const side = result.verdict === "anomalous" ? "above Q, outside" : "not above Q, inside";
  return [
    windowStep(trace, `m holds p = ${p} metrics`),
    ...metrics,
    [
      "Distance",
      `The reference's covariance S says how they move together: D² = (m − μ)ᵀS⁻¹(m − μ) = ${distance}.`,
    ],
    ["Statistic", `t = D² × n r (n − p)/((n + r)(n − 1) p) = ${distance} × ${factor} = ${t}.`],
    [
      "Quantile",
      `${law} is under Q = ${q} with probability ${formatConfidence(settings.confidence)}.`,
    ],
    ["Likelihood", `L = P(${law} > ${t}) = ${formatLogProbability(-scores.scoreAt(row))}.`],
    ["Score", `|ln L| = ${formatNumber(scores.scoreAt(row), 3)}.`],
    ["Verdict", `t is ${side} the region: ${result.verdict}.`],
  ];
}
