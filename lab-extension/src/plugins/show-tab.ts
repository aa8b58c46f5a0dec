import type { JupyterFrontEnd } from "@jupyterlab/application";
import type { Widget } from "@lumino/widgets";

/** Adds a tab if it is new, and brings it to the front. */
export function showTab({ shell }: JupyterFrontEnd, tab: Widget): void {
  if (!tab.parent) shell.add(tab, "main");
  // Notebook 7's main area holds one document, and silently refuses another.
  if (!tab.parent) {
    tab.addClass("fl-side-tab");
    shell.add(tab, "right");
  }
  shell.activateById(tab.id);
}
