import type { IRenderMime } from "@jupyterlab/rendermime-interfaces";
import { MIME_TYPE } from "../../kernel-lib/src/browser";
import { OutputRenderer } from "./plugins/output-renderer";

const extension: IRenderMime.IExtension = {
  id: "fleetlens:outputs",
  description: "Draws fleetlens outputs.",
  rank: 0,
  dataType: "json",
  rendererFactory: {
    // A payload is validated data, from which the widget builds its own figure.
    safe: true,
    mimeTypes: [MIME_TYPE],
    createRenderer: () => new OutputRenderer(),
  },
};

export default extension;
