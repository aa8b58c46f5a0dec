import { realpathSync } from "node:fs";
import path from "node:path";
import { FleetlensError, quote } from "../core/error";
import { wellFormedJson } from "../core/well-formed-json";
import { withScratchFolder } from "../io/files/scratch";
import { provideJupyterLab } from "./jupyterlab";
import type { Notebook } from "./notebook-file";
import { createProfile } from "./profile";
import { findPrograms, lastLines, run, type Outcome } from "./programs";

/** Jupyter's nbconvert, with none of the user's configuration. */
export interface Nbconvert {
  /** A private folder, which is removed afterwards. */
  readonly scratch: string;
  /** Writes its result in `scratch`. It finds images from `cwd`. */
  convert(notebook: Notebook, args: readonly string[], cwd: string): Promise<Outcome>;
}

export async function withNbconvert<T>(
  program: string,
  work: (nbconvert: Nbconvert) => Promise<T>,
  signal?: AbortSignal,
): Promise<T> {
  return withScratchFolder((scratch) => {
    const { env } = createProfile(scratch, []);
    const convert: Nbconvert["convert"] = (notebook, args, cwd) => {
      // Through standard input, since a file would have to be written in the notebook's folder.
      const input = wellFormedJson(notebook);
      const common = ["--stdin", `--output-dir=${scratch}`, "--log-level=ERROR"];
      return run(program, [...common, ...args], { cwd, env, input, signal });
    };
    return work({ scratch, convert });
  });
}

/** JupyterLab depends on nbconvert, so there is one beside it. */
export async function findNbconvert(): Promise<string> {
  const { program } = await provideJupyterLab();
  const name = "jupyter-nbconvert";
  const beside = path.join(path.dirname(realpathSync(program)), name);
  const found = [beside, name].flatMap(findPrograms).at(0);
  if (found !== undefined) return found;
  throw new FleetlensError("This JupyterLab has no nbconvert. Install it in the same Python.", {
    file: program,
  });
}

/** What Python says under its traceback. */
export function nbconvertFailure(log: string, file: string): FleetlensError {
  const invalid = /NotebookValidationError: (.*)/.exec(log)?.[1];
  if (invalid !== undefined) {
    const message = `This notebook is damaged: ${quote(invalid)}. Open and save it in JupyterLab.`;
    return new FleetlensError(message, { file });
  }
  const traceback = /^Traceback [^]*^ +File .*\n(?: .*\n)*/m;
  const cause = lastLines(log.replace(traceback, ""));
  return new FleetlensError(
    `nbconvert failed. "fleetlens doctor" checks the set-up. Its log ends:\n${cause}`,
    { file },
  );
}
