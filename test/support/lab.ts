import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import type { JupyterFrontEnd } from "@jupyterlab/application";
import type { NotebookPanel } from "@jupyterlab/notebook";
import type { Page } from "playwright-core";
import { writeInFolder } from "../../kernel-lib/src/io/files/write";
import { startServer } from "../../kernel-lib/src/jupyter/server";
import { launchBrowser } from "./browser";
import { jupyterLab, type CellOutput } from "./jupyter";

declare global {
  interface Window {
    jupyterapp: JupyterFrontEnd;
  }
}

interface LabOptions {
  viewport?: { width: number; height: number };
  /** User settings, by plugin id. */
  settings?: Record<string, object>;
}

export type Lab = Awaited<ReturnType<typeof startLab>>;

/** Real JupyterLab on `folder`, started as `fleetlens lab` starts it, and open in Chromium. */
export async function startLab(folder: string, options: LabOptions = {}) {
  const { viewport = { width: 1400, height: 1000 }, settings = {} } = options;
  const stateFolder = mkdtempSync(path.join(tmpdir(), "fleetlens-lab-"));
  for (const [plugin, values] of Object.entries(settings)) {
    const file = `${plugin.replace(":", "/")}.jupyterlab-settings`;
    writeInFolder(path.join(stateFolder, "settings", file), JSON.stringify(values));
  }
  const args = ["--expose-app-in-browser", "--ServerApp.port=0"];
  const server = await startServer(await jupyterLab(), { folder, stateFolder, args });
  const stopServer = async () => {
    await server.stop();
    rmSync(stateFolder, { recursive: true, force: true });
  };
  const browser = await launchBrowser().catch(async (error) => {
    await stopServer();
    throw error;
  });
  const stop = () => browser.close().finally(stopServer);

  try {
    const page = await browser.newPage({ viewport });
    page.setDefaultTimeout(45_000);
    /** Exceptions that no script of the page caught. */
    const pageErrors: string[] = [];
    page.on("pageerror", ({ message, stack }) => {
      // JupyterLab's debugger says this of any kernel that it cannot debug.
      if (!message.includes("No active debugger session")) pageErrors.push(stack || message);
    });
    await page.goto(server.url);
    await waitForLab(page);
    return { page, browser, server, pageErrors, stop, ...actionsOn(page) };
  } catch (error) {
    await stop();
    throw error;
  }
}

async function waitForLab(page: Page) {
  await page.waitForFunction(() => window.jupyterapp !== undefined);
  await page.evaluate(() => window.jupyterapp.restored);
  await page.locator("#jupyterlab-splash").waitFor({ state: "detached" });
}

function actionsOn(page: Page) {
  /** Runs a command of the palette to its end. */
  const execute = (id: string, args: Record<string, unknown> = {}) =>
    page.evaluate(
      async ([id, args]) => void (await window.jupyterapp.commands.execute(id, args as never)),
      [id, args] as const,
    );

  return {
    execute,

    /** Opens a notebook, by its path in the served folder, and waits for its kernel if it has one. */
    async openNotebook(file: string, { kernel = true } = {}) {
      await page.evaluate(
        async ([path, kernel]) => {
          const { commands, shell } = window.jupyterapp;
          const kernelPreference = kernel ? {} : { shouldStart: false, shouldReuse: false };
          const panel: NotebookPanel = await commands.execute("docmanager:open", {
            path,
            kernelPreference,
          });
          await panel.context.ready;
          await panel.revealed;
          shell.activateById(panel.id);
          if (!kernel) return;
          await panel.sessionContext.ready;
          await panel.sessionContext.session?.kernel?.info;
        },
        [file, kernel] as const,
      );
    },

    /** Runs the current notebook to its end and returns each cell's outputs. A failing cell throws. */
    async runAllCells({ allowErrors = false } = {}): Promise<CellOutput[][]> {
      await execute("notebook:run-all-cells");
      const json = await page.evaluate(() => {
        const { model } = window.jupyterapp.shell.currentWidget as NotebookPanel;
        return JSON.stringify([...model!.cells].map((cell) => cell.toJSON().outputs ?? []));
      });
      const outputs: CellOutput[][] = JSON.parse(json);
      const error = outputs.flat().find(({ output_type }) => output_type === "error");
      if (error && !allowErrors) throw new Error(`A cell failed: ${error.ename}: ${error.evalue}`);
      return outputs;
    },

    /** Brings a cell on screen. JupyterLab draws only those that are near it. */
    scrollToCell: (index: number) =>
      page.evaluate(async (index) => {
        const { content } = window.jupyterapp.shell.currentWidget as NotebookPanel;
        await content.scrollToItem(index, "start");
      }, index),

    save: () =>
      page.evaluate(() => (window.jupyterapp.shell.currentWidget as NotebookPanel).context.save()),

    async setTheme(theme: "light" | "dark") {
      const name = theme === "dark" ? "JupyterLab Dark" : "JupyterLab Light";
      await execute("apputils:change-theme", { theme: name });
      await page.locator(`body[data-jp-theme-name="${name}"]`).waitFor({ state: "attached" });
      await page.locator("#jupyterlab-splash").waitFor({ state: "detached" });
    },

    async reload() {
      await page.reload();
      await waitForLab(page);
    },
  };
}
