import { readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { fleetlens } from "../support/cli";
import { released, releasedJson, releasedText, temporaryFolder, withinRounding } from "./released";

const input = (name: string) => released(`inputs/${name}`);
const check = ["check", input("short.csv"), "--outliers", input("outliers.csv"), "--metric"];
const job = ["--torus", "2x2", "--matrix", input("matrix.csv"), "--format", "json"];

async function output(args: string[], status = 0) {
  const run = await fleetlens(args);
  expect(run.status, run.stderr).toBe(status);
  return run.stdout;
}

/** Columns may be added, but only after the released ones. No released cell holds a comma. */
function expectCsv(text: string, name: string) {
  const cellsOf = (csv: string) =>
    csv
      .trimEnd()
      .split("\n")
      .map((line) => line.split(",").map((cell) => (/^-?[\d.]+$/.test(cell) ? +cell : cell)));
  const before = cellsOf(releasedText(name));
  const now = cellsOf(text).map((cells) => cells.slice(0, before[0].length));
  expect(now).toEqual(withinRounding(before));
}

const expectJson = (text: string, name: string, loosened = {}) =>
  expect(JSON.parse(text)).toMatchObject({ ...withinRounding(releasedJson(name)), ...loosened });

test("check gives the same CSV, and exits with 0 although a node is abnormal", async () => {
  expectCsv(await output([...check, "temperature", "--format", "csv"]), "commands/check.csv");
});

test("check gives the same CSV for a joint test", async () => {
  const text = await output([...check, "temperature,power", "--format", "csv"]);
  expectCsv(text, "commands/check-joint.csv");
});

test("check gives the same JSON, and exits with 1 for --fail-on-anomaly", async () => {
  const text = await output([...check, "temperature", "--format", "json", "--fail-on-anomaly"], 1);
  expect(JSON.parse(text)).toMatchObject(withinRounding(releasedJson("commands/check.json")));
});

test("bad usage and bad input exit with 2, and print no result", async () => {
  expect(await output(["check", "--no-such-flag"], 2)).toBe("");
  expect(await output([...check, "no-such-metric"], 2)).toBe("");
});

test("incidents gives the same JSON, and writes the same logs", async () => {
  const folder = temporaryFolder();
  const source = [input("fleet.csv"), "--synthetic", "--topology", input("topology.conf")];
  const text = await output(["incidents", ...source, "--format", "json", "--write-logs", folder]);
  expectJson(text, "commands/incidents.json");
  for (const name of ["synthetic-suggested-changelog.csv", "synthetic-suggested-outliers.csv"]) {
    expectCsv(readFileSync(path.join(folder, name), "utf8"), `logs/${name}`);
  }
});

test("topology gives the same JSON", async () => {
  const files = [input("links.csv"), "--nodes", input("nodes.csv")];
  expectJson(await output(["topology", ...files, "--format", "json"]), "commands/topology.json");
});

test("traffic gives the same JSON", async () => {
  const text = await output(["traffic", ...job]);
  expectJson(text, "commands/traffic.json", { note: expect.any(String) });
});

// The job is so small that any search finds its least cost, though perhaps by another mapping.
test("tune gives the same JSON, and writes a Blue Gene map for a torus", async () => {
  const file = path.join(temporaryFolder(), "job.map");
  const text = await output(["tune", ...job, "--out", file]);
  expectJson(text, "commands/tune.json", { note: expect.any(String) });
  expect(readFileSync(file, "utf8")).toMatch(/^([01] [01] 0 [01]\n){8}$/);
});

test("demo writes the same three files", async () => {
  const folder = temporaryFolder();
  await output(["demo", "--out", folder]);
  const written = (name: string) =>
    readFileSync(path.join(folder, `synthetic-${name}.csv`), "utf8");
  expectCsv(written("measurements").split("\n", 6).join("\n"), "commands/demo-first-rows.csv");
  expectCsv(written("changelog"), "logs/synthetic-changelog.csv");
  expectCsv(written("outliers"), "logs/synthetic-outliers.csv");
});
