import { callSafely } from "./failure";
import type { Cell } from "./host";
import type { Message } from "./wire";

class CellRun implements Cell {
  private listeners: (() => void)[] | undefined = [];

  onDiscard(listener: () => void): void {
    if (this.listeners) this.listeners.push(listener);
    else listener();
  }

  discard(): void {
    const listeners = this.listeners ?? [];
    this.listeners = undefined;
    listeners.forEach(callSafely);
  }
}

/** Follows a notebook's cells through the ids that JupyterLab sends with each execute request. */
export class Cells {
  private latest = new CellRun();
  private readonly runs = new Map<unknown, CellRun>([[Symbol(), this.latest]]);

  get current(): Cell {
    return this.latest;
  }

  /** JupyterLab names a deleted cell only once, so this must see aborted requests too. */
  discardDeleted({ deletedCells }: Message["metadata"]): void {
    if (Array.isArray(deletedCells)) for (const id of deletedCells) this.discard(id);
  }

  /** A cell with no id, as under nbconvert, lasts until the kernel shuts down. */
  begin({ cellId }: Message["metadata"]): void {
    const id = cellId ?? Symbol();
    this.discard(id);
    this.latest = new CellRun();
    this.runs.set(id, this.latest);
  }

  discardAll(): void {
    for (const id of this.runs.keys()) this.discard(id);
  }

  private discard(id: unknown): void {
    this.runs.get(id)?.discard();
    this.runs.delete(id);
  }
}
