import { momentsOf } from "./moments";

/** The correlation of a sequence with itself 1, 2, … `lags` steps later. 0 if it is constant. */
export function autocorrelation(values: ArrayLike<number>, lags: number): number[] {
  const { mean } = momentsOf(Array.from(values));
  const centred = Float64Array.from(values, (value) => value - mean);
  return pooledAutocorrelation([centred], lags).map(({ correlation }) => correlation);
}

export interface Lag {
  readonly correlation: number;
  /** The standard deviation of `correlation`, were the values independent. */
  readonly noise: number;
}

/** One autocorrelation, from lag 1, for sequences that should centre on 0. No pair spans two. */
export function pooledAutocorrelation(
  sequences: readonly ArrayLike<number>[],
  lags: number,
): Lag[] {
  const sumAt = (lag: number): { products: number; pairs: number } => {
    let products = 0;
    let pairs = 0;
    for (const values of sequences) {
      for (let i = lag; i < values.length; i++, pairs++) products += values[i] * values[i - lag];
    }
    return { products, pairs };
  };
  const whole = sumAt(0);
  return Array.from({ length: lags }, (_, index) => {
    const { products, pairs } = sumAt(index + 1);
    if (whole.products === 0) return { correlation: 0, noise: 0 };
    return { correlation: products / whole.products, noise: Math.sqrt(pairs) / whole.pairs };
  });
}
