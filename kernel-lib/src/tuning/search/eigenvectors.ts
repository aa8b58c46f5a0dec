import type { Partners } from "./partners";
import type { Random, Steps } from "./steps";

const SETTLING_ROUNDS = 4;
const ROUNDS = 16;
// Waves have a mean square of 1.
const NEAR_ZERO = 0.8;
/** Pushing a value past its sign speeds up the choice of a direction, as in FastICA. */
const OVERSHOOT = 0.4;
const LONGEST_FILTER = 120;

/**
 * Finds the lowest eigenvectors of a traffic graph's Laplacian, such as the Fiedler vector, by
 * Chebyshev-accelerated power iteration. They are its slowest waves: values by rank that differ
 * least between partners. A wave averages 0 in every cell, so it runs across the directions that
 * the cells already tell apart.
 *
 * Several directions are often equally slow, and smoothing alone returns a diagonal blend of them.
 * Pushing all values to one size between smoothings lets the strongest direction take over.
 */
export class Waves {
  private readonly degree: Float64Array;
  private readonly cellDegree: Float64Array;

  constructor(
    private readonly partners: Partners,
    private readonly cellOf: Int32Array,
    cells: number,
  ) {
    const { ranks, starts, weight } = partners;
    this.degree = new Float64Array(ranks);
    this.cellDegree = new Float64Array(cells);
    for (let rank = 0; rank < ranks; rank++) {
      for (let row = starts[rank]; row < starts[rank + 1]; row++) this.degree[rank] += weight[row];
      this.cellDegree[cellOf[rank]] += this.degree[rank];
    }
  }

  /** Each rank's position along a direction, taken to have two ends. */
  *line(random: Random): Steps<Float64Array> {
    let wave = this.noise(random);
    for (let round = 0; round < SETTLING_ROUNDS; round++) wave = yield* this.smooth(wave, wave);
    for (let round = 0; round < ROUNDS; round++) {
      const pushed = wave.map((value) => Math.sign(value) - OVERSHOOT * value);
      wave = yield* this.smooth(pushed, wave);
    }
    return wave;
  }

  /**
   * Each rank's angle, if the direction of `line` closes on itself. That wave is then a cosine, and
   * the sine that goes with it is the slow wave that is largest where the cosine is near 0.
   */
  *circle(line: Float64Array, random: Random): Steps<Float64Array> {
    let [cosine, sine] = [line, this.noise(random)];
    for (let round = 0; round < ROUNDS; round++) {
      const masked = sine.map((value, rank) => (Math.abs(line[rank]) < NEAR_ZERO ? value : 0));
      sine = yield* this.smooth(masked, line);
    }
    for (let round = 0; round < SETTLING_ROUNDS; round++) {
      const radius = cosine.map((x, rank) => Math.sqrt(x * x + sine[rank] * sine[rank]) || 1);
      const onCircle = (value: number, rank: number): number => value / radius[rank];
      cosine = yield* this.smooth(cosine.map(onCircle), line);
      sine = yield* this.smooth(sine.map(onCircle), line);
    }
    return cosine.map((x, rank) => Math.atan2(sine[rank], x));
  }

  private noise(random: Random): Float64Array {
    return this.normalised(this.centre(this.degree.map(() => random() - 0.5)));
  }

  /**
   * Damps whatever is much rougher than `last`. A Chebyshev polynomial of the averaging step does
   * in n steps what plain averaging does in n².
   */
  private *smooth(wave: Float64Array, last: Float64Array): Steps<Float64Array> {
    let previous: Float64Array = new Float64Array(wave.length);
    const roughness = Math.max(1 - this.dot(last, this.average(last, previous, 1, 0)), 1e-6);
    const steps = Math.min(Math.ceil(2 / Math.sqrt(roughness)), LONGEST_FILTER);
    // The step's eigenvalues from −1 to `edge` are sent to −1…1, where the polynomial stays small.
    const edge = Math.max(1 - 3 * roughness, 0);
    const [gain, shift] = [2 / (1 + edge), (1 - edge) / (1 + edge)];
    let current = this.centre(wave.slice());
    previous.fill(0);
    for (let step = 0; step < steps; step++) {
      const twice = step === 0 ? 1 : 2;
      [current, previous] = [this.average(current, previous, twice * gain, twice * shift), current];
      yield 0;
    }
    return this.normalised(current);
  }

  /** Replaces `into` with gain × the partners' mean + shift × own value − `into`, centred. */
  private average(
    wave: Float64Array,
    into: Float64Array,
    gain: number,
    shift: number,
  ): Float64Array {
    const { starts, partner, weight } = this.partners;
    for (let rank = 0; rank < wave.length; rank++) {
      let sum = 0;
      for (let row = starts[rank], end = starts[rank + 1]; row < end; row++) {
        sum += weight[row] * wave[partner[row]];
      }
      into[rank] = (gain * sum) / (this.degree[rank] || 1) + shift * wave[rank] - into[rank];
    }
    return this.centre(into);
  }

  private centre(wave: Float64Array): Float64Array {
    const { cellOf, cellDegree, degree } = this;
    const means = new Float64Array(cellDegree.length);
    for (let rank = 0; rank < wave.length; rank++) means[cellOf[rank]] += degree[rank] * wave[rank];
    for (let cell = 0; cell < means.length; cell++) means[cell] /= cellDegree[cell] || 1;
    for (let rank = 0; rank < wave.length; rank++) wave[rank] -= means[cellOf[rank]];
    return wave;
  }

  /** The mean of a × b, in which a rank counts for as much as it talks. */
  private dot(a: Float64Array, b: Float64Array): number {
    let [sum, weight] = [0, 0];
    for (let rank = 0; rank < a.length; rank++) {
      sum += this.degree[rank] * a[rank] * b[rank];
      weight += this.degree[rank];
    }
    return sum / (weight || 1);
  }

  private normalised(wave: Float64Array): Float64Array {
    const length = Math.sqrt(this.dot(wave, wave)) || 1;
    for (let rank = 0; rank < wave.length; rank++) wave[rank] /= length;
    return wave;
  }
}
