import jStat from "jstat";
import { solveByNewton } from "./newton";

const LAST_TERM = 1e-11;

/**
 * The upper tail of the F distribution. It works in logarithms, because `1 − cdf` rounds to 0
 * below 10⁻¹⁶, which would give all the worst anomalies the same score.
 */
export class Fisher {
  private readonly a: number;
  private readonly b: number;
  private readonly logBeta: number;

  constructor(numeratorFreedom: number, denominatorFreedom: number) {
    this.a = denominatorFreedom / 2;
    this.b = numeratorFreedom / 2;
    this.logBeta = jStat.betaln(this.a, this.b);
  }

  /** ln P(F > f), from the incomplete beta function Iₓ(a, b) at x = a / (a + b·f). */
  logTail(f: number): number {
    if (f <= 0) return 0;
    const { a, b } = this;
    const odds = (b * f) / a;
    const x = 1 / (1 + odds);
    // The fraction converges quickly in the tail. Elsewhere Iₓ(a, b) = 1 − I₁₋ₓ(b, a) does.
    return x < (a + 1) / (a + b + 2)
      ? this.logDensityOfLog(odds) + Math.log(jStat.betacf(x, a, b) / a)
      : Math.log(1 - (this.densityOfLog(odds) * betaSeries(odds * x, b, a)) / b);
  }

  /** The f that is exceeded with probability `tail`. jstat's own is 200% off at 10⁻⁹. */
  upperQuantile(tail: number): number {
    const target = Math.log(tail);
    const logQuantile = solveByNewton(Math.log(1 - target), (logF) => {
      const f = Math.exp(logF);
      const logTail = this.logTail(f);
      return (target - logTail) * Math.exp(logTail - this.logDensityOfLog((this.b * f) / this.a));
    });
    return Math.exp(logQuantile);
  }

  /** The density of ln F. For one metric, a square root spares a logarithm on most rows. */
  private densityOfLog(odds: number): number {
    return this.b === 0.5
      ? Math.sqrt(odds) * Math.exp(-(this.a + 0.5) * Math.log1p(odds) - this.logBeta)
      : Math.exp(this.logDensityOfLog(odds));
  }

  /** The logarithm of the density of ln F. */
  private logDensityOfLog(odds: number): number {
    return this.b * Math.log(odds) - (this.a + this.b) * Math.log1p(odds) - this.logBeta;
  }
}

/**
 * The value of `betacf`, as the power series ₂F₁(a + b, 1; a + 1; x). Most measurements are normal
 * and end up here, where the series is quicker than the fraction and its chain of divisions.
 */
function betaSeries(x: number, a: number, b: number): number {
  let sum = 1;
  for (let k = 0, term = 1; term > LAST_TERM; k++) {
    term *= ((a + b + k) * x) / (a + 1 + k);
    sum += term;
  }
  return sum;
}
