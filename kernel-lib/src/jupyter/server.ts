import { createHash, randomBytes } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { FleetlensError } from "../core/error";
import { withoutSecrets } from "../core/secrets";
import { writeInFolder } from "../io/files/write";
import type { JupyterLab } from "./jupyterlab";
import { cacheFolder } from "./locations";
import { parts, toJson } from "./parts";
import { createProfile } from "./profile";
import { lastLines, PATIENTLY } from "./programs";

export interface ServerOptions {
  /** The folder to serve. */
  readonly folder: string;
  /** The notebook to open, from `folder`, with forward slashes. */
  readonly notebook?: string;
  /** By default, the first free one from 8888. */
  readonly port?: number;
  readonly openBrowser?: boolean;
  /** Where settings and layouts are kept. */
  readonly stateFolder?: string;
  /** More arguments for `jupyter-lab`. */
  readonly args?: readonly string[];
  /** Stops the server, even while it starts. */
  readonly signal?: AbortSignal;
  /** Gets the warnings and errors of the running server. */
  readonly onLog?: (text: string) => void;
}

export interface Server {
  /** The page to open, token included. */
  readonly url: string;
  /** Ends with a slash. */
  readonly baseUrl: string;
  readonly token: string;
  /** Settles when the server has ended: true if it did so cleanly. */
  readonly ended: Promise<boolean>;
  stop(): Promise<void>;
}

/** Starts JupyterLab on loopback, behind a token, and waits until it has an address. */
export async function startServer(lab: JupyterLab, options: ServerOptions): Promise<Server> {
  const stateFolder = options.stateFolder ?? path.join(cacheFolder(), "jupyter");
  const profile = createProfile(stateFolder, parts);
  const page = options.notebook === undefined ? "lab" : `lab/tree/${encodeURI(options.notebook)}`;

  // In a file, since other users can read a command line. This file outranks a site's settings.
  const token = randomBytes(24).toString("hex");
  const configFile = path.join(profile.runtimeFolder, "token.json");
  writeInFolder(configFile, toJson({ IdentityProvider: { token } }));

  // A layout names open files, so it only makes sense in the folder where it was made.
  const folderKey = createHash("sha256").update(options.folder).digest("hex").slice(0, 16);
  const layouts = path.join(stateFolder, "workspaces", folderKey);
  const { execa } = await import("execa");
  const child = execa(lab.program, [`--config=${configFile}`, ...argumentsFor(options, page)], {
    ...PATIENTLY,
    env: { ...profile.env, JUPYTERLAB_WORKSPACES_DIR: layouts },
    stdio: ["ignore", "ignore", "pipe"],
    buffer: false,
    cancelSignal: options.signal,
  });

  let startupLog = "";
  let onLog = (text: string): void => void (startupLog += text);
  child.stderr.setEncoding("utf8").on("data", (text: string) => onLog(text));
  // A browser that Jupyter opened holds the pipe, which would then never close.
  child.on("exit", () => setTimeout(() => child.stderr.destroy(), 200));
  const ended = child.then(({ exitCode, originalMessage = "" }) => {
    startupLog += originalMessage;
    profile.dispose();
    return exitCode === 0;
  });

  const baseUrl = await waitForAddress(profile.runtimeFolder, ended);
  if (baseUrl === undefined) {
    const log = lastLines(withoutSecrets(startupLog, [token]));
    throw new FleetlensError(
      `JupyterLab did not start. "fleetlens doctor" checks the set-up. Its log ends:\n${log}`,
    );
  }
  onLog = (text) => options.onLog?.(text);
  const stop = async (): Promise<void> => {
    child.kill();
    // Jupyter may miss a signal that comes just after it has written its address.
    const again = setInterval(() => child.kill(), 5000);
    await ended;
    clearInterval(again);
  };
  return { url: `${baseUrl}${page}?token=${token}`, baseUrl, token, ended, stop };
}

function argumentsFor(options: ServerOptions, page: string): string[] {
  const { folder, port, openBrowser = false, args = [] } = options;
  return [
    "--ServerApp.ip=127.0.0.1",
    `--ServerApp.root_dir=${folder}`,
    "--ServerApp.log_level=WARN",
    `--LabApp.default_url=/${page}`,
    // Otherwise a click in the sidebar installs packages in the user's Python.
    "--LabApp.extension_manager=readonly",
    ...(port === undefined ? [] : [`--ServerApp.port=${port}`, "--ServerApp.port_retries=0"]),
    ...(openBrowser ? [] : ["--no-browser"]),
    ...(process.getuid?.() === 0 ? ["--allow-root"] : []),
    ...args,
  ];
}

/** Undefined if the server ends first. */
async function waitForAddress(
  runtimeFolder: string,
  ended: Promise<unknown>,
): Promise<string | undefined> {
  const hasEnded = ended.then(() => true);
  while (!(await Promise.race([hasEnded, sleep(100, false)]))) {
    const address = readAddress(runtimeFolder);
    if (address !== undefined) return address;
  }
  return undefined;
}

function readAddress(runtimeFolder: string): string | undefined {
  const name = readdirSync(runtimeFolder).find((entry) => /^jpserver-\d+\.json$/.test(entry));
  if (name === undefined) return undefined;
  try {
    const text = readFileSync(path.join(runtimeFolder, name), "utf8");
    return (JSON.parse(text) as { url: string }).url;
  } catch {
    return undefined; // It is still being written.
  }
}
