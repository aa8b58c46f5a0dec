import type { NotebookPanel } from "@jupyterlab/notebook";
import type { Lab } from "./lab";

/** What tests of live streams do in the current notebook. */
export function liveActions(lab: Lab) {
  const { page } = lab;
  return {
    /** Runs a command of the notebook on one cell. */
    async onCell(index: number, command: string) {
      await page.evaluate((index) => {
        const { content } = window.jupyterapp.shell.currentWidget as NotebookPanel;
        content.activeCellIndex = index;
        content.deselectAll();
      }, index);
      await lab.execute(`notebook:${command}`);
    },

    /** The value of an expression in the kernel, outside any cell. */
    async evaluate(expression: string) {
      const json = await page.evaluate(async (code) => {
        const { sessionContext } = window.jupyterapp.shell.currentWidget as NotebookPanel;
        const future = sessionContext.session!.kernel!.requestExecute({
          code,
          store_history: false,
        });
        let printed = "";
        future.onIOPub = ({ content }) => void (printed += "text" in content ? content.text : "");
        const { content } = await future.done;
        if (content.status !== "ok") throw new Error(JSON.stringify(content));
        return printed;
      }, `console.log(JSON.stringify(${expression}))`);
      return JSON.parse(json);
    },
  };
}
