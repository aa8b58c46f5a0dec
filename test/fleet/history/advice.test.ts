import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { describeFindings } from "../../../kernel-lib/src/cli/check-summary";
import { refuseUnjudged as refuseUncompared } from "../../../kernel-lib/src/cli/compare-output";
import { peersText, refuseUnjudged } from "../../../kernel-lib/src/cli/peers-output";
import { DelimitedReader } from "../../../kernel-lib/src/core/table/read-delimited";
import { findingsOf } from "../../../kernel-lib/src/fleet/detect/findings";
import { measurementLayout } from "../../../kernel-lib/src/fleet/history/reshape";
import {
  alerts,
  compare,
  detect,
  findIncidents,
  peers,
  readHistory,
} from "../../../kernel-lib/src/index";
import { withLogs } from "../../../kernel-lib/src/io/fleet/with-logs";
import { readText, withValues } from "./read-text";

function messageOf(text: string | Uint8Array): string {
  try {
    readText(text);
  } catch (error) {
    return (error as Error).message;
  }
  throw new Error("It was read.");
}

function saved(files: Record<string, string>): string[] {
  const folder = mkdtempSync(join(tmpdir(), "fleetlens-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return Object.entries(files).map(([name, text]) => {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
    return join(folder, name);
  });
}

test.each([
  [
    "a log of messages",
    "Mar  1 10:00:00 cn01 sshd[1]: session opened, user root\nMar  1 10:00:01 cn01 kernel: link up\n",
  ],
  [
    "a log of messages",
    "2025-03-01 10:00:00,123 INFO run started\n2025-03-01 10:00:01,456 WARN too slow\n",
  ],
  ["a log of messages", "[2025-03-01T10:00:00.123] error: Nodes cn01 not responding\n"],
  ["topology", "SwitchName=s0 Nodes=cn[01-02],cn04\nSwitchName=top Switches=s0\n"],
  ["Prometheus exporter", '# TYPE up gauge\nup{job="a",x="b"} 1\n'],
  ["no header", "cn01,2025-03-01,95\ncn02,2025-03-01,96\n"],
  ["no header", "2025-03-01 10:00:00, cn01, 95\n2025-03-02 10:00:00, cn01, 96\n"],
  ["set apart by spaces", "node  time        power\ncn01  2025-03-01  95\n"],
  ["key=value", "node=a time=1 x=2\nnode=b time=1 x=3\n"],
  ["square matrix", "0,5,5\n5,0,5\n5,5,0\n"],
  ["square matrix", ",a,b\na,0,1\nb,1,0\n"],
  ["square matrix", "0 5 5\n5 0 5\n5 5 0\n"],
  ["a source and a destination", "src,dst,bytes\n0,1,5\n"],
  ["a column for each time", "node,2025-03-01,2025-03-02\na,1,2\n"],
  ["JSON with no rows", '{"name": "x", "options": {"deep": true}}'],
  ["other text before it", 'note: done\n{"jobs": [1, 2]}\n'],
  ["no column names", "[[1, 2], [3, 4]]"],
  ["hyperfine", '{"results": [{"command": "ls", "mean": 1, "stddev": 0}]}'],
  ["The server said", '{"status": "error", "errorType": "bad_data", "error": "parse error"}'],
  ["YAML", "name: x\nsteps:\n  - run: y\n"],
  ["a list of numbers", "1.5\n2.5\n"],
  ["plain text", "Dear all,\nthe cluster is down, sorry.\n"],
  ["tar archive", `a.csv${"\0".repeat(252)}ustar\0${"\0".repeat(300)}`],
  ["SQLite", `SQLite format 3\0${"\0".repeat(99)}`],
  ["No column seems to hold times", "fruit,colour\napple,red\n"],
])("says %s, and names no option", (kind, text) => {
  const message = messageOf(text);
  expect(message).toContain(kind);
  expect(message).not.toContain("the option");
});

test("the columns that are advised make the file read", () => {
  const text = "when,machine,x\n2025-03-01,a,1\n2025-03-01,b,2\n";
  const advised = messageOf(text).matchAll(/--column (\w+)=(\w+)/g);
  const columns = Object.fromEntries(Array.from(advised, ([, role, name]) => [role, name]));
  expect(readText(text, { columns }).series.map(({ node }) => node)).toEqual(["a", "b"]);
});

