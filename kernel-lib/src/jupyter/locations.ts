import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";

export const packageRoot: string = path.resolve(__dirname, "../../..");
export const kernelScript: string = path.join(packageRoot, "kernel-lib/dist/kernel/main.js");
export const extensionFolder: string = path.join(packageRoot, "lab-extension/dist");
export const notebooksFolder: string = path.join(packageRoot, "notebooks");

export function packageVersion(): string {
  const text = readFileSync(path.join(packageRoot, "package.json"), "utf8");
  return (JSON.parse(text) as { version: string }).version;
}

/** An environment variable. An empty one counts as unset. */
export function setting(name: string): string | undefined {
  const value = process.env[name];
  return value === "" ? undefined : value;
}

/** Holds the private Python environments and the state of the JupyterLab that we start. */
export function cacheFolder(): string {
  return path.resolve(setting("FLEETLENS_CACHE_DIR") ?? path.join(userCacheFolder(), "fleetlens"));
}

function userCacheFolder(): string {
  if (process.platform === "darwin") return path.join(homedir(), "Library/Caches");
  const variable = process.platform === "win32" ? "LOCALAPPDATA" : "XDG_CACHE_HOME";
  return setting(variable) ?? path.join(homedir(), ".cache");
}

/** Where Jupyter keeps a user's kernels and extensions, by its documented defaults. */
export function userDataFolder(): string {
  const chosen = setting("JUPYTER_DATA_DIR");
  if (chosen !== undefined) return path.resolve(chosen);
  if (process.platform === "darwin") return path.join(homedir(), "Library/Jupyter");
  const variable = process.platform === "win32" ? "APPDATA" : "XDG_DATA_HOME";
  return path.join(setting(variable) ?? path.join(homedir(), ".local/share"), "jupyter");
}

export const MOVE_THE_CACHE = "Set FLEETLENS_CACHE_DIR to a folder that you can write to.";
