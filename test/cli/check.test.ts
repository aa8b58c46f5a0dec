import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { afterAll, describe, expect, it } from "vitest";
import { detect, readHistory } from "../../kernel-lib/src";
import { cliScript, fleetlens } from "../support/cli";
import { expectedRows, mismatches, parsePlainCsv } from "../support/expected";
import { dahu, hasShared } from "../support/shared";

const folder = mkdtempSync(path.join(tmpdir(), "fleetlens-check-"));
afterAll(() => rmSync(folder, { recursive: true }));

const steady = [50, 51, 49, 51, 50, 49, 51, 49, 50, 50, 51, 49, 50, 50];
const HEADER = "cluster,node,cpu,jobid,time,outlier,value,n,mean,sd,lower,upper,score,verdict";

function csvOf(byNode: Record<string, number[]>) {
  const lines = Object.entries(byNode).flatMap(([node, values]) =>
    values.map((value, run) => `lab,${node},0,j${run},${1_704_067_200 + run * 86_400},${value}\n`),
  );
  return `cluster,node,cpu,jobid,time,heat (°C)\n${lines.join("")}`;
}

function check(csv: string, ...flags: string[]) {
  writeFileSync(path.join(folder, "heat.csv"), csv);
  return fleetlens(["check", "heat.csv", "--metric", "heat", ...flags], { cwd: folder });
}

const fleet = csvOf({ 1: [...steady, 60], 2: [...steady, 20], 3: [...steady, 50], 4: [50, 51] });

