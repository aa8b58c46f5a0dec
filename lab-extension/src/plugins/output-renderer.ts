import type { IRenderMime } from "@jupyterlab/rendermime-interfaces";
import {
  MIME_TYPE,
  OUTPUT_METHOD,
  OUTPUT_NOTICE,
  type Payload,
} from "../../../kernel-lib/src/browser";
import type { Connection } from "../widgets/shared/connection";
import type { Amend, Widget } from "../widgets/shared/widget";
import { endpointOf, revisionOf } from "./output-place";
import { outputServices } from "./output-services";
import { PayloadHost } from "./payload-host";

/** How long the kernel's own update of an output is given to arrive. */
const UPDATE_MS = 1000;

type OutputData = IRenderMime.IMimeModel["data"];

export class OutputRenderer extends PayloadHost implements IRenderMime.IRenderer {
  private model: IRenderMime.IMimeModel | undefined;
  private endpointId: string | undefined;
  private amend: Amend | undefined;

  async renderModel(model: IRenderMime.IMimeModel): Promise<void> {
    this.model = model;
    const payload = this.payload;
    const endpointId = endpointOf(payload);
    // An endpoint renews its output only for the notebook to save: the widget is ahead of it.
    if (endpointId !== undefined && endpointId === this.endpointId) return this.keepWork();
    this.endpointId = endpointId;
    this.amend = undefined;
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
    if (widget === this.widget) this.amend = widget.keep?.(() => this.keepWork());
    const connection = await services.connect(this, endpointId).catch(() => undefined);
    connection?.onNotice(OUTPUT_NOTICE, (revision) => {
      setTimeout(() => void this.renewOutput(connection, Number(revision)), UPDATE_MS);
    });
    this.connect(widget, connection);
    // The kernel may have gone on since the notebook was saved.
    if (connection && revisionOf(this.payload) > 0) await this.renewOutput(connection, Infinity);
  }

  /** After a reload, JupyterLab no longer knows which output the kernel's updates are for. */
  private async renewOutput(connection: Connection, revision: number): Promise<void> {
    const known = revisionOf(this.payload);
    if (this.isDisposed || known >= revision) return;
    const output = await connection.request(OUTPUT_METHOD, known).catch(() => undefined);
    const data = output?.value as OutputData | null | undefined;
    if (
      data &&
      connection.closeReason === undefined &&
      revisionOf(data[MIME_TYPE]) > revisionOf(this.payload)
    ) {
      this.model?.setData({ data });
    }
  }

  /** A save takes the output as it is, so work on screen cannot wait for the kernel's renewal. */
  private keepWork(): void {
    // JupyterLab may be in the middle of changing the output.
    queueMicrotask(() => {
      const { model } = this;
      if (this.isDisposed || !model) return;
      const payload = this.amend?.(this.payload as Payload);
      if (payload) model.setData({ data: { ...model.data, [MIME_TYPE]: payload as never } });
    });
  }
}
