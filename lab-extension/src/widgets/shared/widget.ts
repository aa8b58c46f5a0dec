import type { Connection } from "./connection";

/** An interactive view. It draws itself once `node` is on the page and has a width. */
export interface Widget {
  readonly node: HTMLElement;
  /**
   * Called once if its payload names an endpoint, with undefined when there is no kernel. A line to
   * a kernel that no longer has the endpoint closes by itself. The host page hangs up.
   */
  connect?(connection: Connection | undefined): void;
  /** Adds a button of the host page, such as "Open in a tab". */
  addAction?(label: string, title: string, act: () => void): void;
  /** May be called more than once. */
  dispose(): void;
}
