import type { Details, Fact } from "../../../../kernel-lib/src/browser";
import { element } from "./dom";

const OFFSET = 14;

/** A box of facts. As a popover it is in the top layer, where no scrolling output can clip it. */
export class Tooltip {
  readonly node = element("div", { className: "fl-tooltip", role: "tooltip", popover: "manual" });

  /** Shows the details beside a point of the window. */
  show({ title, facts }: Details, x: number, y: number): void {
    this.node.replaceChildren(element("strong", {}, title), factList(facts));
    if (!this.node.isConnected) return;
    this.node.togglePopover(true);
    const beside = (at: number, size: number, room: number): string =>
      `${Math.max(at + OFFSET + size > room ? at - OFFSET - size : at + OFFSET, 0)}px`;
    this.node.style.left = beside(x, this.node.offsetWidth, window.innerWidth);
    this.node.style.top = beside(y, this.node.offsetHeight, window.innerHeight);
  }

  hide(): void {
    if (this.node.isConnected) this.node.togglePopover(false);
  }
}

export function factList(facts: readonly Fact[]): HTMLElement {
  const cells = facts.flatMap(([name, value]) => [
    element("span", { className: "fl-muted" }, name),
    element("span", {}, value),
  ]);
  return element("div", { className: "fl-facts" }, ...cells);
}
