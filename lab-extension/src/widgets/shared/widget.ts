import type { Payload } from "../../../../kernel-lib/src/browser";
import type { Connection } from "./connection";

/** Gives a payload of the widget's endpoint with the work that it lacks; undefined if it lacks none. */
export type Amend = (saved: Payload) => Payload | undefined;

/** An interactive view. It draws itself once `node` is on the page and has a width. */
export interface Widget {
  readonly node: HTMLElement;
  /**
   * Called once if its payload names an endpoint, with undefined when there is no kernel. A line to
   * a kernel that no longer has the endpoint closes by itself. The host page hangs up.
   */
  connect?(connection: Connection | undefined): void;
  /** Called once by a host that saves the payload. The widget calls `onWork` when it shows more. */
  keep?(onWork: () => void): Amend;
  /** Adds a button of the host page, such as "Open in a tab". */
  addAction?(label: string, title: string, act: () => void): void;
  /** May be called more than once. */
  dispose(): void;
}
