import type { Layout } from "../../../../kernel-lib/src/layout/layout";
import type { Topology } from "../../../../kernel-lib/src/topology/topology";
import type { NetworkLook } from "../../../../kernel-lib/src/views/network/look";
import type { Reel } from "../../../../kernel-lib/src/views/network/reel";
import type { Filters, Shades, Shown } from "../../../../kernel-lib/src/views/network/shading";
import type { Target } from "../../../../kernel-lib/src/views/network/target";
import type { Theme } from "../../../../kernel-lib/src/views/theme";
import type { StreamStatus, TimeMark } from "./viewer-types";

export interface NetworkState {
  readonly look: NetworkLook;
  readonly filters: Filters;
  readonly selected?: Target;
  readonly status?: StreamStatus;
  readonly marks?: readonly TimeMark[];
}

/** What the controls and panels of a viewer act on. */
export interface NetworkSession {
  readonly topology: Topology;
  readonly reel: Reel;
  state(): NetworkState;
  /** Redraws, also for a change to the reel alone. */
  update(change?: Partial<NetworkState>): void;
  /** Selects a node or link, and flies the camera to it. */
  visit(target: Target): void;
  resetView(): void;
}

/** What is about to be drawn. */
export interface Picture {
  readonly shown: Shown;
  readonly shades: Shades;
  readonly layout: Layout;
  readonly theme: Theme;
}

/** A part of the viewer that follows the picture. */
export interface Panel {
  readonly node: HTMLElement;
  refresh(picture: Picture): void;
  dispose?(): void;
}
