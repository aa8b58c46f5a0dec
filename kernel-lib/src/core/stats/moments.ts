/** Running mean and deviation by Welford's method, which stays exact for values like 10⁹ ± 1. */
export class Moments {
  count = 0;
  mean = 0;
  private squares = 0;

  add(value: number): void {
    const deviation = value - this.mean;
    this.mean += deviation / ++this.count;
    this.squares += deviation * (value - this.mean);
  }

  clear(): void {
    this.count = this.mean = this.squares = 0;
  }

  /** The sample standard deviation; NaN with fewer than two values. */
  get sd(): number {
    return this.count < 2 ? NaN : Math.sqrt(this.squares / (this.count - 1));
  }
}

export function momentsOf(values: Iterable<number>): Moments {
  const moments = new Moments();
  for (const value of values) moments.add(value);
  return moments;
}
