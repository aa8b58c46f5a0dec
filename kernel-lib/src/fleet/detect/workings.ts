import type { Change } from "../history/history";

/** Where a row stood in its series when its turn came. */
export interface Placement {
  readonly reference: readonly number[];
  /** The rows that are averaged, ending with the row itself. */
  readonly window: readonly number[];
  /** The change that starts the reference, unless the series' own start does. */
  readonly since?: Change;
  /** A later change that the row follows too closely to be judged by its new level. */
  readonly kept?: { readonly change: Change; readonly rank: number };
}

/** The steps of the test on one metric that the scores do not keep. */
export interface SingleWorkings {
  readonly kind: "single";
  /** The standard deviation after the floor. */
  readonly sigma: number;
  readonly spread: number;
  /** The region's half-width, in spreads. */
  readonly reach: number;
}

export interface JointWorkings {
  readonly kind: "joint";
  readonly metrics: readonly { value: number; mean: number; sd: number }[];
  readonly squaredDistance: number;
  readonly statistic: number;
  /** The statistic past which the verdict is `anomalous`. */
  readonly quantile: number;
}

export type Workings = SingleWorkings | JointWorkings;

/** Watches the test as it judges one row. */
export interface Witness {
  readonly row: number;
  placement?: Placement;
  workings?: Workings;
}
