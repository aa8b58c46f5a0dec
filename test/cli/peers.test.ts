import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { afterAll, describe, expect, it } from "vitest";
import { fleetlens } from "../support/cli";

const cwd = mkdtempSync(path.join(tmpdir(), "fleetlens-peers-"));
afterAll(() => rmSync(cwd, { recursive: true }));

const run = (command: string, lines: string[], ...flags: string[]) => {
  writeFileSync(path.join(cwd, "run.csv"), `${lines.join("\n")}\n`);
  return fleetlens([command, "run.csv", ...flags], { cwd });
};
const LEVELS = [3001, 2996, 2100, 3010, 2990, 3004];
const untimed = ["node,gflops", ...LEVELS.map((level, node) => `cn${node},${level}`)];

describe("fleetlens peers", () => {
  it("ranks a table with no time, and names what to send back", async () => {
    const { status, stdout, stderr } = await run("peers", untimed);
    expect([status, stderr]).toEqual([0, ""]);
    expect(stdout).toContain("1 of 6 nodes has a fault.");
    expect(stdout).toContain(
      "Fault on node cn2: gflops is 2100 Gflop/s, 30% under the median of 3000 Gflop/s.",
    );
    expect((await run("peers", untimed, "--all")).stdout).toMatch(
      /6 +cn3 +3010 Gflop\/s +100\.3% +ok/,
    );
  });

  it("gives programs JSON, CSV, a hostlist and a status", async () => {
    const json = await run("peers", untimed, "--format", "json", "--fail-on", "fault");
    expect(json.status).toBe(1);
    expect(JSON.parse(json.stdout).findings).toMatchObject([
      { nodes: ["cn2"], metric: "gflops", percent: expect.closeTo(-30, 0), severity: "fault" },
    ]);
    expect((await run("peers", untimed, "--format", "csv")).stdout.split("\n")).toHaveLength(8);
    expect(
      (await run("peers", untimed, "--format", "hostlist", "--floor", "gflops=3000")).stdout,
    ).toBe("cn[1-2,4]\n");
    expect((await run("peers", untimed, "--tolerance", "40%", "--fail-on", "fault")).status).toBe(
      0,
    );
  });

  it("does not exit with 0 for --fail-on if it could judge nothing", async () => {
    const { status, stdout } = await run("peers", untimed.slice(0, 3), "--fail-on", "fault");
    expect(status).toBe(2);
    expect(stdout).toContain("No node could be judged.");
  });

  it.each(["rack", "model", "cluster", "socket"])("groups by the column %s", async (column) => {
    const lines = [
      `node,${column},gflops`,
      ...[1, 1, 1, 2, 2, 2, 2, 2, 2, 2].map(
        (kind, node) => `cn${node},${kind},${1000 * kind + node}`,
      ),
    ];
    const { stdout } = await run("peers", lines, "--group", column);
    expect(stdout).toContain("No fault in the 10 nodes");
  });

  it("takes repeated rows with no time for reruns, and says so", async () => {
    const { stdout, stderr } = await run("peers", [...untimed, "cn2,2999"]);
    expect(stdout).toContain("No fault in the 6 nodes");
    expect(stderr).toContain("taken for reruns");
  });

  it("tells a failed run once, with its reason", async () => {
    const lines = ["node,series:gpu,metric,value,run:failure"];
    for (const node of ["a", "b", "c", "d"])
      for (const rest of ["0,gflops", "1,gflops", "0,bandwidth"])
        lines.push(`${node},${rest},${node === "b" ? ",The log is cut." : "900,"}`);
    const { stdout } = await run("peers", lines);
    expect(stdout.match(/^Fault.*/gm)).toEqual([
      "Fault on node b: the latest run of gflops (GPU 0) failed. The log is cut. The same goes for 2 more results.",
    ]);
  });

  it("keeps a name that is no host out of the hostlist", async () => {
    const lines = untimed.map((line) => line.replace("cn2", "$(reboot)"));
    const { stdout, stderr } = await run("peers", lines, "--format", "hostlist");
    expect(stdout).toBe("");
    expect(stderr).toContain('leaves out "$(reboot)"');
  });

  it("is what other commands point to for such a table", async () => {
    expect((await run("alerts", untimed)).stderr).toContain("ranked by `fleetlens peers`");
  });
});

describe("fleetlens compare", () => {
  const lines = [
    "node,time,bios,gflops",
    ...["a", "b"].flatMap((node) =>
      [1001, 998, 1003, 997, 1000, 901, 899, 903, 897, 900].map(
        (value, day) => `${node},2026-03-1${day},${day < 5 ? "1.9" : "1.10"},${value}`,
      ),
    ),
  ];

  it.each([
    ["--at", "2026-03-15"],
    ["--by", "bios"],
  ])("gives each series' change with %s %s", async (...flags) => {
    const { stdout, status } = await run(
      "compare",
      lines,
      ...flags,
      "--format",
      "json",
      "--fail-on",
      "fault",
    );
    const row = {
      cpu: "0",
      metric: "gflops",
      percent: expect.closeTo(-10, 0),
      lower: expect.closeTo(-10.4, 0),
      upper: expect.closeTo(-9.6, 0),
    };
    expect(JSON.parse(stdout).rows).toMatchObject([
      { node: "a", ...row },
      { node: "b", ...row },
    ]);
    expect(status).toBe(1);
  });

  it("says it in words", async () => {
    const { stdout } = await run("compare", lines, "--by", "bios");
    expect(stdout).toContain("The change from bios 1.9 to bios 1.10");
    expect(stdout).toMatch(/gflops: down 10% \(−10\.\d+% to −9\.\d+%\)/);
    const early = await run("compare", lines, "--at", "2026-03-13", "--until", "2026-03-15");
    expect(early.stdout).toMatch(/gflops: no change larger than [\d.]+%/);
  });

  it("asks what to compare", async () => {
    expect(await run("compare", lines)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("--at"),
    });
  });
});
