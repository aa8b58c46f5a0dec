/** Up or down. */
export type Side = 1 | -1;

const CAPACITY = 16_384;
/** So many residuals change slowly, and are sorted anew only after this many rounds. */
const ROUNDS_IF_FULL = 16;
/** A quantile is trusted if this many residuals lie beyond it. */
const FEWEST_BEYOND = 4;
/** With fewer residuals than this, the two tails are taken to be alike. */
const FEWEST_FOR_SKEW = 60;

/**
 * How far healthy runs stray, learnt from their own residuals by ranks. Benchmark noise is skewed,
 * heavy-tailed or has two modes, so a standard deviation says little about its tails.
 */
export class Yardstick {
  private readonly residuals: number[] = [];
  private added = 0;
  private roundsUnsorted = 0;
  private addedAtSorting = 0;
  private sorted = new Float64Array(0);
  private count = 0;
  private clip = Infinity;
  private products = 0;
  private squares = 0;
  private pairs = 0;

  get size(): number {
    return this.residuals.length;
  }

  /** Whether it has enough residuals to say anything. */
  get isReady(): boolean {
    return this.count >= FEWEST_BEYOND;
  }

  /** `previous` is the residual of the same series' run before, or NaN. */
  add(residual: number, previous: number): void {
    this.residuals[this.added++ % CAPACITY] = residual;
    if (Number.isNaN(previous)) return;
    const now = Math.max(-this.clip, Math.min(residual, this.clip));
    const before = Math.max(-this.clip, Math.min(previous, this.clip));
    // Old pairs fade: the first residuals seem to persist only because their levels were rough.
    const kept = 1 - 8 / CAPACITY;
    this.products = kept * this.products + now * before;
    this.squares = kept * this.squares + (now * now + before * before) / 2;
    this.pairs = kept * this.pairs + 1;
  }

  /** Takes in what was added, once that is enough to make a difference. Call it once a round. */
  refresh(): void {
    const isFull = this.count === CAPACITY;
    if (++this.roundsUnsorted < (isFull ? ROUNDS_IF_FULL : 1)) return;
    if (this.added - this.addedAtSorting <= this.size / (this.size < 1000 ? 12 : 5)) return;
    this.roundsUnsorted = 0;
    const { residuals } = this;
    const mirrored = this.size < FEWEST_FOR_SKEW ? residuals.map((residual) => -residual) : [];
    this.sorted = new Float64Array(residuals.concat(mirrored)).sort();
    this.count = this.size;
    this.addedAtSorting = this.added;
    this.clip = Math.max(this.quantile(0.05, 1), this.quantile(0.05, -1)) || Infinity;
  }

  /** The distance on one side that a healthy run passes with this chance; NaN with no residuals. */
  reach(chance: number, side: Side): number {
    const trusted = Math.min(FEWEST_BEYOND / this.count, 0.2);
    const seen = this.quantile(chance, side);
    if (chance >= trusted) return seen;
    // Past the residuals at hand, the tail is taken to be exponential, which is on the safe side.
    const stretch = Math.log(2 * chance) / Math.log(2 * trusted);
    return Math.max(seen, this.quantile(trusted, side) * stretch) * (1 + 4 / this.count);
  }

  /** The lag-1 autocorrelation, erring upwards by its standard error. */
  get persistence(): number {
    const correlation = this.products / this.squares || 0;
    const doubt = (1 - correlation ** 2) / Math.sqrt(this.pairs + 4);
    return Math.max(0, Math.min(correlation + doubt, 0.95));
  }

  private quantile(chance: number, side: Side): number {
    const { sorted } = this;
    const rank = Math.floor(chance * sorted.length);
    return Math.max(0, side === 1 ? sorted[sorted.length - 1 - rank] : -sorted[rank]);
  }
}
