import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { packageRoot } from "../support/kernel";

const built = (name: string) => join(packageRoot, "kernel-lib/dist/cli", name);

test("the built command runs through a symbolic link", () => {
  const folder = mkdtempSync(join(tmpdir(), "fleetlens-link-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const link = join(folder, "fleetlens");
  symlinkSync(built("main.js"), link);
  expect(`${execFileSync(link, ["--help"])}`).toContain("Usage: fleetlens");
});

test("each package in the bundle comes with the terms of its licence", () => {
  const bundle = readFileSync(built("bundle.js"), "utf8");
  const paths = bundle.matchAll(/^\/\/ .*node_modules\/((?:@[^/]+\/)?[^/]+)/gm);
  const names = new Set(Array.from(paths, ([, name]) => name));
  expect(names).toContain("commander");

  const lines = readFileSync(built("third-party-licences.txt"), "utf8").split("\n");
  for (const name of names) {
    expect(lines).toContain(name);
    const rest = lines.slice(lines.indexOf(name) + 1);
    const next = rest.findIndex((line) => names.has(line));
    expect(rest.slice(0, next < 0 ? undefined : next).join(" "), name).toMatch(/permission/i);
  }
});
