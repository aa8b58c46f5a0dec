import { randomUUID } from "node:crypto";
import { rmSync, symlinkSync } from "node:fs";
import path from "node:path";
import type { JupyterFrontEnd } from "@jupyterlab/application";
import type { NotebookPanel } from "@jupyterlab/notebook";
import type { Page } from "playwright-core";
import { openBrowser } from "./browser";
import type { CellOutput } from "./jupyter";
import { startLabServer } from "./lab-server";
import { keepSettingsInTab } from "./lab-settings";
import { sharedServices } from "./services";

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

export type Lab = Awaited<ReturnType<typeof openLab>>;

/** The shared JupyterLab in a page of one's own, with its own layout and settings, on `folder`. */
export async function openLab(folder: string, { viewport, settings = {} }: LabOptions = {}) {
  const { baseUrl, token, root } = sharedServices()!.server;
  const home = randomUUID().slice(0, 8);
  symlinkSync(folder, path.join(root, home), "junction");
  const lab = await newLabPage(home, viewport);
  await keepSettingsInTab(lab.page, settings);
  await lab.page.goto(`${baseUrl}lab/workspaces/${home}?token=${token}`);
  await waitForLab(lab.page);
  await lab.execute("filebrowser:go-to-path", { path: `/${home}` });

  async function stop() {
    await lab.shutDownKernels().finally(() => lab.browser.close());
    rmSync(path.join(root, home));
  }
  return { ...lab, stop };
}

/** A JupyterLab of one's own on `folder`, for tests of how it starts and for benchmarks. */
export async function startLab(folder: string, { viewport }: Pick<LabOptions, "viewport"> = {}) {
  const lab = await newLabPage("", viewport);
  const server = await startLabServer(folder);
  const stop = () => lab.browser.close().finally(server.stop);
  try {
    await lab.page.goto(server.url);
    await waitForLab(lab.page);
    return { ...lab, server, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

/** `home` is the path of the test's folder on the server. */
async function newLabPage(home: string, viewport = { width: 1400, height: 1000 }) {
  const browser = await openBrowser();
  const page = await browser.newPage({ viewport });
  page.setDefaultTimeout(90_000);
  /** Exceptions that no script of the page caught. */
  const pageErrors: string[] = [];
  page.on("pageerror", ({ message, stack }) => {
    // JupyterLab's debugger says this of any kernel that it cannot debug.
    if (!message.includes("No active debugger session")) pageErrors.push(stack || message);
  });
  return { page, browser, pageErrors, ...actionsOn(page, home) };
}

export async function waitForLab(page: Page) {
  await page.waitForFunction(() => window.jupyterapp !== undefined);
  await page.evaluate(() => window.jupyterapp.restored);
  await page.locator("#jupyterlab-splash").waitFor({ state: "detached" });
}

export function actionsOn(page: Page, home: string) {
  /** The server's path for a file of the test's folder. */
  const pathOf = (file: string) => path.posix.join(home, file);

  /** Runs a command of the palette to its end. */
  const execute = (id: string, args: Record<string, unknown> = {}) =>
    page.evaluate(
      async ([id, args]) => void (await window.jupyterapp.commands.execute(id, args as never)),
      [id, args] as const,
    );

  return {
    pathOf,
    execute,

    /** Opens a notebook, by its path in the test's folder, and waits for its kernel if it has one. */
    async openNotebook(file: string, { kernel = true } = {}) {
      await page.evaluate(
        async ([path, kernel]) => {
          const { commands, serviceManager, shell } = window.jupyterapp;
          const kernelPreference = kernel ? {} : { shouldStart: false, shouldReuse: false };
          const panel: NotebookPanel = await commands.execute("docmanager:open", {
            path,
            kernelPreference,
          });
          await panel.context.ready;
          await panel.revealed;
          shell.activateById(panel.id);
          if (!kernel) return;
          const { sessionContext } = panel;
          await sessionContext.ready;
          const connection = sessionContext.session?.kernel;
          if (!connection) return;
          // JupyterLab drops a new kernel if a list of kernels from before its start arrives late
          // and has changed, as other tests make it do. `info` then never settles.
          await new Promise((resolve, reject) => {
            if (connection.isDisposed) resolve(undefined);
            connection.disposed.connect(resolve);
            connection.info.then(resolve, reject);
          });
          if (!connection.isDisposed) return;
          if (!(await serviceManager.kernels.findById(connection.id))) {
            throw new Error(`The kernel of ${path} ended as it started.`);
          }
          await (await sessionContext.changeKernel({ name: connection.name }))!.info;
        },
        [pathOf(file), kernel] as const,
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

    /** Those of the test's notebooks, and no others. */
    shutDownKernels: () =>
      page.evaluate(async (home) => {
        const { sessions } = window.jupyterapp.serviceManager;
        await sessions.refreshRunning();
        const own = [...sessions.running()].filter(({ path }) => path.startsWith(home));
        await Promise.all(own.map(({ id }) => sessions.shutdown(id)));
      }, home),

    /** The saved layout, which a reload restores. */
    workspace: () =>
      page.evaluate(async (name) => {
        const { workspaces } = window.jupyterapp.serviceManager;
        return JSON.stringify(await workspaces.fetch(name));
      }, home || "default"),

    async reload() {
      await page.reload();
      await waitForLab(page);
    },
  };
}
