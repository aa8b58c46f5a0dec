import jStat from "jstat";
import { solveByNewton } from "./newton";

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
    const logDensity = this.logDensityOfLog(odds);
    // The fraction converges quickly on one side of the mean; symmetry serves the other.
    return x < (a + 1) / (a + b + 2)
      ? logDensity + Math.log(jStat.betacf(x, a, b) / a)
      : Math.log1p((-Math.exp(logDensity) * jStat.betacf(odds * x, b, a)) / b);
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

  /** The logarithm of the density of ln F. */
  private logDensityOfLog(odds: number): number {
    return this.b * Math.log(odds) - (this.a + this.b) * Math.log1p(odds) - this.logBeta;
  }
}
