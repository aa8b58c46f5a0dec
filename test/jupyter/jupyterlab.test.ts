import { readdirSync, rmSync } from "node:fs";
import path from "node:path";
import { describe, expect, it, vi } from "vitest";
import { findJupyterLab, provideJupyterLab } from "../../kernel-lib/src/jupyter/jupyterlab";
import { sandbox } from "./sandbox";

/** A machine whose installers are scripts that put a stand-in for JupyterLab in place. */
function machine() {
  const box = sandbox();
  const lab = box.program("stock/jupyter-lab", "echo 4.2.0");
  const put = (file: string, prefix: string) =>
    `mkdir -p "${prefix}/bin" && cp '${file}' "${prefix}/bin/"`;
  const pip = box.program("stock/python", put(lab, '$(dirname "$0")/..'));
  const working = {
    conda: put(lab, "$4"),
    uv: `if [ "$1" = venv ]; then mkdir "$4"; else ${put(lab, '$(dirname "$4")/..')}; fi`,
    python: put(pip, "$3"),
  };
  const tools = () => box.calls().flatMap((call) => /^(?!jupyter-lab)\S+/.exec(call) ?? []);
  return { ...box, working, tools, attempts: () => readdirSync(box.at("cache/environments")) };
}

describe("provideJupyterLab", () => {
  it("uses the user's own JupyterLab 4 and installs nothing", async () => {
    const { program, working, tools } = machine();
    const own = program("bin/jupyter-lab", "echo 4.1.8");
    program("bin/micromamba", working.conda);
    expect(await provideJupyterLab()).toEqual({ program: own, version: "4.1.8", isPrivate: false });
    expect(tools()).toEqual([]);
  });

  it.each(["echo 3.6.7", "echo 4.2.0; exit 1"])("passes over one that runs `%s`", async (body) => {
    const { program, working } = machine();
    program("bin/jupyter-lab", body);
    program("bin/conda", working.conda);
    expect(await provideJupyterLab()).toMatchObject({ version: "4.2.0", isPrivate: true });
  });

  it("installs only once, from conda-forge alone", async () => {
    const { program, working, tools, calls } = machine();
    program("bin/micromamba", working.conda);
    program("bin/uv", working.uv);
    expect(await provideJupyterLab()).toEqual(await provideJupyterLab());
    expect(tools()).toEqual(["micromamba"]);
    expect(calls()[0]).toContain("--override-channels --channel conda-forge");
  });

  it("falls back on uv", async () => {
    const { program, working, tools } = machine();
    program("bin/conda", "exit 1");
    program("bin/uv", working.uv);
    program("bin/python3", working.python);
    await provideJupyterLab();
    expect(tools()).toEqual(["conda", "uv", "uv"]);
  });

  it("tries every route in order, says why each failed and leaves nothing of them", async () => {
    const { program, working, tools, said, attempts } = machine();
    program("bin/micromamba", `${working.conda}; echo disk full; exit 1`);
    program("bin/mamba", "exit 0");
    program("bin/conda", "echo cannot reach https://me:hush@mirror.invalid/t/hush/x?hush; exit 1");
    program("bin/uv", "exit 1");
    program("bin/python3", working.python);
    await provideJupyterLab();
    expect(tools()).toEqual(["micromamba", "mamba", "conda", "uv", "python3", "python"]);
    expect(said()).toMatch(/disk full[^]*mamba installed does not run[^]*mirror\.invalid/);
    expect(said()).not.toContain("hush");
    expect(attempts()).toHaveLength(1);
  });

  it("finds a conda that is only a shell function", async () => {
    const { program, working } = machine();
    vi.stubEnv("CONDA_EXE", program("opt/conda", working.conda));
    expect(await provideJupyterLab()).toMatchObject({ isPrivate: true });
  });

  it.each(["../../../ready", "."])("does not trust an environment without %s", async (missing) => {
    const { program, working } = machine();
    program("bin/mamba", working.conda);
    const first = await provideJupyterLab();
    rmSync(path.join(first.program, missing));
    expect(await findJupyterLab()).toBeUndefined();
    expect((await provideJupyterLab()).program).not.toBe(first.program);
  });

  it("says what to install when there is no tool, or none works", async () => {
    const { program } = machine();
    await expect(provideJupyterLab()).rejects.toThrow(/no tool.*micromamba.*uv.*venv/);
    program("bin/uv", "exit 1");
    await expect(provideJupyterLab()).rejects.toThrow(/failed with uv.*Install one of/);
  });

  it("says how to move a cache that cannot be written", async () => {
    const { program, working } = machine();
    vi.stubEnv("FLEETLENS_CACHE_DIR", path.join(program("bin/mamba", working.conda), "cache"));
    await expect(provideJupyterLab()).rejects.toThrow(/Cannot write.*FLEETLENS_CACHE_DIR/);
  });

  it("obeys FLEETLENS_JUPYTER_LAB, and does not fall back if it is wrong", async () => {
    const { program, at } = machine();
    program("bin/jupyter-lab", "echo 4.1.8");
    vi.stubEnv("FLEETLENS_JUPYTER_LAB", at("stock/jupyter-lab"));
    expect(await provideJupyterLab()).toMatchObject({ version: "4.2.0" });
    vi.stubEnv("FLEETLENS_JUPYTER_LAB", at("absent"));
    await expect(provideJupyterLab()).rejects.toThrow(/absent: This is not a working/);
  });
});
