/** An interactive view. It draws itself once `node` is on the page and has a width. */
export interface Widget {
  readonly node: HTMLElement;
  /** May be called more than once. */
  dispose(): void;
}
