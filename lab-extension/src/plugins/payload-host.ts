import type { Connection } from "../widgets/shared/connection";
import type { Widget } from "../widgets/shared/widget";
import { WidgetHost } from "./widget-host";

/** Holds the widget of a payload, and its line to the kernel if it has one. */
export class PayloadHost extends WidgetHost {
  private connection: Connection | undefined;

  /** The widget, if `payload` is valid and is still the one to show. */
  async showPayload(payload: unknown): Promise<Widget | undefined> {
    this.connection?.close();
    const made: Widget[] = [];
    await this.present(async () => {
      // Vega is large, so it loads with the first output rather than with JupyterLab.
      const { createWidget } = await import("../widgets/mount");
      made.push(await createWidget(payload));
      return made[0];
    });
    return made.find((widget) => widget === this.widget);
  }

  /** Gives `widget` its line, and hangs up when it is replaced. */
  connect(widget: Widget, connection: Connection | undefined): void {
    if (this.isDisposed || this.widget !== widget) return connection?.close();
    this.connection = connection;
    widget.connect?.(connection);
  }

  override dispose(): void {
    this.connection?.close();
    super.dispose();
  }
}
