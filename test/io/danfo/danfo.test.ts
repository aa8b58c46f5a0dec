import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { buildSync } from "esbuild";
import { expect, it, onTestFinished } from "vitest";
import { projectRoot } from "../../support/shared";

it("says how to get danfo where it is not installed", () => {
  const folder = mkdtempSync(path.join(tmpdir(), "fleetlens-danfo-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const outfile = path.join(folder, "loader.cjs");
  const entryPoints = [path.join(projectRoot, "kernel-lib/src/io/danfo/danfo.ts")];
  buildSync({ entryPoints, outfile, bundle: true, platform: "node", packages: "external" });

  const script = 'require("./loader.cjs").loadDanfo().catch((error) => console.log(`${error}`))';
  const { stdout } = spawnSync(process.execPath, ["-e", script], { cwd: folder, encoding: "utf8" });
  expect(stdout).toMatch(/^FleetlensError: DataFrames need danfojs-node.*npm install/);
});
