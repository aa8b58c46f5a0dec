import type { IRenderMime } from "@jupyterlab/rendermime-interfaces";
import { MIME_TYPE, OUTPUT_METHOD, OUTPUT_NOTICE } from "../../../kernel-lib/src/browser";
import type { Connection } from "../widgets/shared/connection";
import type { Widget } from "../widgets/shared/widget";
import { endpointOf, revisionOf } from "./output-place";
import { outputServices } from "./output-services";
import { PayloadHost } from "./payload-host";

/** How long the kernel's own update of an output is given to arrive. */
const UPDATE_MS = 1000;

export class OutputRenderer extends PayloadHost implements IRenderMime.IRenderer {
  private model: IRenderMime.IMimeModel | undefined;
  private endpointId: string | undefined;

  async renderModel(model: IRenderMime.IMimeModel): Promise<void> {
    this.model = model;
    const payload = this.payload;
    const endpointId = endpointOf(payload);
    // An endpoint renews its output only for the notebook to save: the widget is ahead of it.
    if (endpointId !== undefined && endpointId === this.endpointId) return;
    this.endpointId = endpointId;
    const widget = await this.showPayload(payload);
    if (widget) void this.equip(widget, endpointId);
  }

  private get payload(): unknown {
    return this.model?.data[MIME_TYPE];
  }

  private async equip(widget: Widget, endpointId?: string): Promise<void> {
    const services = await outputServices;
    widget.addAction?.("Open in a tab", "Show this view in a tab of its own", () => {
      void services.openInTab(this, this.payload);
    });
    if (endpointId === undefined) return;
    const connection = await services.connect(this, endpointId).catch(() => undefined);
    connection?.onNotice(OUTPUT_NOTICE, (revision) => {
      setTimeout(() => void this.renewOutput(connection, Number(revision)), UPDATE_MS);
    });
    this.connect(widget, connection);
  }

  /** After a reload, JupyterLab no longer knows which output the kernel's updates are for. */
  private async renewOutput(connection: Connection, revision: number): Promise<void> {
    if (this.isDisposed || revisionOf(this.payload) >= revision) return;
    const output = await connection.request(OUTPUT_METHOD).catch(() => undefined);
    if (output) this.model?.setData({ data: output.value as IRenderMime.IMimeModel["data"] });
  }
}
