import type { Frame } from "../../../../kernel-lib/src/browser";
import type { Widget } from "../shared/widget";

export interface StreamStatus {
  /** A "stale" stream still runs, but its source fails. An "ended" one sends no more. */
  readonly state: "live" | "stale" | "ended";
  /** The source's name, or the cause. */
  readonly message: string;
}

/** A moment to point out on the player's timeline. */
export interface TimeMark {
  /** As a frame's time. */
  readonly time: number;
  readonly label: string;
}

export interface NetworkViewer extends Widget {
  /**
   * Adds a live frame, keeping the camera and the selection. Resolves once it is on screen, or as
   * soon as it is known that it will not be drawn: paused, out of sight, or overtaken.
   */
  push(frame: Frame): Promise<void>;
  /** Shows `frame` in place of all others. A fixed range also covers `peers`. */
  replace(frame: Frame, peers: readonly Frame[]): void;
  setStatus(status: StreamStatus | undefined): void;
  /** Adds a button of the host page, such as "Open in a tab". */
  addAction(label: string, title: string, act: () => void): void;
  /** Adds a section at the top of the side column, which widens for it. */
  addPanel(node: HTMLElement): void;
  /** Adds a part of full width under the player. */
  addBelow(node: HTMLElement): void;
  setMarks(marks: readonly TimeMark[]): void;
}
