import type { Connection } from "../widgets/connection";
import type { NetworkViewer } from "../widgets/network/viewer-types";
import type { Widget } from "../widgets/widget";
import { WidgetHost } from "./widget-host";

/** Holds the widget of a payload, and its line to the kernel if it has one. */
export class PayloadHost extends WidgetHost {
  private connection: Connection | undefined;

  /** The viewer, if `payload` is a network and is still the one to show. */
  async showPayload(payload: unknown): Promise<NetworkViewer | undefined> {
    this.connection?.close();
    const made: Widget[] = [];
    await this.present(async () => {
      // Vega is large, so it loads with the first output rather than with JupyterLab.
      const { createWidget } = await import("../widgets/mount");
      made.push(await createWidget(payload));
      return made[0];
    });
    return made.find(
      (widget): widget is NetworkViewer => widget === this.widget && "push" in widget,
    );
  }

  /** Feeds `viewer` from its stream, and hangs up when it is replaced. */
  async follow(
    viewer: NetworkViewer,
    payload: unknown,
    connection: Connection | undefined,
  ): Promise<void> {
    if (this.isDisposed || this.widget !== viewer) return connection?.close();
    this.connection = connection;
    const { connectViewer } = await import("../widgets/live/connect-viewer");
    await connectViewer(viewer, payload, connection);
  }

  override dispose(): void {
    this.connection?.close();
    super.dispose();
  }
}
