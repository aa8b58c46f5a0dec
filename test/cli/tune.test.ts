import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, expect, onTestFinished, test } from "vitest";
import { cliScript, fleetlens } from "../support/cli";

const JOB = ["--torus", "4x4x4", "--pattern", "halo"];
const TUNE = ["tune", ...JOB, "--mapping", "random", "--out", "job.map"];
let cwd: string;
const written = () => readFileSync(join(cwd, "job.map"), "utf8");

beforeEach(() => void (cwd = mkdtempSync(join(tmpdir(), "fleetlens-tune-"))));
afterEach(() => rmSync(cwd, { recursive: true }));

test("writes a map file whose figures `traffic` confirms", async () => {
  const { status, stdout, stderr } = await fleetlens([...TUNE, "--format", "json"], { cwd });
  expect(status).toBe(0);
  expect(stderr).toContain("Searched 100%");
  expect(JSON.parse(stdout)).toMatchObject({ meanHops: 1, finished: true });
  expect(JSON.parse(stdout).before.meanHops).toBeGreaterThan(2);
  expect(written()).toMatch(/^(\d \d \d 0\n){64}$/);
  expect(readdirSync(cwd)).toEqual(["job.map"]);
  const check = await fleetlens(["traffic", ...JOB, "--mapping", "job.map", "--format", "json"], {
    cwd,
  });
  expect(JSON.parse(check.stdout).meanHops).toBe(1);
});

test("writes a rankfile, and labels its summary", async () => {
  const { stdout } = await fleetlens([...TUNE, "--out-format", "rankfile"], { cwd });
  expect(stdout).toMatch(/Mean hops +[\d.]+ +1 +−\d/);
  expect(stdout).toContain("not a prediction of run time");
  expect(written()).toMatch(/^rank 0=node\d+ slot=0\n/);
});

test.each([
  [["--effort", "-1"], "effort"],
  [["--out", "missing/job.map"], "Cannot write"],
  [["--out", "."], "not a file"],
])("refuses %j before searching, and keeps the old file", async (flags, message) => {
  writeFileSync(join(cwd, "job.map"), "old");
  const { status, stderr } = await fleetlens([...TUNE, ...flags], { cwd });
  expect([status, written()]).toEqual([2, "old"]);
  expect(stderr).toContain(message);
  expect(stderr).not.toContain("Searched");
});

test.skipIf(process.platform === "win32")("Ctrl+C writes the best mapping so far", async () => {
  const args = [cliScript, ...TUNE, "--pattern", "random", "--effort", "100000"];
  const child = spawn(process.execPath, args, { cwd });
  onTestFinished(() => void child.kill("SIGKILL"));
  await once(child.stderr, "data");
  child.kill("SIGINT");
  expect((await child.stdout.toArray()).join("")).toContain("cut short");
  expect(written()).toMatch(/^(\d \d \d 0\n){64}$/);
});