describe("fleetlens check", () => {
  it("prints the CSV that a result gives, for either spelling of its flags", async () => {
    const others = fleet.slice(fleet.indexOf("\n") + 1);
    const three = fleet + others.replaceAll("lab,", "b,") + others.replaceAll("lab,", "c,");
    const { stdout } = await check(three, "--clusters", "lab,c", "--format", "csv");
    const result = detect(await readHistory(path.join(folder, "heat.csv")));
    expect(stdout).toBe(result.toCsv({ clusters: ["lab", "c"] }));
    expect(parsePlainCsv(stdout)).toHaveLength(2 * 47);

    const plural = ["check", "heat.csv", "--metrics", "heat", "--format", "csv"];
    expect((await fleetlens(plural, { cwd: folder })).stdout).toBe(result.toCsv());
  });

  it("tells a person which nodes need a look", async () => {
    expect(await check(fleet)).toEqual({
      status: 0,
      stderr: "",
      stdout: `47 measurements in 4 series of cluster lab, 2024-01-01 to 2024-01-15.
Test: heat, window 1, confidence 99.99%.
Abnormal: 2 of 15 scored (13%; chance alone would give 0.01%).

Abnormal in their latest run, worst first (2 series):
  cluster  node  cpu  time                  value  region        score  verdict
  lab      2     0    2024-01-15 00:00 UTC  20 °C  45.5 to 54.5  −31.8  low
  lab      1     0    2024-01-15 00:00 UTC  60 °C  45.5 to 54.5  18.0   high
No verdict on the latest run of 1 series.
  As for lab node 4: The reference needs 10 measurements and has 1.

Silent while their cluster went on (1 series):
  cluster  node  cpu  last seen
  lab      4     0    2024-01-02 00:00 UTC

No verdict yet for 1 of 4 series: the first one needs 11 measurements, outliers aside, with no change among them.
`,
    });
  });

  it("gives the same rows as CSV and as JSON", async () => {
    const csv = (await check(fleet, "--format", "csv")).stdout;
    const json: object[] = JSON.parse((await check(fleet, "--format", "json")).stdout);
    expect(csv.split("\n", 2)).toEqual([
      HEADER,
      "lab,1,0,j0,2024-01-01T00:00:00.000Z,false,,,,,,,,unscored",
    ]);
    expect(json).toHaveLength(47);
    expect(json[14]).toMatchObject({
      node: "1",
      outlier: false,
      value: 60,
      n: 14,
      verdict: "high",
    });
    const lines = json.map((row) => `${Object.values(row).join(",")}\n`);
    expect(`${Object.keys(json[0]).join(",")}\n${lines.join("")}`).toBe(csv);
  });

  it.each([
    ["an abnormal latest run", 1, [...steady, 60], []],
    ["an anomaly that is over", 0, [...steady, 60, 50], []],
    ["a step under --sd-floor", 0, [...steady, 60], ["--sd-floor", "0.1"]],
    ["a reference under --min-history", 0, [...steady, 60], ["--min-history", "15"]],
    ["a step outside --confidence", 1, [...steady, 53], ["--confidence", "0.9"]],
    ["a step outside the normal region", 1, [...steady, 54], ["--distribution", "normal"]],
  ])("with --fail-on-anomaly and %s, exits with %d", async (_, status, values, flags) => {
    expect((await check(csvOf({ 1: values }), "--fail-on-anomaly", ...flags)).status).toBe(status);
  });

  it("does not fail on a node that was abnormal and has left", async () => {
    const drained = csvOf({ 1: [...steady, 60], 2: [...steady, ...steady] });
    const { status, stdout } = await check(drained, "--fail-on-anomaly");
    expect(status).toBe(0);
    expect(stdout).toMatch(/Silent.*\n.*\n +lab +1 +0 +2024-01-15 00:00 UTC, and abnormal then/);
    expect((await check(drained, "--format", "csv")).stderr).toMatch(/^note: Silent.*node 1 /);
  });

  it("tells a script's user, beside the rows, what the reference has swallowed", async () => {
    const { stderr } = await check(csvOf({ 1: [...steady, 80, 80, 80] }), "--format", "csv");
    expect(stderr).toMatch(/^note: .*swallowed.*node 1 .*\nnote: .*fleetlens alerts/);
  });

  it("applies --keep to a logged change", async () => {
    writeFileSync(path.join(folder, "changes.csv"), "date,cluster,node\n2024-01-15,lab,all\n");
    const flags = ["--fail-on-anomaly", "--changelog", "changes.csv"];
    expect((await check(fleet, ...flags)).status).toBe(1);
    expect((await check(fleet, ...flags, "--keep", "0")).status).toBe(0);
  });

  it("reads a shell's pipe", async () => {
    const args = ["-c", 'cat | "$0" "$1" check - --metric heat', process.execPath, cliScript];
    expect(execFileSync("sh", args, { input: fleet, encoding: "utf8" })).toBe(
      (await check(fleet)).stdout,
    );
  });

  it("keeps warnings out of the results", async () => {
    const repeated = `${fleet}${fleet.split("\n")[1]}\n`;
    const { stdout, stderr } = await check(repeated, "--format", "json");
    expect(JSON.parse(stdout)).toHaveLength(47);
    expect(stderr).toMatch(/^warning: /);
  });

  it("keeps names as text, in a terminal and in a spreadsheet", async () => {
    const csv = csvOf({ "a\u009b2J\u202e": [...steady, 60], "=1+1": steady });
    expect((await check(csv)).stdout).toContain("a\\u009b2J\\u202e");
    expect((await check(csv, "--format", "csv")).stdout).toContain("lab,'=1+1,");
  });

  it.each([
    [["--metric", "haet"], /no metric "haet".*"heat"/],
    [["--cluster", "lba"], /no cluster "lba".*"lab"/],
    [["--window", "five"], /must be a number/],
    [["--keep", ""], /must be a number/],
    [["--confidence", "99"], /give 0.9999/],
    [["--format", "xml"], /csv, json/],
    [["--outliers", "absent.csv"], /absent\.csv/],
  ])("refuses %j with status 2 and no result", async (flags, message) => {
    const { status, stdout, stderr } = await check(fleet, "--fail-on-anomaly", ...flags);
    expect({ status, stdout }).toEqual({ status: 2, stdout: "" });
    expect(stderr).toMatch(message);
    expect(stderr).not.toMatch(/^\s+at /m);
  });

  it("keeps its status, quietly, when the reader leaves early", async () => {
    const long = csvOf({ 1: [...Array<number[]>(1000).fill(steady).flat(), 60] });
    writeFileSync(path.join(folder, "long.csv"), long);
    const args = ["check", "long.csv", "--metric=heat", "--format=json", "--fail-on-anomaly"];
    const child = spawn(process.execPath, [cliScript, ...args], { cwd: folder });
    let stderr = "";
    child.stderr.on("data", (text) => (stderr += text));
    child.stdout.once("data", () => child.stdout.destroy());
    const [status] = await once(child, "close");
    expect({ status, stderr }).toEqual({ status: 1, stderr: "" });
  });

  it.skipIf(!hasShared).each([
    ["temperature-window5", "mean_temperature", "5"],
    ["joint-window1", "mean_frequency,mean_temperature", "1"],
  ])("matches SciPy's %s on the real dahu data", async (name, metric, window) => {
    const logs = ["--changelog", dahu.changelog, "--outliers", dahu.outliers];
    const flags = ["--metric", metric, "--window", window, "--format", "csv", ...logs];
    const rows = parsePlainCsv((await fleetlens(["check", dahu.measurements, ...flags])).stdout);
    expect(rows).toHaveLength(13_540);
    expect(mismatches(rows, expectedRows(name)).slice(0, 10)).toEqual([]);
  });
});
