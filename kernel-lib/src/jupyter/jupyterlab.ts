import path from "node:path";
import { FleetlensError } from "../core/error";
import { findEnvironment, makeEnvironment, type Recipe } from "./environment";
import { setting } from "./locations";
import { findPrograms, run } from "./programs";
import { programIn } from "./routes";

export interface JupyterLab {
  /** The path of `jupyter-lab`. */
  readonly program: string;
  readonly version: string;
  /** Whether fleetlens installed it, as opposed to the user. */
  readonly isPrivate: boolean;
}

const privateLab: Recipe<JupyterLab> = {
  name: "jupyterlab",
  title: "JupyterLab 4",
  packages: { conda: ["python=3.12", "jupyterlab=4.6"], pip: ["jupyterlab>=4,<5"] },
  probe: (prefix) => probe(programIn(prefix, "jupyter-lab"), true),
};

async function probe(program: string, isPrivate: boolean): Promise<JupyterLab | undefined> {
  const { ok, stdout } = await run(program, ["--version"], { timeout: 120_000 });
  const version = /^4\.\d\S*/m.exec(stdout)?.[0];
  return ok && version !== undefined ? { program, version, isPrivate } : undefined;
}

/** Notebook 7 brings one too. */
export async function hasJupyterLab(prefix: string): Promise<boolean> {
  return (await probe(programIn(path.resolve(prefix), "jupyter-lab"), false)) !== undefined;
}

/** The chosen JupyterLab 4, else the user's own, else the private one. Installs nothing. */
export async function findJupyterLab(): Promise<JupyterLab | undefined> {
  const chosen = setting("FLEETLENS_JUPYTER_LAB");
  if (chosen !== undefined) {
    const found = await probe(path.resolve(chosen), false);
    if (found !== undefined) return found;
    throw new FleetlensError(
      "This is not a working JupyterLab 4. " +
        "Set FLEETLENS_JUPYTER_LAB to the path of a jupyter-lab program, or unset it.",
      { file: chosen },
    );
  }
  for (const program of findPrograms("jupyter-lab")) {
    const found = await probe(program, false);
    if (found !== undefined) return found;
  }
  return findEnvironment(privateLab);
}

export async function provideJupyterLab(): Promise<JupyterLab> {
  return (await findJupyterLab()) ?? makeEnvironment(privateLab);
}
