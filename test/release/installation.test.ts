import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";
import { fleetlens } from "../support/cli";
import { projectRoot, released, releasedJson, temporaryFolder } from "./released";

const inProject = (name: string) => path.join(projectRoot, name);
const readJson = (file: string) => JSON.parse(readFileSync(file, "utf8"));

const KERNEL = "kernels/fleetlens/kernel.json";
const kernel = releasedJson(`installed/${KERNEL}`);
const argv = kernel.argv.map((word) =>
  word.replace("<node>", process.execPath).replace("<package>", projectRoot),
);

test("the package has the same entry points, and they are built", () => {
  const main = "kernel-lib/dist/index.js";
  const types = "kernel-lib/dist/index.d.ts";
  const command = "kernel-lib/dist/cli/main.js";
  const manifest = readJson(inProject("package.json"));
  expect(manifest).toMatchObject({ name: "fleetlens", main, types, bin: { fleetlens: command } });
  expect([main, types, command].filter((name) => !existsSync(inProject(name)))).toEqual([]);
});

test("the script that an installed kernel starts is still there", () => {
  expect(existsSync(argv[1]), argv[1]).toBe(true);
});

test("install replaces what the release installed with a kernel that starts alike", async () => {
  const prefix = temporaryFolder();
  const data = path.join(prefix, "share/jupyter");
  cpSync(released("installed"), data, { recursive: true });
  const { status, stderr } = await fleetlens(["install", "--prefix", prefix]);
  expect(status, stderr).toBe(0);
  expect(readJson(path.join(data, KERNEL))).toMatchObject({ ...kernel, argv });
});

test("uninstall removes what the release installed in JUPYTER_DATA_DIR", async () => {
  const data = temporaryFolder("installed");
  // With no PATH, no jupyter is asked for the folder.
  const env = { PATH: "", JUPYTER_DATA_DIR: data };
  const { status, stderr } = await fleetlens(["uninstall"], { env });
  expect(status, stderr).toBe(0);
  expect(readdirSync(data, { recursive: true }).sort()).toEqual(["kernels", "labextensions"]);
});

// Users' shortcuts, settings, saved layouts and lists of disabled plugins hold these names.
const EXTENSION_NAMES = {
  plugins: ["outputs", "theme", "templates", "live", "overview", "network"],
  commands: [
    "new-from-template",
    "open-measurements",
    "open-demo-overview",
    "open-network",
    "open-demo-network",
    "open-network-tab",
  ],
};

test("the extension still has its plugins, commands and viewers", () => {
  const sources = globSync("lab-extension/src/**/*.ts", { cwd: projectRoot, absolute: true });
  const texts = sources.flatMap(
    (file) => readFileSync(file, "utf8").match(/(?<!\bname: )"fleetlens[: ][\w-]+"/g) ?? [],
  );
  const ids = Object.values(EXTENSION_NAMES).flatMap((names) => names.map((n) => `fleetlens:${n}`));
  const names = [...ids, "fleetlens Overview", "fleetlens Network"];
  expect(names.filter((name) => !texts.includes(`"${name}"`))).toEqual([]);
  expect(readJson(inProject("lab-extension/package.json")).name).toBe("fleetlens");
});

test("the extension's settings keep their names, types, limits and defaults", () => {
  const { properties } = readJson(inProject("lab-extension/schema/overview.json"));
  const prose = { title: expect.any(String), description: expect.any(String) };
  for (const [name, setting] of Object.entries(releasedJson("settings-schema.json").properties)) {
    expect(properties[name], name).toMatchObject({ ...setting, ...prose });
  }
});
