import type { ILayoutRestorer, JupyterFrontEnd } from "@jupyterlab/application";
import { WidgetTracker } from "@jupyterlab/apputils";
import type { ABCWidgetFactory, IDocumentWidget } from "@jupyterlab/docregistry";
import type { LabIcon } from "@jupyterlab/ui-components";

/** Adds a viewer to "Open With", and brings its tabs back after a reload. */
export function registerViewer(
  app: JupyterFrontEnd,
  factory: ABCWidgetFactory<IDocumentWidget>,
  icon: LabIcon,
  restorer: ILayoutRestorer | null,
): void {
  const namespace = factory.name.toLowerCase().replaceAll(" ", "-");
  const tracker = new WidgetTracker<IDocumentWidget>({ namespace });
  app.docRegistry.addWidgetFactory(factory);
  factory.widgetCreated.connect((_, widget) => {
    widget.title.icon = icon;
    widget.context.pathChanged.connect(() => void tracker.save(widget));
    void tracker.add(widget);
  });
  void restorer?.restore(tracker, {
    command: "docmanager:open",
    args: ({ context }) => ({ path: context.path, factory: factory.name }),
    name: ({ context }) => context.path,
  });
}
