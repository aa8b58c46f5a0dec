import * as fs from "node:fs";
import path from "node:path";
import { FleetlensError } from "../core/error";
import { explainRefusal } from "../io/files/write";
import { terminalLine, withProgress } from "../io/progress";
import { cacheFolder, MOVE_THE_CACHE } from "./locations";
import { lastLines, run } from "./programs";
import { availableRoutes, type Packages, type Route } from "./routes";

/** A private Python environment, and what is wanted of it. */
export interface Recipe<T> {
  /** Starts the name of its folder. */
  readonly name: string;
  /** What it provides, for messages. */
  readonly title: string;
  readonly packages: Packages;
  /** Tries the environment at `prefix`. Undefined if it does not work. */
  probe(prefix: string): Promise<T | undefined>;
}

export const INSTALL_A_TOOL: string =
  "Install one of micromamba, mamba, conda, uv, or Python 3.9 or later with venv and pip " +
  "(on Debian and Ubuntu: apt install python3-venv).";

// Environments cannot be moved into place, so each attempt has a folder of its own, and this file
// is written last. An interrupted attempt is then never used, and two at once do not collide.
const READY = "ready";
const ABANDONED_AFTER = 24 * 3600 * 1000;

const environmentsFolder = (): string => path.join(cacheFolder(), "environments");
const prefixOf = (attempt: string): string => path.join(attempt, "env");
const isReady = (attempt: string): boolean => fs.existsSync(path.join(attempt, READY));
const remove = (attempt: string): void => fs.rmSync(attempt, { recursive: true, force: true });

function attemptsAt(name: string): string[] {
  const folder = environmentsFolder();
  const entries = fs.existsSync(folder) ? fs.readdirSync(folder) : [];
  return entries
    .filter((entry) => entry.startsWith(`${name}-`))
    .map((entry) => path.join(folder, entry));
}

export async function findEnvironment<T>(recipe: Recipe<T>): Promise<T | undefined> {
  for (const attempt of attemptsAt(recipe.name).filter(isReady)) {
    const found = await recipe.probe(prefixOf(attempt));
    if (found !== undefined) return found;
  }
  return undefined;
}

/** Tries each route in turn until one gives an environment that works. */
export async function makeEnvironment<T>(recipe: Recipe<T>): Promise<T> {
  const routes = availableRoutes();
  for (const route of routes) {
    const attempt = explainRefusal(MOVE_THE_CACHE, () => startAttempt(recipe.name));
    console.error(`Installing ${recipe.title} with ${route.name} in ${attempt} (only this once)`);
    const made = await follow(route, recipe, attempt);
    if (made !== undefined) {
      fs.writeFileSync(path.join(attempt, READY), "");
      return made;
    }
    remove(attempt);
  }
  const cause =
    routes.length === 0
      ? "there is no tool to install it with."
      : `installing it failed with ${routes.map(({ name }) => name).join(", ")}. ` +
        "Check the network, the proxy and the free disk space, or try another tool.";
  throw new FleetlensError(`${recipe.title} was not found, and ${cause} ${INSTALL_A_TOOL}`);
}

function startAttempt(name: string): string {
  for (const attempt of attemptsAt(name)) {
    const age = Date.now() - fs.statSync(attempt).mtimeMs;
    if (!isReady(attempt) && age > ABANDONED_AFTER) remove(attempt);
  }
  fs.mkdirSync(environmentsFolder(), { recursive: true });
  return fs.mkdtempSync(path.join(environmentsFolder(), `${name}-`));
}

async function follow<T>(route: Route, recipe: Recipe<T>, attempt: string): Promise<T | undefined> {
  const prefix = prefixOf(attempt);
  // Stay out of conda's list of environments, and away from the settings of the user's project.
  const env = { CONDA_REGISTER_ENVS: "false" };
  const install = async (): Promise<string | undefined> => {
    for (const [program, ...args] of route.commands(prefix, recipe.packages)) {
      const { ok, log } = await run(program, args, { cwd: attempt, env });
      if (!ok) return log;
    }
    return undefined;
  };
  const failure = await withProgress(terminalLine(20), install, (seconds) => `  ${seconds} s`);
  if (failure !== undefined) {
    console.error(`  ${route.name} failed:\n${lastLines(failure)}`);
    return undefined;
  }
  const made = await recipe.probe(prefix);
  if (made === undefined) console.error(`  What ${route.name} installed does not run.`);
  return made;
}
