import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { startServer } from "../../kernel-lib/src/jupyter/server";
import { jupyterLab } from "./jupyter";

/** JupyterLab's server on `folder`, started as `fleetlens lab` starts it, with a state of its own. */
export async function startLabServer(folder: string) {
  const stateFolder = mkdtempSync(path.join(tmpdir(), "fleetlens-lab-"));
  const args = ["--expose-app-in-browser", "--ServerApp.port=0"];
  const server = await startServer(await jupyterLab(), { folder, stateFolder, args });
  const stop = async () => {
    await server.stop();
    rmSync(stateFolder, { recursive: true, force: true });
  };
  return { ...server, stop };
}
