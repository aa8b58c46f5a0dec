import type { IRenderMime } from "@jupyterlab/rendermime-interfaces";
import { MIME_TYPE } from "../../../kernel-lib/src/views/payload";
import { WidgetHost } from "./widget-host";

export class OutputRenderer extends WidgetHost implements IRenderMime.IRenderer {
  renderModel(model: IRenderMime.IMimeModel): Promise<void> {
    return this.present(async () => {
      // Vega is large, so it loads with the first output rather than with JupyterLab.
      const { createWidget } = await import("../widgets/mount");
      return createWidget(model.data[MIME_TYPE]);
    });
  }
}
