import path from "node:path";
import { setting } from "./locations";
import { findPrograms } from "./programs";

/** The same packages, in conda's notation and in pip's. */
export interface Packages {
  readonly conda: readonly string[];
  readonly pip: readonly string[];
}

type CommandLine = readonly [program: string, ...args: string[]];

/** One way to make a Python environment, with a tool that this machine has. */
export interface Route {
  readonly name: string;
  commands(prefix: string, packages: Packages): CommandLine[];
}

/** Where an environment keeps a program. */
export function programIn(prefix: string, name: string): string {
  if (process.platform !== "win32") return path.join(prefix, "bin", name);
  return findPrograms(path.join(prefix, name)).at(0) ?? path.join(prefix, "Scripts", `${name}.exe`);
}

/** Best first: conda tools and uv bring a Python of their own, venv needs a recent one. */
export function availableRoutes(): Route[] {
  const first = (name: string): string[] => findPrograms(name).slice(0, 1);
  // An initialised conda or mamba is a shell function, whose program may be off the PATH.
  const behindFunctions = ["MAMBA_EXE", "CONDA_EXE"].flatMap((name) => setting(name) ?? []);
  const condaTools = ["micromamba", "mamba", "conda", ...behindFunctions].flatMap(first);
  return [
    ...[...new Set(condaTools)].map(condaRoute),
    ...first("uv").map(uvRoute),
    ...["python3", "python"].flatMap(first).map(venvRoute),
  ];
}

function condaRoute(tool: string): Route {
  const channel = ["--override-channels", "--channel", "conda-forge"];
  return {
    name: path.parse(tool).name,
    commands: (prefix, { conda }) => [
      [tool, "create", "--yes", "--prefix", prefix, ...channel, ...conda],
    ],
  };
}

function uvRoute(uv: string): Route {
  return {
    name: "uv",
    commands: (prefix, { pip }) => [
      [uv, "venv", "--python", ">=3.9", prefix],
      [uv, "pip", "install", "--python", programIn(prefix, "python"), ...pip],
    ],
  };
}

function venvRoute(python: string): Route {
  return {
    name: `${path.parse(python).name} -m venv and pip`,
    commands: (prefix, { pip }) => [
      [python, "-m", "venv", prefix],
      [programIn(prefix, "python"), "-m", "pip", "install", "--no-input", ...pip],
    ],
  };
}
