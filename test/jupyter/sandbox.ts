import { chmodSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { onTestFinished, vi } from "vitest";
import { writeInFolder } from "../../kernel-lib/src/io/files/write";

/** A machine with an empty home and nothing on its PATH, until the current test ends. */
export function sandbox() {
  const root = mkdtempSync(path.join(tmpdir(), "fleetlens sandbox-"));
  const at = (...parts: string[]) => path.join(root, ...parts);
  const realPath = process.env.PATH;
  const unset = ["MAMBA_EXE", "CONDA_EXE", "FLEETLENS_JUPYTER_LAB", "JUPYTER_DATA_DIR"];
  for (const name of [...unset, "XDG_DATA_HOME"]) vi.stubEnv(name, "");
  vi.stubEnv("PATH", at("bin"));
  vi.stubEnv("HOME", at("home"));
  vi.stubEnv("FLEETLENS_CACHE_DIR", at("cache"));

  const messages: string[] = [];
  vi.spyOn(console, "error").mockImplementation((text) => void messages.push(text));
  vi.spyOn(process.stderr, "write").mockImplementation((text) => messages.push(`${text}`) > 0);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    vi.restoreAllMocks();
    rmSync(root, { recursive: true, force: true });
  });

  return {
    at,
    said: () => messages.join("\n"),
    /** Writes a shell script that notes each of its calls, and returns its path. */
    program(file: string, body: string) {
      const note = `echo "$(basename "$0") $*" >> '${at("calls")}'`;
      writeInFolder(at(file), `#!/bin/sh\nPATH='${realPath}'\n${note}\n${body}\n`);
      chmodSync(at(file), 0o755);
      return at(file);
    },
    calls: () => (existsSync(at("calls")) ? readFileSync(at("calls"), "utf8").split("\n") : []),
    list: (folder: string) => readdirSync(at(folder), { recursive: true, encoding: "utf8" }).sort(),
  };
}
