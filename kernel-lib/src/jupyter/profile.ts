import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import path from "node:path";
import { explainRefusal, writeInFolder } from "../io/files/write";
import { MOVE_THE_CACHE, setting, userDataFolder } from "./locations";
import { toJson, type Part } from "./parts";

/** Makes a Jupyter program see our parts, and write nothing in the user's Jupyter folders. */
export interface Profile {
  /** To add to the program's environment. */
  readonly env: Readonly<Record<string, string>>;
  /** Where a server leaves its address. Only the user can read it. */
  readonly runtimeFolder: string;
  dispose(): void;
}

const DEFAULT_SETTINGS = {
  "@jupyterlab/apputils-extension:notification": { fetchNews: "false", checkForUpdates: false },
};

/**
 * Settings and trusted notebooks last, in `stateFolder`. The parts are copied for each launch, so
 * that several versions of fleetlens can run at once.
 */
export function createProfile(stateFolder: string, parts: readonly Part[]): Profile {
  const contents = parts.map((part) => ({ folder: part.folder, files: part.files() }));
  return explainRefusal(MOVE_THE_CACHE, () => {
    mkdirSync(stateFolder, { recursive: true, mode: 0o700 });
    const launch = mkdtempSync(path.join(stateFolder, "launch-"));
    for (const { folder, files } of contents) {
      for (const [name, content] of files) writeInFolder(path.join(launch, folder, name), content);
    }
    const overrides = path.join(launch, "labconfig/default_setting_overrides.json");
    writeInFolder(overrides, toJson(DEFAULT_SETTINGS));

    const runtimeFolder = path.join(launch, "runtime");
    mkdirSync(runtimeFolder, { mode: 0o700 });
    // The user's kernels and extensions stay at hand. Their configuration is not read, since it
    // may turn the token off.
    const dataPath = [launch, setting("JUPYTER_PATH") ?? [], userDataFolder()].flat();
    return {
      runtimeFolder,
      env: {
        JUPYTER_PATH: dataPath.join(path.delimiter),
        JUPYTER_CONFIG_PATH: launch,
        JUPYTER_RUNTIME_DIR: runtimeFolder,
        JUPYTER_CONFIG_DIR: path.join(stateFolder, "config"),
        JUPYTER_DATA_DIR: path.join(stateFolder, "data"),
        JUPYTERLAB_SETTINGS_DIR: path.join(stateFolder, "settings"),
      },
      dispose: () => rmSync(launch, { recursive: true, force: true }),
    };
  });
}
