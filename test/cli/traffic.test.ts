import { writeFileSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { MODEL_LABEL } from "../../kernel-lib/src/tuning/traffic/traffic";
import { fleetlens } from "../support/cli";

const traffic = (flags: string, cwd?: string) =>
  fleetlens(["traffic", ...flags.split(" ")], { cwd });

test("JSON has the figures and each link's load", async () => {
  const result = JSON.parse((await traffic("--torus 8x8x8 --pattern halo --format json")).stdout);
  expect(result).toMatchObject({ maxLinkLoad: 1, meanHops: 1, note: MODEL_LABEL });
  expect(result.links).toHaveLength(3072);
  expect(result.links[1]).toEqual({ from: "0", to: "7", port: "-x", load: 1 });
});

test("a matrix and a map file give a labelled summary", async () => {
  const folder = await mkdtemp(path.join(tmpdir(), "fleetlens-traffic-"));
  onTestFinished(() => rm(folder, { recursive: true }));
  writeFileSync(path.join(folder, "m.csv"), "source,target,bytes\n0,1,3000\n1,2,1000\n");
  writeFileSync(path.join(folder, "map"), "0 0 0 0\n2 0 0 0\n2 0 0 1\n3 0 0 0\n");
  const { stdout } = await traffic("--torus 4x4x4 --matrix m.csv --mapping map", folder);
  expect(stdout).toContain("3,000 bytes, on 0,0,0 [+x] → 1,0,0");
  expect(stdout).toMatch(/Mean hops +1\.5\n/);
  expect(stdout).toContain(MODEL_LABEL);
});

test("a pattern fills the allocation", async () => {
  const { stdout } = await traffic("--mesh 4x4 --pattern ring --nodes 0-3 --ranks-per-node 2");
  expect(stdout).toContain("8 ranks on 4 nodes");
});

test.each([
  ["--pattern halo", "Give the machine"],
  ["--torus 4x4", "Give the traffic"],
  ["--torus 4by4 --pattern halo", "sizes such as 8x8x8"],
  ["--torus 4x4 --pattern helo", 'no pattern "helo"'],
  ["--torus 4x4 --pattern halo --matrix m.csv", "cannot be used with"],
])("%s is refused", async (flags, message) => {
  expect(await traffic(flags)).toEqual({
    status: 2,
    stdout: "",
    stderr: expect.stringContaining(message),
  });
});
