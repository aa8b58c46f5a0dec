import { formatCount } from "../../../../kernel-lib/src/browser";
import { element, stepButton } from "./dom";

/** Buttons that turn the pages of a list. They are hidden while it all fits on one. */
export class Pager {
  private page = 0;
  private count = 0;
  private readonly place = element("span", { role: "status" });
  private readonly back = [
    this.turner("«", "First page", () => 0),
    this.turner("‹", "Previous page", () => this.page - 1),
  ];
  private readonly forth = [
    this.turner("›", "Next page", () => this.page + 1),
    this.turner("»", "Last page", () => this.lastPage),
  ];
  readonly node = element(
    "span",
    { className: "fl-pager" },
    ...this.back,
    this.place,
    ...this.forth,
  );

  constructor(
    readonly size: number,
    private readonly onTurn: () => void,
  ) {}

  /** The items of the page that is open. */
  slice<Item>(items: readonly Item[]): Item[] {
    return items.slice(...this.span(items.length));
  }

  /** Where the open page starts and ends, among so many items. */
  span(count: number): [start: number, end: number] {
    this.count = count;
    this.page = Math.min(this.page, this.lastPage);
    const start = this.page * this.size;
    const end = Math.min(start + this.size, count);
    const [from, to, all] = [start + 1, end, count].map(formatCount);
    this.place.textContent = `${from}–${to} of ${all}`;
    this.node.hidden = this.lastPage === 0;
    // A button that is truly disabled would drop the focus, and the next key would go to the notebook.
    for (const one of this.back) one.ariaDisabled = String(this.page === 0);
    for (const one of this.forth) one.ariaDisabled = String(this.page === this.lastPage);
    return [start, end];
  }

  /** Opens the page of the item at `position`, for the next `slice`. */
  turnTo(position: number): void {
    this.page = Math.floor(position / this.size);
  }

  private get lastPage(): number {
    return Math.max(Math.ceil(this.count / this.size) - 1, 0);
  }

  private turner(label: string, name: string, target: () => number): HTMLElement {
    const turn = (): void => {
      this.page = Math.max(target(), 0);
      this.onTurn();
    };
    return Object.assign(stepButton(label, name, turn), { ariaLabel: name });
  }
}

/** Where a key leads from `position`, in a paged list of `count` items. Undefined for other keys. */
export function positionAfter(
  { key }: KeyboardEvent,
  position: number,
  count: number,
  { size }: Pager,
): number | undefined {
  const steps = { ArrowDown: 1, ArrowUp: -1, PageDown: size, PageUp: -size };
  const step = new Map(
    Object.entries({ ...steps, End: count, Home: -count, Enter: 0, " ": 0 }),
  ).get(key);
  return step === undefined ? undefined : Math.min(Math.max(position + step, 0), count - 1);
}
