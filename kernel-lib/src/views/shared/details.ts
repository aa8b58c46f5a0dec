export type Fact = readonly [name: string, value: string];

/** The words of a tooltip. */
export interface Details {
  readonly title: string;
  readonly facts: readonly Fact[];
}
