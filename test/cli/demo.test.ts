import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { afterEach, beforeEach, describe, expect, it } from "vitest";
import { demoHistory } from "../../kernel-lib/src/fleet/demo/demo-history";
import { detect } from "../../kernel-lib/src/fleet/detect/detect";
import { readHistory } from "../../kernel-lib/src/io/fleet/read-history";
import { fleetlens } from "../support/cli";

let folder: string;
beforeEach(() => {
  folder = mkdtempSync(path.join(tmpdir(), "fleetlens-demo-"));
});
afterEach(() => rmSync(folder, { recursive: true }));

describe("fleetlens demo", () => {
  it("writes files that read back as the demo history, labelled", async () => {
    const { stdout } = await fleetlens(["demo", "--out", path.join(folder, "new"), "--seed", "7"]);
    const [measurements, changelog, outliers] = stdout.trimEnd().split("\n");
    const read = await readHistory(measurements, { changelog, outliers });
    const made = demoHistory({ seed: 7 });

    expect(read.warnings).toEqual([]);
    expect(read.clusters).toEqual(made.clusters.map((name) => `synthetic-${name}`));
    expect(read.metrics.map(({ unit }) => unit)).toEqual(made.metrics.map(({ unit }) => unit));
    const [readAlarms, madeAlarms] = [read, made].map((history) =>
      detect(history, { metric: ["performance", "frequency", "temperature"] })
        .rows({ abnormal: true })
        .map(({ node, time, outlier, score }) => [node, time, outlier, score]),
    );
    expect(readAlarms).toEqual(madeAlarms);
  });

  it("suggests a command that works", async () => {
    const { stderr } = await fleetlens(["demo", "--out", folder]);
    const args = stderr
      .slice(stderr.indexOf("check"))
      .trim()
      .split(/[\s\\]+/);
    expect((await fleetlens(args, { cwd: folder })).stdout).toMatch(
      /^Synthetic data\..*aspen +18 /s,
    );
  });

  it("writes nothing if one of its files is there", async () => {
    const existing = path.join(folder, "synthetic-outliers.csv");
    writeFileSync(existing, "mine");
    const { status, stderr } = await fleetlens(["demo", "--out", folder]);
    expect(status).toBe(2);
    expect(stderr).toContain("already exists");
    expect(readdirSync(folder)).toEqual(["synthetic-outliers.csv"]);
    expect(readFileSync(existing, "utf8")).toBe("mine");
  });
});
