import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { stripVTControlCharacters } from "node:util";
import { FleetlensError, quote } from "../core/error";
import { withoutSecrets } from "../core/secrets";
import { writeInFolder } from "../io/files/write";
import { nbconvertFailure, type Nbconvert } from "./nbconvert";
import { readNotebook, sourceOf, type Notebook } from "./notebook-file";

/** nbconvert tells of a failure only in a Python traceback, so its hooks note where it stands. */
const CONFIGURATION = `
import json, pathlib

progress = pathlib.Path(__file__).with_name("progress.json")

def note(cell_index, execute_reply=None, **_):
    traceback = execute_reply and execute_reply["content"].get("traceback")
    progress.write_text(json.dumps({"index": cell_index, "traceback": traceback}))

c.ExecutePreprocessor.on_cell_execute = note
c.ExecutePreprocessor.on_cell_error = note
c.ExecutePreprocessor.kernel_name = "fleetlens"
c.ExecutePreprocessor.record_timing = False
c.KernelManager.connection_file = str(progress.with_name("connection.json"))
`;

/**
 * A command that is killed outright can stop nothing, so nbconvert looks out for that itself. The
 * kernel does the same for nbconvert. On Windows, Node's children end with it.
 */
const END_WITH_COMMAND = `
import atexit, os, shutil, signal, threading, time

def is_orphan(first_parent):
    try:
        os.kill(${process.pid}, 0)
    except OSError:
        return True
    return os.getppid() != first_parent

def end_with_command(first_parent):
    while not is_orphan(first_parent):
        time.sleep(0.25)
    atexit.register(shutil.rmtree, progress.parent, ignore_errors=True)
    shutil.rmtree(progress.parent, ignore_errors=True)
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(5)
    os._exit(1)

if os.name == "posix":
    threading.Thread(target=end_with_command, args=[os.getppid()], daemon=True).start()
`;

interface Progress {
  readonly index: number;
  readonly traceback: string[] | null;
}

/** Runs `notebook` in the folder of `file`, and stops at the first cell that fails. */
export async function execute(
  nbconvert: Nbconvert,
  notebook: Notebook,
  file: string,
  timeoutSeconds?: number,
): Promise<Notebook> {
  const at = (name: string): string => path.join(nbconvert.scratch, name);
  writeInFolder(at("execute.py"), CONFIGURATION + END_WITH_COMMAND);
  const args = ["--execute", "--to=notebook", "--output=executed", `--config=${at("execute.py")}`];
  args.push(`--ExecutePreprocessor.timeout=${timeoutSeconds ?? -1}`);
  const { ok, log } = await nbconvert.convert(notebook, args, path.dirname(file));
  if (ok) return readNotebook(at("executed.ipynb"));

  if (!existsSync(at("progress.json"))) throw nbconvertFailure(log, file);
  const { index, traceback } = JSON.parse(readFileSync(at("progress.json"), "utf8")) as Progress;
  const cause = traceback?.join("\n") ?? causeInLog(log);
  if (cause === undefined) throw nbconvertFailure(log, file);
  const [firstLine] = withoutSecrets(sourceOf(notebook.cells[index])).trim().split("\n");
  const message = withoutSecrets(stripVTControlCharacters(cause)).replace(/^/gm, "    ");
  throw new FleetlensError(
    `Cell ${index + 1}, which starts with ${quote(firstLine)}, failed. ` +
      `No output was written.\n${message}`,
    { file },
  );
}

function causeInLog(log: string): string | undefined {
  if (log.includes("CellTimeoutError")) return "It ran for longer than --timeout allows.";
  if (log.includes("DeadKernelError")) return "The kernel ended: it exited or ran out of memory.";
  return undefined;
}
