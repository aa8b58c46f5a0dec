import type { History } from "../../../../kernel-lib/src/history/history";
import type { FleetFigure } from "../../../../kernel-lib/src/views/fleet/figure";
import type { FleetState } from "../../../../kernel-lib/src/views/fleet/state";

/** What the controls, the pointer and the keyboard act on. */
export interface FleetSession {
  readonly history: History;
  state(): FleetState;
  /** The figure on screen, which may be a step behind the state. */
  figure(): FleetFigure | undefined;
  update(change: Partial<FleetState>): void;
}
