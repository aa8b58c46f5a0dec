import { range } from "d3-array";
import { describe, expect, test } from "vitest";
import { jobText } from "../../kernel-lib/src/cli/job-output";
import { fleetlens } from "../support/cli";
import { generatedFabric } from "../support/generated-fabric";
import { folderOf } from "../support/table-files";

const { today, earlier, later } = generatedFabric({ hosts: 160, spinesPerPod: 4 });
const jobs = `JobID|JobName|User|State|NodeList
7|train|u1|RUNNING|cn[00001-00004,00141-00144]
8|\u001b[2Jio|u2|RUNNING|cn[00005-00008,00121]
`;
const run = (...args: string[]) =>
  fleetlens(["job", ...args], {
    cwd: folderOf({ today, earlier, later, jobs }),
    env: { PATH: "" },
  });
const SITE = ["--topology", "today", "--jobs", "jobs", "--counters", "earlier", "later"];

describe("fleetlens job", () => {
  test("ranks the suspects for a person, and says what was not checked", async () => {
    const { status, stdout } = await run(...SITE, "7");
    expect(status).toBe(0);
    expect(stdout).toMatch(
      /^Job 7 \(train\) on cn\[00001-00004,00141-00144\]\.\nSuspect the network/,
    );
    expect(stdout.match(/^\d\. .*/gm)).toEqual([
      "1. cable leaf0001[2] to cn00002 mlx5_0[1] (fault, degraded)",
      "2. cable leaf0001[21] to spine0001[1] (notice, congested, on modelled paths)",
      expect.stringMatching(/^3\. job 8 \(.*io, user u2\) \(notice, on modelled paths\)$/),
    ]);
    expect(stdout).toContain("For the next run: sbatch --exclude='cn00002'\n");
    expect(stdout).toContain("Note: The nodes were not checked");
    expect(stdout).not.toContain("\u001b");
  });

  test("lists ten suspects of each kind, so that many nodes hide no cable", () => {
    const suspect = (kind, rank, more) => ({
      ...{ kind, severity: "fault", evidence: [`Evidence ${rank}.`], remedy: "", ...more },
    });
    const ends = ["leaf", "spine"].map((node) => ({ node, port: "1" }));
    const suspects = [
      ...range(12).map((rank) => suspect("node", rank, { node: `cn${rank}` })),
      suspect("link", 12, { ends, findings: [] }),
    ];
    const diagnosis = {
      job: { id: "7", nodes: [] },
      summary: "",
      suspects,
      checked: [],
      notes: [],
    };
    expect(jobText(diagnosis, {})).toMatch(/10\. node cn9 [^]*13\. cable [^]*And 2 more suspects/);
    expect(jobText(diagnosis, { all: true })).toContain("12. node cn11");
  });

  test("writes for a program", async () => {
    const { suspects } = JSON.parse((await run("7", ...SITE, "--format", "json")).stdout);
    expect(suspects).toMatchObject([
      {
        kind: "link",
        ends: [
          { node: "leaf0001", port: "2" },
          { node: "cn00002", port: "1" },
        ],
      },
      { kind: "link" },
      { kind: "neighbour", job: "8" },
    ]);
    const hostlist = await run("7", ...SITE, "--format", "hostlist");
    expect(hostlist).toMatchObject({
      stdout: "cn00002\n",
      stderr: expect.stringMatching(/^note: /),
    });
  });

  test("takes a list of counters after a hostlist", async () => {
    const { stdout } = await run("--nodes", "cn[00001,00141]", ...SITE);
    expect(stdout).toContain("(notice, congested");
  });

  test.each([
    ["cn[00001-00004]", 1],
    ["cn[00101-00104],elsewhere", 0],
    ["elsewhere", 2],
  ])("with --fail-on, %s exits with %i", async (nodes, status) => {
    const args = ["--nodes", nodes, "--topology", "today", "--fail-on", "fault"];
    expect((await run(...args)).status).toBe(status);
  });

  test("with --fail-on, other jobs alone pass no job", async () => {
    expect(await run("7", "--jobs", "jobs", "--fail-on", "fault")).toMatchObject({
      status: 2,
      stdout: expect.stringContaining("No node or cable could be checked, so there is no answer."),
    });
  });

  test.each([
    [[], "Give the job in one way"],
    [["7", "--nodes", "cn1"], "Give the job in one way"],
    [["7;ls"], '"7;ls" is not a job id'],
    [["7"], "There is no scontrol, sacct or squeue on the PATH"],
    [["7", "--start", "2026-01-01"], "--start and --end go with --nodes"],
    [["--nodes", "cn1", "--start", "2026-01-02", "--end", "2026-01-01"], "ends before it starts"],
    [["--nodes", "cn1", "--counters", "later"], "Give the option topology (--topology) with"],
    [["7", "--jobs", "today"], "today, line 6: "],
  ])("refuses %j", async (args, message) => {
    expect(await run(...args)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(message),
    });
  });
});
