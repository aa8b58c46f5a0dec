import type { ILayoutRestorer, JupyterFrontEnd } from "@jupyterlab/application";
import { MainAreaWidget, WidgetTracker, type ICommandPalette } from "@jupyterlab/apputils";
import type { IDocumentManager } from "@jupyterlab/docmanager";
import { FileDialog } from "@jupyterlab/filebrowser";
import type { ILauncher } from "@jupyterlab/launcher";
import type { LabIcon } from "@jupyterlab/ui-components";
import type { Widget } from "../widgets/shared/widget";
import { showTab } from "./show-tab";
import { WidgetHost } from "./widget-host";

const category = "fleetlens";

/** Where commands go. Notebook 7 lacks some of these. */
export interface Menus {
  readonly app: JupyterFrontEnd;
  readonly documents: IDocumentManager;
  readonly restorer: ILayoutRestorer | null;
  readonly palette: ICommandPalette | null;
  readonly launcher: ILauncher | null;
}

export interface Demo {
  readonly command: string;
  /** The name under which workspaces remember its tab. */
  readonly namespace: string;
  readonly label: string;
  readonly caption: string;
  readonly title: string;
  readonly icon: LabIcon;
  readonly create: () => Promise<Widget>;
}

/** A palette entry that asks for files, and opens them with `factory`. */
export function addOpenCommand(
  { app, documents, palette }: Menus,
  command: string,
  label: string,
  factory: string,
): void {
  app.commands.addCommand(command, {
    label,
    describedBy: { args: { type: "object", properties: {} } },
    async execute() {
      const { value } = await FileDialog.getOpenFiles({ manager: documents });
      const files = value?.filter(({ type }) => type !== "directory") ?? [];
      for (const { path } of files) documents.openOrReveal(path, factory);
    },
  });
  palette?.addItem({ command, category });
}

/** A launcher card and a palette entry for one tab, which comes back after a reload. */
export function addDemoCommand({ app, restorer, palette, launcher }: Menus, demo: Demo): void {
  const { command, namespace, label, caption } = demo;
  const tabs = new WidgetTracker<MainAreaWidget>({ namespace });
  void restorer?.restore(tabs, { command, name: () => "demo" });
  app.commands.addCommand(command, {
    label,
    caption,
    icon: ({ isPalette }) => (isPalette ? undefined : demo.icon),
    describedBy: { args: { type: "object", properties: { isPalette: { type: "boolean" } } } },
    async execute() {
      const tab = tabs.currentWidget ?? demoTab(demo);
      if (!tabs.has(tab)) await tabs.add(tab);
      showTab(app, tab);
      return tab;
    },
  });
  launcher?.add({ command, category });
  palette?.addItem({ command, category, args: { isPalette: true } });
}

function demoTab({ title, icon, create }: Demo): MainAreaWidget {
  const content = new WidgetHost();
  content.addClass("fl-tab");
  content.title.label = title;
  content.title.icon = icon;
  return new MainAreaWidget({ content, reveal: content.present(create) });
}
