import { mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import {
  findEnvironment,
  makeEnvironment,
  type Recipe,
} from "../../kernel-lib/src/jupyter/environment";
import { provideJupyterLab, type JupyterLab } from "../../kernel-lib/src/jupyter/jupyterlab";
import { kernelPart } from "../../kernel-lib/src/jupyter/parts";
import { createProfile } from "../../kernel-lib/src/jupyter/profile";
import * as programs from "../../kernel-lib/src/jupyter/programs";
import { programIn } from "../../kernel-lib/src/jupyter/routes";
import { sharedServices } from "./services";

export interface CellOutput {
  output_type: "stream" | "display_data" | "execute_result" | "error";
  name?: string;
  text?: string | string[];
  data?: Record<string, unknown>;
  metadata?: Record<string, unknown>;
  ename?: string;
  evalue?: string;
  traceback?: string[];
}

export interface Notebook {
  cells: {
    cell_type: string;
    source: string | string[];
    metadata: { tags?: string[] };
    outputs?: CellOutput[];
  }[];
}

let lab: Promise<JupyterLab> | undefined;

/** The JupyterLab that `fleetlens lab` would use. */
export const jupyterLab = async () => sharedServices()?.lab ?? (lab ??= provideJupyterLab());

/** Writes a notebook of code cells for our kernel, and returns `file`. */
export function writeNotebook(file: string, sources: string[]) {
  const cells = sources.map((source, index) => ({
    id: `cell-${index}`,
    cell_type: "code",
    source,
    metadata: {},
    outputs: [],
    execution_count: null,
  }));
  const kernelspec = {
    name: "fleetlens",
    display_name: "TypeScript (fleetlens)",
    language: "typescript",
  };
  const notebook = { nbformat: 4, nbformat_minor: 5, metadata: { kernelspec }, cells };
  writeFileSync(file, JSON.stringify(notebook));
  return file;
}

interface NbconvertOptions {
  /** Record a failing cell and go on, instead of throwing. */
  allowErrors?: boolean;
  /** Where to keep the executed notebook. */
  out?: string;
  env?: NodeJS.ProcessEnv;
}

/** Executes a notebook in its folder with our kernel, and returns the result. `file` is unchanged. */
export async function nbconvert(file: string, options: NbconvertOptions = {}): Promise<Notebook> {
  const program = await besideJupyterLab("jupyter-nbconvert");
  const state = mkdtempSync(path.join(tmpdir(), "fleetlens-nbconvert-"));
  const out = path.resolve(options.out ?? path.join(state, "executed.ipynb"));
  try {
    const args = [file, "--execute", "--to=notebook", `--output=${out}`];
    args.push("--ExecutePreprocessor.kernel_name=fleetlens", "--ExecutePreprocessor.timeout=180");
    // A port that Jupyter finds free may be taken by another test before the kernel binds it.
    args.push("--KernelManager.transport=ipc", `--KernelManager.ip=${path.join(state, "port")}`);
    if (options.allowErrors) args.push("--allow-errors");
    const env = { ...createProfile(state, [kernelPart]).env, ...options.env };
    const { ok, log } = await programs.run(program, args, { env });
    if (!ok) throw new Error(`nbconvert failed on ${file}:\n${programs.lastLines(log, 40)}`);
    return JSON.parse(readFileSync(out, "utf8"));
  } finally {
    rmSync(state, { recursive: true, force: true });
  }
}

/** Another program of JupyterLab's environment. */
export async function besideJupyterLab(name: string) {
  const folder = path.dirname(realpathSync((await jupyterLab()).program));
  return programs.findPrograms(path.join(folder, name)).at(0) ?? name;
}

async function withPeers(python: string) {
  return (await programs.run(python, ["-c", "import pandas, polars, scipy"])).ok
    ? python
    : undefined;
}

const PEERS = ["pandas", "polars", "scipy"];
const peers: Recipe<string> = {
  name: "peers",
  title: "Python with pandas, Polars and SciPy",
  packages: { conda: ["python=3.12", ...PEERS], pip: PEERS },
  probe: (prefix) => withPeers(programIn(prefix, "python")),
};

/** The path of a Python with pandas, Polars and SciPy: the user's, else a private one. */
export async function peerPython(): Promise<string> {
  for (const python of programs.findPrograms("python3")) {
    if (await withPeers(python)) return python;
  }
  return (await findEnvironment(peers)) ?? makeEnvironment(peers);
}
