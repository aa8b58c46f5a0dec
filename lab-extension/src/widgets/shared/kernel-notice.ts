import type { Connection } from "./connection";
import { element } from "./dom";

const NO_KERNEL = "No kernel serves this view. Run its cell to connect it.";

/** Says at once that a view's kernel is gone, and what to do. Until then it is empty. */
export class KernelNotice {
  readonly node = element("div", { className: "fl-kernel-notice", role: "alert" });

  /** `consequence` is a sentence on what the view cannot do meanwhile. */
  constructor(private readonly consequence = "") {}

  /** Takes what the widget's `connect` was given. `onGone` is called once, now or later. */
  watch(connection: Connection | undefined, onGone?: () => void): void {
    const show = (): void => {
      this.node.textContent = `${connection?.closeReason ?? NO_KERNEL} ${this.consequence}`.trim();
      onGone?.();
    };
    if (connection && connection.closeReason === undefined) connection.onClose(show);
    else show();
  }
}
