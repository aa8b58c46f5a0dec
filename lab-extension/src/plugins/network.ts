import { ILayoutRestorer, type JupyterFrontEndPlugin } from "@jupyterlab/application";
import { ICommandPalette } from "@jupyterlab/apputils";
import { IDocumentManager } from "@jupyterlab/docmanager";
import { ILauncher } from "@jupyterlab/launcher";
import { addDemoCommand, addOpenCommand } from "./commands";
import { networkIcon } from "./icons";
import { NETWORK_FILE_TYPES, NetworkFactory } from "./network-document";
import { registerViewer } from "./viewer-factory";

const FACTORY = "fleetlens Network";

export const networkPlugin: JupyterFrontEndPlugin<void> = {
  id: "fleetlens:network",
  description: "Opens topologies and recordings in the network viewer, with no kernel.",
  autoStart: true,
  requires: [IDocumentManager],
  optional: [ILayoutRestorer, ICommandPalette, ILauncher],
  activate(
    app,
    documents: IDocumentManager,
    restorer: ILayoutRestorer | null,
    palette: ICommandPalette | null,
    launcher: ILauncher | null,
  ) {
    for (const type of NETWORK_FILE_TYPES) app.docRegistry.addFileType(type);
    registerViewer(
      app,
      new NetworkFactory(FACTORY, app.serviceManager.contents),
      networkIcon,
      restorer,
    );

    const menus = { app, documents, restorer, palette, launcher };
    addOpenCommand(menus, "fleetlens:open-network", "Open a File in the Network Viewer…", FACTORY);
    addDemoCommand(menus, {
      command: "fleetlens:open-demo-network",
      namespace: "fleetlens-demo-network",
      label: "Network Viewer (Demo)",
      caption: "A torus with simulated counters, live",
      title: "Simulated torus",
      icon: networkIcon,
      create: async () =>
        (await import("../widgets/network/simulated-torus")).createSimulatedTorus(),
    });
  },
};
