import { realpathSync } from "node:fs";
import path from "node:path";
import { withoutSecrets } from "../core/secrets";
import { execute } from "../jupyter/execute";
import { withNbconvert } from "../jupyter/nbconvert";
import { readNotebook, type Cell } from "../jupyter/notebook-file";
import { anchorPath } from "../jupyter/parameter-values";
import { withParameters, type Parameters } from "../jupyter/parameters";
import { toPage } from "./notebook-page";

export interface NotebookRun {
  readonly parameters: Parameters;
  readonly format: "ipynb" | "html";
  readonly hideCode?: boolean;
  /** For each cell. */
  readonly timeoutSeconds?: number;
  readonly signal?: AbortSignal;
}

/** Executes a notebook in its own folder, and returns the text of the result. */
export async function runNotebook(file: string, options: NotebookRun): Promise<string> {
  const { parameters, format, hideCode = false, timeoutSeconds, signal } = options;
  const notebook = readNotebook(file);
  const isHere = realpathSync(path.dirname(file)) === process.cwd();
  const anchor = (text: string): string => (isHere ? text : anchorPath(text, process.cwd()));
  const toRun = withParameters(notebook, file, parameters, anchor);
  // The result gets shared, so a URL's credentials go to the kernel and no further.
  const toShow = withParameters(notebook, file, parameters, (text) => withoutSecrets(anchor(text)));

  return withNbconvert(async (nbconvert) => {
    const executed = await execute(nbconvert, toRun, file, timeoutSeconds);
    const cells = executed.cells.map((cell, index) => ({
      ...cell,
      source: toShow.cells[index].source,
    }));
    if (format === "html") return toPage(nbconvert, { ...executed, cells }, file, hideCode);
    const result = { ...executed, cells: hideCode ? cells.map(foldCode) : cells };
    return `${JSON.stringify(result, null, 1)}\n`;
  }, signal);
}

function foldCode(cell: Cell): Cell {
  if (cell.cell_type !== "code") return cell;
  return { ...cell, metadata: { ...cell.metadata, jupyter: { source_hidden: true } } };
}
