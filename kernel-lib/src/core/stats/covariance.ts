/** A variable whose variance the others explain to within this share adds nothing of its own. */
const SINGULAR_BELOW = 1e-12;

/** Running mean vector and sample covariance of several variables, by Welford's method. */
export class Covariance {
  count = 0;
  private readonly size: number;
  private readonly mean: Float64Array;
  /** Sums of products of deviations: the lower triangle of a square matrix. */
  private readonly products: Float64Array;
  private readonly factor: Float64Array;
  private readonly scratch: Float64Array;

  constructor(size: number) {
    this.size = size;
    this.mean = new Float64Array(size);
    this.scratch = new Float64Array(size);
    this.products = new Float64Array(size * size);
    this.factor = new Float64Array(size * size);
  }

  add(point: ArrayLike<number>): void {
    const { size, mean, products, scratch: deviation } = this;
    this.count++;
    for (let i = 0; i < size; i++) {
      deviation[i] = point[i] - mean[i];
      mean[i] += deviation[i] / this.count;
      for (let j = 0; j <= i; j++) products[i * size + j] += deviation[i] * (point[j] - mean[j]);
    }
  }

  /** The mean and sample standard deviation of one variable. */
  marginal(index: number): { mean: number; sd: number } {
    const variance = this.products[index * this.size + index] / (this.count - 1);
    return { mean: this.mean[index], sd: Math.sqrt(variance) };
  }

  clear(): void {
    this.count = 0;
    this.mean.fill(0);
    this.products.fill(0);
  }

  /**
   * The squared Mahalanobis distance (x − μ)ᵀS⁻¹(x − μ), or NaN when S is singular. It factors the
   * correlation matrix (Cholesky), so variables may differ in scale by any amount.
   */
  squaredDistance(point: ArrayLike<number>): number {
    const { size, mean, products, factor, scratch: solved } = this;
    let sum = 0;
    for (let i = 0; i < size; i++) {
      const scale = Math.sqrt(products[i * size + i]);
      let unexplained = 1;
      let residual = (point[i] - mean[i]) / scale;
      for (let j = 0; j < i; j++) {
        let entry = products[i * size + j] / scale / Math.sqrt(products[j * size + j]);
        for (let k = 0; k < j; k++) entry -= factor[i * size + k] * factor[j * size + k];
        entry /= factor[j * size + j];
        factor[i * size + j] = entry;
        unexplained -= entry * entry;
        residual -= entry * solved[j];
      }
      if (!(scale > 0 && unexplained > SINGULAR_BELOW)) return NaN;
      factor[i * size + i] = Math.sqrt(unexplained);
      solved[i] = residual / factor[i * size + i];
      sum += solved[i] * solved[i];
    }
    return sum * (this.count - 1);
  }
}
