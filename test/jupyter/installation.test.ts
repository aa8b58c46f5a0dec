import { chmodSync, readFileSync, realpathSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { writeInFolder } from "../../kernel-lib/src/io/files/write";
import { diagnose } from "../../kernel-lib/src/jupyter/diagnosis";
import { dataFolder, install, uninstall } from "../../kernel-lib/src/jupyter/installation";
import { sandbox } from "./sandbox";

const folders = ["kernels", "labextensions"];

describe("install and uninstall", () => {
  it("can be repeated, and leave nothing of ours", () => {
    const { at, list } = sandbox();
    install(at("data"));
    const first = list("data");
    expect(first).toContain("labextensions/fleetlens/package.json");
    install(at("data"));
    expect(list("data")).toEqual(first);
    expect(uninstall(at("data"))).toHaveLength(2);
    expect(uninstall(at("data"))).toEqual([]);
    expect(list("data")).toEqual(folders);
  });

  it("drop the files of an older version, and keep one that the user added", () => {
    const { at, list } = sandbox();
    const files = () => new Map([["old.js", Buffer.from("")]]);
    install(at("data"), [{ folder: "labextensions/fleetlens", files }]);
    writeInFolder(at("data/kernels/fleetlens/logo-64x64.png"), "mine");
    install(at("data"));
    uninstall(at("data"));
    expect(list("data")).toEqual([
      "kernels",
      "kernels/fleetlens",
      "kernels/fleetlens/logo-64x64.png",
      "labextensions",
    ]);
  });

  it("touch nothing when someone else's extension has our name", () => {
    const { at, list } = sandbox();
    writeInFolder(at("data/labextensions/fleetlens/package.json"), "theirs");
    expect(() => install(at("data"))).toThrow(/did not write this/);
    expect(uninstall(at("data"))).toEqual([]);
    expect(list("data")).not.toContain("kernels");
    expect(readFileSync(at("data/labextensions/fleetlens/package.json"), "utf8")).toBe("theirs");
  });

  it("go where the user's Jupyter says, unless given a prefix", async () => {
    const { at, program } = sandbox();
    expect(await dataFolder()).toContain(at("home"));
    program("bin/jupyter", `echo '${at("elsewhere")}'`);
    expect(await dataFolder()).toBe(at("elsewhere"));
    expect(await dataFolder(at("env"))).toBe(at("env/share/jupyter"));
  });
});

describe("diagnose", () => {
  it("names what is missing and the remedy", async () => {
    const { at } = sandbox();
    install(await dataFolder(at("env")));
    writeInFolder(at("env/share/jupyter/kernels/fleetlens/kernel.json"), '{"argv":["/gone/node"]}');
    const problems = (await diagnose(at("env"))).filter(({ state }) => state === "problem");
    expect(problems).toMatchObject([
      { subject: "JupyterLab", detail: expect.stringContaining("Install one of micromamba") },
      { subject: "Your Jupyter", detail: expect.stringContaining("fleetlens install --prefix") },
    ]);
  });

  it("notes a hub's closed folder and its old JupyterLab, until they are mended", async () => {
    const { at, program } = sandbox();
    install(await dataFolder(at("env")));
    const findings = async () =>
      Object.fromEntries((await diagnose(at("env"))).map((one) => [one.subject, one]));
    const root = realpathSync(at());
    program("env/bin/jupyter-lab", "echo 3.6.8");
    expect(await findings()).toMatchObject({
      "Other users": { state: "note", detail: expect.stringContaining(root) },
      "Your Jupyter": { state: "note", detail: expect.stringContaining("no JupyterLab 4") },
    });

    chmodSync(root, 0o711);
    program("env/bin/jupyter-lab", "echo 4.0.13");
    expect(await findings()).toMatchObject({
      "Other users": { detail: expect.not.stringContaining(root) },
      "Your Jupyter": { state: "ok" },
    });
  });
});
