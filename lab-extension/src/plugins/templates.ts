import type { JupyterFrontEndPlugin } from "@jupyterlab/application";
import { ICommandPalette, showErrorMessage } from "@jupyterlab/apputils";
import { IDefaultFileBrowser } from "@jupyterlab/filebrowser";
import { ILauncher } from "@jupyterlab/launcher";
import { notebookIcon } from "@jupyterlab/ui-components";
import { messageOf, unknownName } from "../../../kernel-lib/src/browser";
import { copyTemplate } from "./template-copy";
import type { Template } from "./template-files";

const command = "fleetlens:new-from-template";
const category = "fleetlens notebooks";
const ARGUMENTS = {
  template: { type: "string" },
  cwd: { type: "string" },
  isPalette: { type: "boolean" },
};

/** The numbered lessons are reached from the course's index. */
const hasCard = ({ path }: Template): boolean => !/\/[1-9]/.test(path);

/** A title is a question, which may lack the word that people search for. */
function labelOf({ path, title }: Template): string {
  const topic = path.startsWith("learn/") ? "course" : path.replace(/\.ipynb$/, "");
  return `${topic[0].toUpperCase()}${topic.slice(1)} · ${title}`;
}

export const templatesPlugin: JupyterFrontEndPlugin<void> = {
  id: "fleetlens:templates",
  description: "Offers the ready-made notebooks and the course as templates.",
  autoStart: true,
  optional: [IDefaultFileBrowser, ICommandPalette, ILauncher],
  async activate(
    app,
    browser: IDefaultFileBrowser | null,
    palette: ICommandPalette | null,
    launcher: ILauncher | null,
  ) {
    const { templates } = await import("./template-files");
    const paths = templates.map(({ path }) => path);
    const named = (name: unknown): Template | undefined =>
      templates.find(({ path }) => path === name);

    app.commands.addCommand(command, {
      label: ({ template, isPalette }) => {
        const chosen = named(template);
        return `${isPalette ? "New Notebook: " : ""}${chosen ? labelOf(chosen) : "From a Template"}`;
      },
      caption: ({ template }) => `Copy ${named(template)?.path ?? "it"} to this folder and open it`,
      icon: ({ isPalette }) => (isPalette ? undefined : notebookIcon),
      describedBy: { args: { type: "object", properties: ARGUMENTS } },
      async execute({ template, cwd }): Promise<unknown> {
        const folder = typeof cwd === "string" ? cwd : (browser?.model.path ?? "");
        try {
          const chosen = named(template);
          if (!chosen) throw unknownName("template", template, paths);
          const path = await copyTemplate(app.serviceManager.contents, templates, chosen, folder);
          return await app.commands.execute("docmanager:open", { path });
        } catch (error) {
          return showErrorMessage("The notebook was not copied", messageOf(error));
        }
      },
    });
    for (const [rank, template] of templates.entries()) {
      const args = { template: template.path };
      if (hasCard(template)) launcher?.add({ command, category, args, rank });
      palette?.addItem({ command, category, args: { ...args, isPalette: true } });
    }
  },
};
