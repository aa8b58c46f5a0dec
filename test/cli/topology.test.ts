import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { afterAll, expect, test } from "vitest";
import { fleetlens } from "../support/cli";
import { SAMPLES } from "../support/topologies";

const cwd = mkdtempSync(path.join(tmpdir(), "fleetlens-topology-"));
afterAll(() => rmSync(cwd, { recursive: true }));

function run(text: string, ...flags: string[]) {
  writeFileSync(path.join(cwd, "net"), text);
  return fleetlens(["topology", "net", ...flags], { cwd });
}

test("the summary has the tiers, and what is cut off", async () => {
  const { status, stdout } = await run(`${SAMPLES.conf}SwitchName=spare Nodes=lost`);
  expect(status).toBe(0);
  expect(stdout).toContain("net: 11 nodes, 10 cables.");
  expect(stdout).toMatch(/hosts +7 +1 to 2 .*\n +level 1 switches +3 .*\n +level 2 switches +1 /);
  expect(stdout).toMatch(/2 parts .* 2 nodes: lost; spare/);
});

test("JSON has a link for each cable, and warnings stay out of it", async () => {
  const { stdout, stderr } = await run(SAMPLES.yaml, "--format", "json");
  const { nodes, links } = JSON.parse(stdout);
  expect([nodes.length, links.length]).toEqual([5, 4]);
  expect(nodes[0]).toMatchObject({ id: "c001", kind: "host" });
  expect(links[0]).toMatchObject({ from: "c001", to: "007" });
  expect(stderr).toMatch(/^warning: .*--name/);
  expect((await run(SAMPLES.yaml, "--name", "cube")).stdout).toContain("3×2×1 torus");
});

test("a malformed file exits with 2 and prints no result", async () => {
  const { status, stdout, stderr } = await run("SwitchName=a Nodes=n\nSwitchName=b");
  expect([status, stdout]).toEqual([2, ""]);
  expect(stderr).toMatch(/net, line 2: .*needs Nodes= or Switches=/);
});
