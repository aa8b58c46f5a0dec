import { Widget as LuminoWidget } from "@lumino/widgets";
import { forReaderWithoutOptions, messageOf } from "../../../kernel-lib/src/browser";
import { errorBox } from "../widgets/shared/dom";
import type { Widget } from "../widgets/shared/widget";
import { keepKeys } from "./keep-keys";

/** Holds one of our widgets for JupyterLab, and disposes of it. */
export class WidgetHost extends LuminoWidget {
  protected widget: Widget | undefined;
  private latestRequest = 0;

  constructor() {
    super();
    keepKeys(this.node);
  }

  /** Shows the widget once it is made, unless a later one has been asked for by then. */
  async present(create: () => Promise<Widget>): Promise<void> {
    const request = ++this.latestRequest;
    const widget = await create().catch((error: unknown): Widget => ({
      node: errorBox(forReaderWithoutOptions(messageOf(error))),
      dispose: () => undefined,
    }));
    if (this.isDisposed || request !== this.latestRequest) return widget.dispose();
    this.widget?.dispose();
    this.widget = widget;
    this.node.replaceChildren(widget.node);
  }

  override dispose(): void {
    this.widget?.dispose();
    super.dispose();
  }
}
