import { ILayoutRestorer, type JupyterFrontEndPlugin } from "@jupyterlab/application";
import { ICommandPalette, MainAreaWidget, WidgetTracker } from "@jupyterlab/apputils";
import { IDocumentManager } from "@jupyterlab/docmanager";
import { FileDialog } from "@jupyterlab/filebrowser";
import { ILauncher } from "@jupyterlab/launcher";
import { ISettingRegistry } from "@jupyterlab/settingregistry";
import type { Preferences } from "../widgets/fleet/from-history";
import { overviewIcon } from "./icons";
import { MeasurementsFactory } from "./measurements-document";
import { registerViewer } from "./viewer-factory";
import { WidgetHost } from "./widget-host";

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
    const factory = new MeasurementsFactory(FACTORY, app.serviceManager.contents, preferences);
    registerViewer(app, factory, overviewIcon, restorer);

    app.commands.addCommand(OPEN_FILE, {
      label: "Open Measurements in the Overview…",
      describedBy: { args: { type: "object", properties: {} } },
      async execute() {
        const { value } = await FileDialog.getOpenFiles({ manager: documents });
        const files = value?.filter(({ type }) => type !== "directory") ?? [];
        for (const { path } of files) documents.openOrReveal(path, FACTORY);
      },
    });

    const demos = new WidgetTracker<MainAreaWidget>({ namespace: "fleetlens-demo-overview" });
    void restorer?.restore(demos, { command: OPEN_DEMO, name: () => "demo" });
    app.commands.addCommand(OPEN_DEMO, {
      label: "Anomaly Overview (Demo)",
      caption: "The overview of a synthetic fleet",
      icon: ({ isPalette }) => (isPalette ? undefined : overviewIcon),
      describedBy: { args: { type: "object", properties: { isPalette: { type: "boolean" } } } },
      async execute() {
        const tab = demos.currentWidget ?? demoTab(preferences);
        if (!demos.has(tab)) await demos.add(tab);
        if (!tab.isAttached) app.shell.add(tab, "main");
        app.shell.activateById(tab.id);
        return tab;
      },
    });

    launcher?.add({ command: OPEN_DEMO, category: "fleetlens" });
    palette?.addItem({ command: OPEN_FILE, category: "fleetlens" });
    palette?.addItem({ command: OPEN_DEMO, category: "fleetlens", args: { isPalette: true } });
  },
};

function demoTab(preferences: () => Promise<Preferences>): MainAreaWidget {
  const content = new WidgetHost();
  content.addClass("fl-tab");
  content.title.label = "Synthetic fleet";
  content.title.icon = overviewIcon;
  const reveal = content.present(async () => {
    const { demoHistory } = await import("../../../kernel-lib/src/demo/demo-history");
    const { createOverview } = await import("../widgets/fleet/from-history");
    return createOverview(demoHistory(), await preferences());
  });
  return new MainAreaWidget({ content, reveal });
}
