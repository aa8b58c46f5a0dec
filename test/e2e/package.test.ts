import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { afterAll, beforeAll, expect, it, onTestFinished } from "vitest";
import { run } from "../../kernel-lib/src/jupyter/programs";
import { fleetlens } from "../support/cli";
import { besideJupyterLab, jupyterLab, writeNotebook } from "../support/jupyter";
import { installedPackage } from "../support/package";

const root = mkdtempSync(path.join(tmpdir(), "fleetlens-package-"));
const at = (...parts: string[]) => path.join(root, ...parts);
let script: string;
const env: NodeJS.ProcessEnv = {
  JUPYTER_DATA_DIR: at("jupyter-data"),
  JUPYTER_CONFIG_DIR: at("jupyter-config"),
  FLEETLENS_CACHE_DIR: at("cache"),
};
const installed = (...args: string[]) => fleetlens(args, { script, env, cwd: root });
let packed: string[];

beforeAll(async () => {
  env.FLEETLENS_JUPYTER_LAB = (await jupyterLab()).program;
  ({ script, packed } = await installedPackage());
});

afterAll(() => rmSync(root, { recursive: true, force: true }));

it("packs what runs, and no source map or test", () => {
  expect(packed).toContain("kernel-lib/dist/index.d.ts");
  expect(packed).toContain("LICENSE");
  expect(packed.filter((file) => /\.map$|^test\/|\/src\//.test(file))).toEqual([]);
});

it("checks measurements", async () => {
  const rows = [60, 61, 59, 60, 61, 59, 60, 61, 59, 60, 61, 59, 90].map(
    (value, job) => `tiny,1,0,${job},${1_600_000_000 + job * 86_400},${value}`,
  );
  writeFileSync(at("stats.csv"), ["cluster,node,cpu,jobid,start_time,heat", ...rows].join("\n"));
  const args = ["stats.csv", "--metric=heat", "--format=csv", "--fail-on-anomaly"];
  const { status, stdout, stderr } = await installed("check", ...args);
  expect(status, stderr).toBe(1);
  expect(stdout.trim().split("\n").at(-1)).toMatch(/,90,.*,high$/);
});

it("installs a kernel that imports the library in any folder, then uninstalls it", async () => {
  expect((await installed("install")).status).toBe(0);
  expect(await installed("doctor")).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/ok +Your Jupyter/),
  });

  const elsewhere = mkdtempSync(path.join(tmpdir(), "fleetlens-elsewhere-"));
  onTestFinished(() => rmSync(elsewhere, { recursive: true }));
  const cell = 'import { detect } from "fleetlens"; console.log("detect is a", typeof detect);';
  const notebook = writeNotebook(path.join(elsewhere, "import.ipynb"), [cell]);
  const args = [notebook, "--execute", "--to=markdown", "--stdout"];
  const { log } = await run(await besideJupyterLab("jupyter-nbconvert"), args, { env });
  expect(log).toContain("detect is a function");

  expect((await installed("uninstall")).status).toBe(0);
  expect(existsSync(at("jupyter-data/kernels/fleetlens"))).toBe(false);
  expect(existsSync(at("jupyter-data/labextensions/fleetlens"))).toBe(false);
});

it("opens JupyterLab on the anomaly notebook, and stops on Ctrl+C", async () => {
  const child = spawn(script, ["lab", "--no-browser"], {
    cwd: root,
    env: { ...process.env, ...env },
    stdio: ["ignore", "pipe", "inherit"],
  });
  onTestFinished(() => void child.kill());
  const exit = once(child, "exit");
  const [url] = await Promise.race([once(createInterface(child.stdout), "line"), exit]);

  const notebook = "fleetlens-notebooks/anomalies.ipynb";
  expect(url).toContain(`/lab/tree/${notebook}?token=`);
  expect(JSON.parse(readFileSync(at(notebook), "utf8")).metadata.kernelspec.name).toBe("fleetlens");
  const page = await (await fetch(url)).text();
  const entry = /"load": "([^"]+)"[^}]*"name": "fleetlens"/.exec(page)?.[1];
  expect((await fetch(new URL(`/lab/extensions/fleetlens/${entry}`, url))).status).toBe(200);

  child.kill("SIGINT");
  expect(await exit).toEqual([0, null]);
  await expect(fetch(url)).rejects.toThrow();
  expect(readdirSync(at("cache/jupyter")).filter((name) => name.startsWith("launch"))).toEqual([]);
});
