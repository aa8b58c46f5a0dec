import { ILayoutRestorer, type JupyterFrontEndPlugin } from "@jupyterlab/application";
import { INotebookTracker } from "@jupyterlab/notebook";
import type { NetworkPayload } from "../../../kernel-lib/src/browser";
import { KernelLines } from "./kernel-lines";
import { NetworkTabs } from "./network-tabs";
import { OutputKernels } from "./output-kernels";
import { endpointOf, placeOf } from "./output-place";
import { provideOutputServices } from "./output-services";

export const livePlugin: JupyterFrontEndPlugin<void> = {
  id: "fleetlens:live",
  description: "Connects outputs to their kernel, and opens them in tabs.",
  autoStart: true,
  optional: [INotebookTracker, ILayoutRestorer],
  activate(app, notebooks: INotebookTracker | null, restorer: ILayoutRestorer | null) {
    const lines = new KernelLines(app.serviceManager.kernels);
    const kernels = new OutputKernels(lines, app.serviceManager.sessions, notebooks);
    const tabs = new NetworkTabs(app, lines, restorer);
    provideOutputServices({
      connect: (output, endpointId) => kernels.connect(output, endpointId),
      async openInTab(output, payload) {
        const endpoint = endpointOf(payload);
        const kernel = endpoint && (await kernels.kernelOf(output, endpoint));
        const { title } = payload as NetworkPayload;
        await tabs.open({ ...placeOf(output), kernel, endpoint, title }, payload);
      },
    });
  },
};
