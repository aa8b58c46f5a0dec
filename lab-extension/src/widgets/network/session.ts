import {
  flatLayout,
  isInFocus,
  spatialLayout,
  type Filters,
  type Focus,
  type Layout,
  type Marks,
  type NetworkLook,
  type Reel,
  type Shades,
  type Shown,
  type Target,
  type Theme,
  type Topology,
} from "../../../../kernel-lib/src/browser";
import type { StreamStatus, TimeMark } from "./viewer-types";

export interface NetworkState {
  readonly look: NetworkLook;
  readonly filters: Filters;
  readonly selected?: Target;
  /** The camera flies to a new one. It lasts until something outside it is selected, or nothing. */
  readonly focus?: Focus;
  readonly status?: StreamStatus;
  readonly marks?: readonly TimeMark[];
}

export function changedState(
  topology: Topology,
  state: NetworkState,
  change: Partial<NetworkState>,
): NetworkState {
  const { selected } = change;
  const leavesFocus =
    "selected" in change &&
    !(state.focus && selected && isInFocus(topology, state.focus, selected));
  return { ...state, ...(leavesFocus && { focus: undefined }), ...change };
}

/** The layout that a look asks for, made when it is first needed. */
export function layoutCache(topology: Topology): (look: NetworkLook) => Layout {
  let flat: Layout | undefined;
  let spatial: Layout | undefined;
  return (look) =>
    look.flat ? (flat ??= flatLayout(topology)) : (spatial ??= spatialLayout(topology));
}

/** What the controls and panels of a viewer act on. */
export interface NetworkSession {
  readonly topology: Topology;
  readonly reel: Reel;
  state(): NetworkState;
  /** Redraws, also for a change to the reel alone. */
  update(change?: Partial<NetworkState>): void;
  /** Selects a node or link, and brings it into focus with its neighbours. */
  visit(target: Target): void;
  resetView(): void;
  /** Hears of a click on the picture, once what it hit is selected. */
  onClick?(target: Target | undefined): void;
}

/** What is about to be drawn. */
export interface Picture {
  readonly shown: Shown;
  readonly shades: Shades;
  readonly layout: Layout;
  readonly theme: Theme;
  readonly marks?: Marks;
}

/** A part of the viewer that follows the picture. */
export interface Panel {
  readonly node: HTMLElement;
  refresh(picture: Picture): void;
  dispose?(): void;
}
