import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { vi } from "vitest";
import writeFileAtomic from "write-file-atomic";
import { run } from "../../kernel-lib/src/jupyter/programs";
import { sharedServices } from "./services";
import { projectRoot } from "./shared";

/** The packed package, installed once for all test files: its command, and the files it holds. */
export async function installedPackage(): Promise<{ script: string; packed: string[] }> {
  const folder = path.join(sharedServices()!.scratch, "package");
  const outcome = path.join(folder, "outcome.json");
  // Only the first caller makes the folder, and the others wait for its outcome.
  if (mkdirSync(folder, { recursive: true })) {
    const made = await packAndInstall(folder).catch((error) => ({ failure: String(error) }));
    await writeFileAtomic(outcome, JSON.stringify(made));
  }
  await vi.waitUntil(() => existsSync(outcome), { timeout: 280_000, interval: 200 });
  const { packed, failure } = JSON.parse(readFileSync(outcome, "utf8"));
  if (failure) throw new Error(failure);
  return { script: path.join(folder, "node_modules/.bin/fleetlens"), packed };
}

async function packAndInstall(folder: string) {
  const [{ filename, files }] = JSON.parse(
    await npm(projectRoot, "pack", "--json", "--ignore-scripts", "--pack-destination", folder),
  );
  writeFileSync(path.join(folder, "package.json"), "{}");
  // The leanest installation: no install scripts, and none of danfo's 370 MB.
  const lean = ["--ignore-scripts", "--omit=optional", "--prefer-offline", "--no-audit"];
  await npm(folder, "install", path.join(folder, filename), ...lean);
  return { packed: files.map((file: { path: string }) => file.path) };
}

async function npm(cwd: string, ...args: string[]) {
  const { ok, stdout, log } = await run("npm", [...args, "--loglevel=error"], { cwd });
  if (!ok) throw new Error(`npm ${args[0]} failed:\n${log}`);
  return stdout;
}
