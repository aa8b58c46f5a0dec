import * as fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { checkArgument } from "../../core/arguments";
import { FleetlensError } from "../../core/error";
import type { Rule } from "../../core/options";
import {
  formatState,
  kindOfState,
  parseState,
  type StateFormat,
  type StateKind,
} from "../../core/telling/state-format";
import { resolvePath } from "../files/files";
import { holdingLock } from "../files/lock";
import { aPathToWrite, explainRefusal, linkTarget, replaceFile } from "../files/write";

const REMEDY = "Keep the state in a folder that you can write to, on a disk that has room.";

export const aStateFile: Rule = aPathToWrite("the path of a state file");

export interface StateFiles<State> {
  /** A file that does not exist yet is an empty state. It is replaced whole, so reading needs no lock. */
  readonly read: (file: string) => State;
  /** Lets one run at a time change the state. `save` stores it as it is then, and the end does too. */
  readonly change: <Result>(
    file: string,
    change: (state: State, save: () => void) => Result | Promise<Result>,
  ) => Promise<Result>;
}

export function stateFiles<State>(format: StateFormat<State>): StateFiles<State> {
  const read = (file: string): State => {
    const text = textOf(file);
    return text === undefined ? format.empty() : parseState(format, text, file);
  };
  const change: StateFiles<State>["change"] = async (file, work) => {
    checkArgument("The state", file, aStateFile);
    const explained = <T>(write: () => T): T => explainRefusal(REMEDY, write, file);
    const path = explained(() => {
      fs.mkdirSync(dirname(resolvePath(file)), { recursive: true });
      return linkTarget(resolvePath(file));
    });
    const lock = join(dirname(path), `.${basename(path)}.fleetlens-lock`);
    return holdingLock(lock, `${format.kind} state`, explained, async () => {
      const state = read(file);
      let stored = formatState(format, state);
      const save = (): void => {
        const text = formatState(format, state);
        if (text !== stored) explained(() => replaceFile(path, text));
        stored = text;
      };
      const result = await work(state, save);
      save();
      return result;
    });
  };
  return { read, change };
}

export function kindOfStateFile(file: string): StateKind | undefined {
  return kindOfState(textOf(file) ?? "");
}

function textOf(file: string): string | undefined {
  checkArgument("The state", file, aStateFile);
  const path = resolvePath(file);
  try {
    if (fs.statSync(path).isFile()) return fs.readFileSync(path, "utf8");
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "ENOENT") return undefined;
    throw new FleetlensError(`The state cannot be read (${code}). Check the path and its rights.`, {
      file,
    });
  }
  throw new FleetlensError("This is not a file. Name a file for the state.", { file });
}
