import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { cpSync, symlinkSync } from "node:fs";
import { createServer, type AddressInfo } from "node:net";
import path from "node:path";
import type { Page } from "playwright-core";
import { expect, vi } from "vitest";
import { writeInFolder } from "../../kernel-lib/src/io/files/write";
import { lastLines, run } from "../../kernel-lib/src/jupyter/programs";
import { fleetlens } from "./cli";
import { installedPackage } from "./package";

export type Site = Awaited<ReturnType<typeof makeSite>>;

export interface PlaceServer {
  /** Logs in, and goes to a page of the user's own server, such as `lab`. */
  visit(page: Page, route: string): Promise<unknown>;
  stop(): Promise<unknown>;
}

/**
 * What an administrator sets up, in `folder`: an environment with `fleetlens install --prefix` run
 * on it, and a user's home. It is a venv over `base`, so that the cached environment stays as it is.
 */
export async function makeSite(base: string, folder: string) {
  const [prefix, home] = [path.join(folder, "env"), path.join(folder, "home")];
  const venv = ["-m", "venv", "--system-site-packages", "--without-pip", prefix];
  expect(await run(path.join(base, "bin/python"), venv)).toMatchObject({ ok: true });
  cpSync(path.join(base, "etc/jupyter"), path.join(prefix, "etc/jupyter"), { recursive: true });
  const write = (file: string, value: object) =>
    writeInFolder(path.join(prefix, file), JSON.stringify(value));
  write("etc/jupyter/labconfig/page_config.json", { exposeAppInBrowser: true });
  write("etc/jupyter/labconfig/default_setting_overrides.json", {
    "@jupyterlab/apputils-extension:notification": { fetchNews: "false", checkForUpdates: false },
  });
  write("etc/jupyter/jupyter_config.json", {
    ServerApp: { allow_root: true, open_browser: false },
    // The usual manager asks PyPI for its list.
    LabApp: { extension_manager: "readonly" },
  });

  const { script } = await installedPackage();
  const installation = await fleetlens(["install", "--prefix", prefix], { script });
  expect(installation.status, installation.stderr).toBe(0);
  symlinkSync(path.join(base, "share/jupyter/lab"), path.join(prefix, "share/jupyter/lab"));

  // No variable of Jupyter's is passed on, so all is found by the prefix.
  const { PYTHONPATH, NODE_OPTIONS } = process.env;
  const PATH = [path.join(base, "bin"), "/usr/bin", "/bin"].join(path.delimiter);
  const env = { HOME: home, PATH, PYTHONPATH, NODE_OPTIONS };
  return { folder, home, env, python: path.join(prefix, "bin/python") };
}

/** `jupyter lab` or `jupyter notebook`, as the user starts it at home. */
export async function startOwnServer(site: Site, app: "jupyterlab" | "notebook") {
  const [[port], token] = [await freePorts(1), randomUUID()];
  const baseUrl = `http://127.0.0.1:${port}/`;
  const args = ["-m", app, "--ip=127.0.0.1", `--port=${port}`, "--ServerApp.port_retries=0"];
  const stop = await serve(site, args, `${baseUrl}api`, { JUPYTER_TOKEN: token });
  const visit = (page: Page, route: string) => page.goto(`${baseUrl}${route}?token=${token}`);
  return { visit, stop } satisfies PlaceServer;
}

/** JupyterHub and its proxy under a base URL. Its one user is no user of the system. */
export async function startHub(site: Site) {
  const [[port, hubPort, proxyPort], password] = [await freePorts(3), randomUUID()];
  const hubUrl = `http://127.0.0.1:${port}/site/jupyter/`;
  const config = path.join(site.folder, "jupyterhub_config.json");
  const settings = {
    JupyterHub: {
      bind_url: hubUrl,
      hub_ip: "127.0.0.1",
      hub_port: hubPort,
      authenticator_class: "dummy",
      spawner_class: "simple",
      db_url: "sqlite://",
    },
    ConfigurableHTTPProxy: { api_url: `http://127.0.0.1:${proxyPort}` },
    DummyAuthenticator: { password, allow_all: true },
    SimpleLocalProcessSpawner: {
      home_dir_template: site.home,
      ip: "127.0.0.1",
      cmd: [site.python, "-m", "jupyterhub.singleuser"],
      env_keep: Object.keys(site.env),
      http_timeout: 200,
    },
  };
  writeInFolder(config, JSON.stringify(settings));
  const stop = await serve(site, ["-m", "jupyterhub", "-f", config], `${hubUrl}hub/health`);

  async function visit(page: Page, route: string) {
    await page.goto(`${hubUrl}hub/user-redirect/${route}`);
    // The name has a character that the user's URL must escape.
    await page.getByLabel("Username").fill("op+erator");
    await page.getByLabel("Password").fill(password);
    await page.getByRole("button", { name: "Sign in" }).click({ noWaitAfter: true });
    await page.waitForURL(`${hubUrl}user/op%2Berator/${route}*`, { timeout: 200_000 });
  }
  return { visit, stop } satisfies PlaceServer;
}

/** So that a server also ends when the test's process is killed. */
const WHILE_INPUT_IS_OPEN = 'exec 3<&0; (read -r _ <&3; kill $$) 2>&- & exec "$@" </dev/null';

/** Runs Python until `probe` answers. What it returns stops the server, and so its children. */
async function serve(site: Site, args: string[], probe: string, env = {}) {
  const child = spawn("sh", ["-c", WHILE_INPUT_IS_OPEN, "sh", site.python, ...args], {
    cwd: site.home,
    env: { ...site.env, ...env },
    stdio: ["pipe", "ignore", "pipe"],
  });
  let log = "";
  child.stderr.on("data", (text) => (log += text));
  const exited = once(child, "exit");
  const stop = () => (child.stdin.end(), exited);
  const answers = () =>
    fetch(probe).then(
      ({ ok }) => ok,
      () => false,
    );
  const hasSettled = async () => child.exitCode !== null || (await answers());
  await vi.waitUntil(hasSettled, { timeout: 200_000, interval: 200 }).catch(() => undefined);
  if (await answers()) return stop;
  await stop();
  throw new Error(`${args[1]} did not start. Its log ends:\n${lastLines(log, 30)}`);
}

async function freePorts(count: number) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, "127.0.0.1"));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
}
