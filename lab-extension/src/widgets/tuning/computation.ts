import { inSlices, type Steps } from "../../../../kernel-lib/src/browser";
import { button, element } from "../shared/dom";

/** Runs one piece of work at a time without holding up the page, with a bar if it is long. */
export class Computation {
  readonly node = element("div", { className: "fl-progress", hidden: true });
  private readonly bar = element("progress");
  private running: AbortController | undefined;

  /** With `onStop`, it has a button that stops the work. */
  constructor(label: string, onStop?: () => void) {
    this.bar.ariaLabel = label;
    const stop = (): void => {
      this.cancel();
      onStop?.();
    };
    this.node.append(this.bar, onStop ? button("Stop", "Give up computing this", stop) : "");
  }

  /** Takes the place of any work under way. Undefined if it is itself replaced or cancelled. */
  async run<Result>(steps: Steps<Result>): Promise<Result | undefined> {
    this.cancel();
    const { signal } = (this.running = new AbortController());
    try {
      return await inSlices(steps, signal, (share) => {
        this.node.hidden = false;
        this.bar.value = share;
      });
    } finally {
      if (!signal.aborted) this.node.hidden = true;
    }
  }

  cancel(): void {
    this.running?.abort();
    this.node.hidden = true;
  }
}
