import { PathExt } from "@jupyterlab/coreutils";
import { ServerConnection, type Contents } from "@jupyterlab/services";
import type { NotebookContent, Template } from "./template-files";

/**
 * Copies `chosen` into `folder`, with the notebooks that its links lead to, and returns the path
 * of its copy. No file is replaced.
 */
export async function copyTemplate(
  contents: Contents.IManager,
  templates: readonly Template[],
  chosen: Template,
  folder: string,
): Promise<string> {
  // From inside learn/, the course does not go to learn/learn/.
  const isInside = folder !== "" && PathExt.basename(folder) === PathExt.dirname(chosen.path);
  const placeOf = ({ path }: Template): string =>
    contents.resolvePath(folder, isInside ? `../${path}` : path);
  const save = async (path: string, { content }: Template): Promise<void> => {
    const parent = contents.resolvePath(path, "..");
    if (!(await exists(contents, parent))) await contents.save(parent, { type: "directory" });
    await contents.save(path, { type: "notebook", format: "json", content });
  };

  for (const template of reachableFrom(chosen, templates)) {
    if (!(await exists(contents, placeOf(template)))) await save(placeOf(template), template);
  }
  for (let number = 1; ; number++) {
    const path = placeOf(chosen).replace(/(?=\.ipynb$)/, number === 1 ? "" : `-${number}`);
    if (!(await exists(contents, path))) await save(path, chosen);
    else if (!(await isUnedited(contents, path, chosen))) continue;
    return path;
  }
}

function reachableFrom(start: Template, templates: readonly Template[]): Set<Template> {
  const reached = new Set([start]);
  // A loop over a set also visits what is added meanwhile.
  for (const { links } of reached) {
    for (const template of templates) if (links.includes(template.path)) reached.add(template);
  }
  return reached;
}

/** Only a 404 means that the name is free. */
async function exists(contents: Contents.IManager, path: string): Promise<boolean> {
  try {
    await contents.get(path, { content: false });
    return true;
  } catch (error) {
    if (error instanceof ServerConnection.ResponseError && error.response.status === 404) {
      return false;
    }
    throw error;
  }
}

async function isUnedited(
  contents: Contents.IManager,
  path: string,
  template: Template,
): Promise<boolean> {
  const sources = ({ cells }: NotebookContent): string =>
    JSON.stringify(cells.map(({ source }) => [source].flat().join("")));
  try {
    const copy = await contents.get(path, { type: "notebook", content: true });
    return sources(copy.content as NotebookContent) === sources(template.content);
  } catch {
    return false; // What has that name is no notebook.
  }
}
