import { stripVTControlCharacters } from "node:util";
import { FleetlensError, quote } from "../core/error";
import { withoutSecrets } from "../core/secrets";
import { sourceOf, type Cell, type Notebook } from "./notebook-file";
import { asSaved, canBeSaved } from "./notebook-format";
import { Recorder } from "./recorder";
import type { Session, Silence } from "./session";

interface Reply {
  readonly status?: string;
  readonly execution_count?: number;
  readonly traceback?: readonly string[];
}

const CAUSES: Record<Silence, string> = {
  late: "It ran for longer than --timeout allows.",
  ended: "The kernel ended: it exited or ran out of memory.",
};
const BAD_OUTPUT = "It displayed a value that is not text, under a MIME type that is not JSON.";

const hasTag = (cell: Cell, tag: string): boolean => cell.metadata.tags?.includes(tag) === true;
const isToRun = (cell: Cell): boolean =>
  cell.cell_type === "code" && sourceOf(cell).trim() !== "" && !hasTag(cell, "skip-execution");

/** Runs `notebook`, and stops at the first cell that fails. `file` is for messages. */
export async function execute(
  session: Session,
  notebook: Notebook,
  file: string,
  timeoutSeconds?: number,
): Promise<Notebook> {
  const failure = (index: number, cause: string): FleetlensError => {
    const [firstLine] = withoutSecrets(sourceOf(notebook.cells[index])).trim().split("\n");
    const message = withoutSecrets(stripVTControlCharacters(cause)).replace(/^/gm, "    ");
    return new FleetlensError(
      `Cell ${index + 1}, which starts with ${quote(firstLine)}, failed. ` +
        `No output was written.\n${message}`,
      { file },
    );
  };
  const recorder = new Recorder();
  const cells = [...notebook.cells];
  for (const [index, cell] of notebook.cells.entries()) {
    if (!isToRun(cell)) continue;
    const outputs: Record<string, unknown>[] = [];
    const reply = await session.execute(sourceOf(cell), recorder.into(outputs), timeoutSeconds);
    if (typeof reply === "string") throw failure(index, CAUSES[reply]);
    const { status, execution_count, traceback = [] }: Reply = reply;
    if (status !== "ok" && !hasTag(cell, "raises-exception")) {
      throw failure(index, traceback.join("\n"));
    }
    cells[index] = { ...cell, execution_count, outputs };
  }
  // Only now, since a later cell may update a display.
  const unfit = cells.findIndex((cell) => isToRun(cell) && !cell.outputs?.every(canBeSaved));
  if (unfit >= 0) throw failure(unfit, BAD_OUTPUT);
  const metadata = { ...notebook.metadata, language_info: session.languageInfo };
  return asSaved({ ...notebook, metadata, cells });
}
