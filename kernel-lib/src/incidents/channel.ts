/** One metric over time: of a CPU by visit, or of the fleet by run. */
export interface Channel {
  readonly values: Float64Array;
  readonly noise: number;
  /** The least size of a shift, in the metric's unit. */
  readonly leastShift: number;
}
