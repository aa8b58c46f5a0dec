import type { FleetFigure, FleetState, History, Metric } from "../../../../kernel-lib/src/browser";

/** What the controls act on. */
export interface Controlled {
  readonly history: {
    readonly clusters: readonly string[];
    readonly metrics: readonly Pick<Metric, "name" | "unit">[];
  };
  state(): FleetState;
  update(change: Partial<FleetState>): void;
}

/** What the pointer and the keyboard act on. */
export interface FleetSession extends Controlled {
  readonly history: History;
  /** The figure on screen, which may be a step behind the state. */
  figure(): FleetFigure | undefined;
}
