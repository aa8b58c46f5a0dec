import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { toCsv } from "../../kernel-lib/src/core/table/write-csv";
import { fleetlens } from "../support/cli";
import { nightlyRows, type Nightly } from "../support/fault-kinds";
import { scratchFolder, shiftedRows } from "../support/report";

function fleet() {
  const cwd = scratchFolder();
  const write = (name: string, text: string) => writeFileSync(path.join(cwd, name), text);
  const rows = shiftedRows();
  write("stats.csv", toCsv(Object.keys(rows[0]), rows.map(Object.values)));
  const run = (command: string, ...flags: string[]) =>
    fleetlens([command, "stats.csv", ...flags], { cwd });
  return { cwd, write, run };
}

test("JSON has each incident, ranked and located", async () => {
  const { run, write } = fleet();
  const rows = [1, 2, 3, 4, 5, 6, 7, 8].map((node) => `${node},${Math.ceil(node / 2)}\n`);
  write("places.csv", `node,chassis\n${rows.join("")}`);
  const { stdout } = await run("incidents", "--format", "json", "--locations", "places.csv");
  expect(JSON.parse(stdout).incidents).toMatchObject([
    {
      kind: "shift",
      cluster: "tiny",
      time: "2024-01-31T00:00:00.000Z",
      nodes: ["3", "4"],
      metrics: [{ name: "temperature", change: expect.closeTo(10, 0) }],
      place: expect.stringContaining("chassis 2"),
    },
    { nodes: ["7"], provisional: true },
  ]);
});

test("the summary puts the news first, and says what the logs explain", async () => {
  const { run, write } = fleet();
  expect((await run("incidents")).stdout).toMatch(/2 open.*node 7.*earlier.*nodes 3, 4/s);
  write("log.csv", "date,cluster,node,type,description\n2024-01-31,tiny,3/4,fan,New fans\n");
  expect((await run("incidents", "--changelog", "log.csv")).stdout).toMatch(
    /1 open, 1 explained.*nodes 3, 4.*Logged: New fans/s,
  );
});

test("written logs give the verdicts of --suggested-logs, and replace nothing", async () => {
  const { cwd, run, write } = fleet();
  expect((await run("incidents", "--write-logs", "logs")).status).toBe(0);
  const rows = async (...flags: string[]) =>
    (await run("check", "--metric", "temperature", "--format", "csv", ...flags)).stdout;
  const suggested = await rows("--suggested-logs");
  expect(suggested).not.toBe(await rows());
  expect(suggested).toMatch(/^tiny,7,.*job99,.*high$/m);
  const logs = ["changelog", "outliers"].map((log) => [`--${log}`, `logs/suggested-${log}.csv`]);
  expect(await rows(...logs.flat())).toBe(suggested);

  write("suggested-outliers.csv", "mine");
  const refused = await run("incidents", "--write-logs", ".");
  expect(refused).toMatchObject({ status: 2, stdout: "" });
  expect(refused.stderr).toContain("Give --write-logs a new folder");
  expect(readdirSync(cwd).sort()).toEqual(["logs", "stats.csv", "suggested-outliers.csv"]);
  expect(readFileSync(path.join(cwd, "suggested-outliers.csv"), "utf8")).toBe("mine");
});

async function summaryOf(fleet: Nightly) {
  const cwd = scratchFolder();
  const rows = nightlyRows(fleet).map(({ node, time, perf }) => [node, time.toISOString(), perf]);
  writeFileSync(path.join(cwd, "runs.csv"), toCsv(["node", "time", "perf"], rows));
  return (await fleetlens(["incidents", "runs.csv"], { cwd })).stdout;
}

test("there is an all-clear only when everything was judged", async () => {
  const value: Nightly["value"] = (_node, _run, noise) => 1000 + 5 * noise;
  expect(await summaryOf({ nodes: 6, runs: 20, value })).toBe("No incident.\n");

  const short = await summaryOf({ nodes: 3, runs: 2, value });
  expect(short).toMatch(/Left out:.*fewer than 8 values for all 3 nodes.*too few nodes/s);
  const blank = await summaryOf({
    nodes: 6,
    runs: 20,
    value: (node, run, noise) => (node === 3 && run >= 15 ? null : 1000 + 5 * noise),
  });
  expect(blank).toMatch(/5 runs of node n3 failed or gave no value.*since 2024-01-16/s);
  for (const summary of [short, blank]) expect(summary).not.toContain("No incident.");
});

test("a slow rack is one line", async () => {
  const summary = await summaryOf({
    nodes: 16,
    runs: 1,
    value: (node, _, noise) => (node < 4 ? 700 : 1000) + noise,
  });
  expect(summary).toMatch(/nodes n0–n3: perf \d+, against \d+ \(worse\)/);
  expect(summary).not.toContain("unlike their peers");
});

test("--dismissed sets incidents aside, and empty logs have no entries", async () => {
  const { cwd, run, write } = fleet();
  write("empty.csv", "");
  write("aside.csv", "date,node\n2024-01-31,3-4\n");
  const flags = ["--dismissed", "aside.csv", "--changelog", "empty.csv", "--outliers", "empty.csv"];
  const { stdout } = await run("incidents", ...flags, "--write-logs", "logs");
  expect(stdout).toMatch(/^2 incidents: 1 open, 0 explained by the logs, 1 dismissed./);
  expect(stdout).toMatch(/\nDismissed \(1\).*\n.*nodes 3, 4/);
  expect(readFileSync(path.join(cwd, "logs/suggested-changelog.csv"), "utf8")).not.toContain(
    "2024",
  );
  const json = await run("incidents", ...flags, "--format", "json");
  expect(JSON.parse(json.stdout).incidents.map((one) => one.dismissed)).toEqual([true, undefined]);
  expect((await run("incidents", "--dismissed", "absent.csv")).stderr).toContain("absent.csv");
});