describe("files with no node column", () => {
  const days = (...numbers: number[]) =>
    `time,x\n${numbers.map((day) => `2025-03-0${day},1\n`).join("")}`;
  const nodesOf = async (files: Record<string, string>) => {
    const { series, warnings } = await readHistory(saved(files));
    expect(warnings).toEqual([expect.stringContaining("--default-node")]);
    return series.map(({ node }) => node);
  };

  test("are a node each if they cover the same time", async () => {
    expect(await nodesOf({ "a/gpu.csv": days(1, 3), "b/gpu.csv": days(2, 4) })).toEqual(["a", "b"]);
  });

  test("are one node if they follow one another", async () => {
    expect(await nodesOf({ "1.csv": days(1, 2), "2.csv": days(3, 4) })).toEqual(["default"]);
  });

  test("are refused if a column differs between them", async () => {
    const files = {
      "1.csv": "time,box,x\n2025-03-01,a,1\n",
      "2.csv": "time,box,x\n2025-03-02,b,1\n",
    };
    await expect(readHistory(saved(files))).rejects.toThrow("--column node=box");
  });
});

describe("skipBadRows", () => {
  const good = Array.from({ length: 40 }, (_, row) => String(100 + (row % 3)));

  test("is advised where most rows stay", () => {
    const text = withValues([...good, "1\t2"]);
    expect(messageOf(text)).toContain("--skip-bad-rows");
    expect(readText(text, { skipBadRows: true }).length).toBe(40);
  });

  test.each([
    withValues(["1", "1\t2", "1\t2"]),
    "node,time,x\na,2025-03-01,1\n,2025-03-02,1\n,2025-03-03,1\n",
    '{"node":"a","time":1,"x":1}\n{"node":\n{"node":\n',
  ])("is not advised where most would go: %j", (text) => {
    expect(messageOf(text)).toMatch(/line [23].*Most rows cannot be read/);
    expect(messageOf(text)).not.toContain("skip");
  });

  test("is not advised for a log that is read again without options", async () => {
    const [changelog] = saved({ "log.csv": "date,node\n2025-03-01,a\nsoon,a\n" });
    const reading = withLogs(readText(withValues(good)), { changelog });
    await expect(reading).rejects.toThrow(/line 3.*Correct it\.$/);
  });

  test("leaves no all-clear once it has dropped most rows", () => {
    const text = withValues([...good, ...Array<string>(41).fill("1\t2")]);
    const history = readText(text, { skipBadRows: true });
    const said = "Most rows could not be read in m.csv (41 of 81)";
    const summary = describeFindings(findingsOf(detect(history, { metric: "x" })));
    expect(summary).toContain(said);
    expect(summary).not.toContain("No series is abnormal");
    expect(findIncidents(history).notes.join()).toContain(said);
    expect(alerts(history).notes.join()).toContain(said);
  });

  test("leaves none for peers and compare either", () => {
    const rows = Array.from(
      { length: 200 },
      (_, row) => `n${row % 10},2025-03-${10 + Math.floor(row / 10)},${100 + (row % 7) / 10}\n`,
    );
    const text = `node,time,x\n${rows.join("")}${"n0,never,1\n".repeat(201)}`;
    const history = readText(text, { skipBadRows: true });
    const ranked = peers(history);
    expect(peersText(ranked, {})).toMatch(
      /^Found no fault in 10 nodes, but not everything was read/,
    );
    expect(() => refuseUnjudged(ranked)).toThrow("Too much was not read, so --fail-on");
    const compared = compare(history, { at: "2025-03-20" });
    expect(compared.notes.join()).toContain("(201 of 401)");
    expect(() => refuseUncompared(compared)).toThrow("Too much was not read, so --fail-on");
  });
});

describe("the first fault is the one told", () => {
  const [good, ragged, noTime] = ["a,2025-03-01,1\n", "a,2025-03-01,1,2\n", "a,never,1\n"];
  const table = (...rows: string[]) => `node,time,x\n${good}${rows.join("")}${good.repeat(5)}`;

  test.each([
    ["a bad cell above a ragged row", table(noTime, ragged), /line 3.*"never"/],
    ["a ragged row above a bad cell", table(ragged, noTime), /line 3.*4 cells/],
    ["a ragged row above an open quote", table(ragged, 'a,"2025,1\n'), /line 3.*4 cells/],
  ])("%s", (_, text, told) => expect(messageOf(text)).toMatch(told));

  test("and a long file is not read to its end for it", () => {
    const reader = new DelimitedReader("m.csv", measurementLayout({}), {});
    const start = Buffer.from(table(ragged, good.repeat(60_000)));
    expect(() => reader.push(start)).toThrow(/line 3.*4 cells.*--skip-bad-rows/);
  });
});

test("asking for a metric that no column has tells of a column per node", async () => {
  const folder = mkdtempSync(join(tmpdir(), "fleetlens-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "m.csv"), "time,thor,odin\n2025-03-01,1,2\n");
  const advice = /no metric "power".*"odin".*--column-per-node/;
  await expect(readHistory(folder, { metric: "power" })).rejects.toThrow(advice);
  const history = await readHistory(folder, { metric: "power", columnPerNode: "power" });
  expect(history.series.map(({ node }) => node)).toEqual(["odin", "thor"]);
});
