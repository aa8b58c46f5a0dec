import { ILayoutRestorer, type JupyterFrontEndPlugin } from "@jupyterlab/application";
import { ICommandPalette } from "@jupyterlab/apputils";
import { IDocumentManager } from "@jupyterlab/docmanager";
import { ILauncher } from "@jupyterlab/launcher";
import { ISettingRegistry } from "@jupyterlab/settingregistry";
import type { Preferences } from "../widgets/overview/from-history";
import { addDemoCommand, addOpenCommand } from "./commands";
import { overviewIcon } from "./icons";
import { MeasurementsFactory, TABLE_FILE_TYPE } from "./measurements-document";
import { registerViewer } from "./viewer-factory";

const PLUGIN = "fleetlens:overview";
const OPEN_FILE = "fleetlens:open-measurements";
const OPEN_DEMO = "fleetlens:open-demo-overview";
const FACTORY = "fleetlens Overview";
const DEFAULTS: Preferences = { confidence: 0.9999, bands: false, worstFirst: false };

export const overviewPlugin: JupyterFrontEndPlugin<void> = {
  id: PLUGIN,
  description: "Opens measurements in the overview, with no kernel.",
  autoStart: true,
  requires: [IDocumentManager],
  optional: [ILayoutRestorer, ISettingRegistry, ICommandPalette, ILauncher],
  activate(
    app,
    documents: IDocumentManager,
    restorer: ILayoutRestorer | null,
    settings: ISettingRegistry | null,
    palette: ICommandPalette | null,
    launcher: ILauncher | null,
  ) {
    const preferences = async (): Promise<Preferences> => ({
      ...DEFAULTS,
      ...(await settings?.load(PLUGIN))?.composite,
    });
    app.docRegistry.addFileType(TABLE_FILE_TYPE);
    const factory = new MeasurementsFactory(FACTORY, app.serviceManager.contents, preferences);
    registerViewer(app, factory, overviewIcon, restorer);

    const menus = { app, documents, restorer, palette, launcher };
    addOpenCommand(menus, OPEN_FILE, "Open Measurements in the Overview…", FACTORY);
    addDemoCommand(menus, {
      command: OPEN_DEMO,
      namespace: "fleetlens-demo-overview",
      label: "Anomaly Overview (Demo)",
      caption: "The overview of a synthetic fleet",
      title: "Synthetic fleet",
      icon: overviewIcon,
      async create() {
        const { createDemoOverview } = await import("../widgets/overview/from-history");
        return createDemoOverview(await preferences());
      },
    });
  },
};
