import { realpathSync } from "node:fs";
import path from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { withoutSecrets } from "../core/secrets";
import { wellFormedJson } from "../core/well-formed-json";
import { execute } from "../jupyter/execute";
import { readNotebook, type Cell, type Notebook } from "../jupyter/notebook-file";
import type { Parameters } from "../jupyter/parameters";
import { startSession } from "../jupyter/session";

export interface NotebookRun {
  readonly parameters: Parameters;
  readonly format: "ipynb" | "html";
  readonly hideCode?: boolean;
  /** For each cell. */
  readonly timeoutSeconds?: number;
  readonly signal?: AbortSignal;
}

type Writer = (executed: Notebook) => string | Promise<string>;

/** Executes a notebook in its own folder, and returns the text of the result. */
export async function runNotebook(file: string, options: NotebookRun): Promise<string> {
  const { parameters, format, hideCode = false, timeoutSeconds, signal } = options;
  const notebook = readNotebook(file);
  const failure = new AbortController();
  const stop = AbortSignal.any(signal ? [signal, failure.signal] : [failure.signal]);

  // The kernel starts first. Everything else is loaded and looked for meanwhile.
  const starting = startSession(file, stop);
  const versions = nextTurn().then(() => versionsOf(notebook, file, parameters));
  const writer = versions.then(() =>
    format === "html" ? pageWriter(file, hideCode, signal) : notebookWriter(hideCode),
  );
  writer.catch((error: unknown) => failure.abort(error));

  const session = await starting;
  let executed: Notebook | undefined;
  try {
    executed = await execute(session, (await versions).toRun, file, timeoutSeconds);
  } finally {
    await session.close(executed !== undefined);
  }
  const { toShow } = await versions;
  const cells = executed.cells.map((cell, index) => ({
    ...cell,
    source: toShow.cells[index].source,
  }));
  const write = await writer;
  stop.throwIfAborted();
  return write({ ...executed, cells });
}

async function versionsOf(
  notebook: Notebook,
  file: string,
  parameters: Parameters,
): Promise<Record<"toRun" | "toShow", Notebook>> {
  // Finding the parameters takes the compiler, which is slow to load.
  if (parameters.size === 0) return { toRun: notebook, toShow: notebook };
  const { withParameters } = await import("../jupyter/parameters.js");
  const { anchorPath } = await import("../jupyter/parameter-values.js");
  const isHere = realpathSync(path.dirname(file)) === process.cwd();
  const anchor = (text: string): string => (isHere ? text : anchorPath(text, process.cwd()));
  return {
    toRun: withParameters(notebook, file, parameters, anchor),
    // The result gets shared, so a URL's credentials go to the kernel and no further.
    toShow: withParameters(notebook, file, parameters, (text) => withoutSecrets(anchor(text))),
  };
}

async function pageWriter(file: string, hideCode: boolean, signal?: AbortSignal): Promise<Writer> {
  const { findNbconvert, withNbconvert } = await import("../jupyter/nbconvert.js");
  const [program, { toPage }] = await Promise.all([findNbconvert(), import("./notebook-page.js")]);
  return (notebook) =>
    withNbconvert(program, (nbconvert) => toPage(nbconvert, notebook, file, hideCode), signal);
}

function notebookWriter(hideCode: boolean): Writer {
  return (notebook) => {
    const cells = hideCode ? notebook.cells.map(foldCode) : notebook.cells;
    return `${wellFormedJson({ ...notebook, cells }, 1)}\n`;
  };
}

function foldCode(cell: Cell): Cell {
  if (cell.cell_type !== "code") return cell;
  return { ...cell, metadata: { ...cell.metadata, jupyter: { source_hidden: true } } };
}
