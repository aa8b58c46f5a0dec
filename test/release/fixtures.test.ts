import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import path from "node:path";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";
import { projectRoot, released } from "./released";

// Users hold files like these. If a test fails on one, mend the code: never the file or its hash.
const hashes = readFileSync(path.join(__dirname, "fixtures/7b41c32.sha256"), "utf8")
  .trim()
  .split("\n")
  .map((line) => line.split("  "));

test("no released fixture has changed", () => {
  // Some lie beside the tests of their own subject, so each is found by its name.
  const files = globSync("test/**/fixtures/**", { cwd: projectRoot, absolute: true });
  for (const [hash, name] of hashes) {
    const found = files.filter((file) => file.endsWith(`/fixtures/${name}`));
    expect(found, name).toHaveLength(1);
    const content = readFileSync(found[0]);
    expect.soft(createHash("sha256").update(content).digest("hex"), name).toBe(hash);
  }
});

test("every file of the release has a hash", () => {
  const files = globSync("**", { cwd: released("") }).map((name) => `7b41c32/${name}`);
  const listed = hashes.map(([, name]) => name).filter((name) => name.startsWith("7b41c32/"));
  expect(listed.sort()).toEqual(files.sort());
});
