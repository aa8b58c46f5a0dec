import { mkdirSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { afterAll, beforeAll, expect, it, vi } from "vitest";
import { writeInFolder } from "../../kernel-lib/src/io/files/write";
import { nbconvert, writeNotebook } from "../support/jupyter";
import { startLab } from "../support/lab";

const root = mkdtempSync(path.join(tmpdir(), "fleetlens-setup-"));
const own = path.join(root, "own-jupyter");
const folder = path.join(root, "my data's é");
const ownFiles = () => readdirSync(own, { recursive: true }).sort();
let filesBefore: unknown[];
let lab: Awaited<ReturnType<typeof startLab>>;

beforeAll(async () => {
  const careless = { IdentityProvider: { token: "" }, ServerApp: { base_url: "/own/" } };
  writeInFolder(path.join(own, "config/jupyter_server_config.json"), JSON.stringify(careless));
  const kernelspec = { argv: ["true"], display_name: "Own", language: "none" };
  writeInFolder(path.join(own, "data/kernels/own/kernel.json"), JSON.stringify(kernelspec));
  filesBefore = ownFiles();
  // Here Jupyter runs with every package that users have.
  vi.stubEnv("PYTHONPATH", "");
  vi.stubEnv("JUPYTER_CONFIG_DIR", path.join(own, "config"));
  vi.stubEnv("JUPYTER_DATA_DIR", path.join(own, "data"));

  mkdirSync(folder);
  writeNotebook(path.join(folder, "answer.ipynb"), ["console.log(6 * 7);"]);
  lab = await startLab(folder);
});

afterAll(async () => {
  await lab?.stop();
  vi.unstubAllEnvs();
  rmSync(root, { recursive: true, force: true });
});

it("listens on loopback and asks for the token, whatever the user's configuration", async () => {
  const { baseUrl, token } = lab.server;
  expect(baseUrl).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/$/);
  expect((await fetch(`${baseUrl}api/contents`)).status).toBe(403);
  expect((await fetch(`${baseUrl}api/contents?token=${token}`)).status).toBe(200);
});

it("offers our kernel beside the user's", async () => {
  const { baseUrl, token } = lab.server;
  const { kernelspecs } = await (await fetch(`${baseUrl}api/kernelspecs?token=${token}`)).json();
  expect(kernelspecs.fleetlens.spec.display_name).toBe("TypeScript (fleetlens)");
  expect(kernelspecs.own.spec.display_name).toBe("Own");
});

it("runs, saves and restyles without a prompt or a change to the user's Jupyter", async () => {
  await lab.openNotebook("answer.ipynb");
  expect(await lab.runAllCells()).toMatchObject([[{ text: "42\n" }]]);
  await lab.save();
  await lab.setTheme("dark");
  expect(await lab.page.getByText("official Jupyter news").count()).toBe(0);
  expect(lab.pageErrors).toEqual([]);
  expect(ownFiles()).toEqual(filesBefore);
});

it("runs the same notebook under nbconvert", async () => {
  const { cells } = await nbconvert(path.join(folder, "answer.ipynb"));
  expect(cells[0].outputs).toMatchObject([{ text: ["42\n"] }]);
});
