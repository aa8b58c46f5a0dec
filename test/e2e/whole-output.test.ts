import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readdirSync, readFileSync, statSync } from "node:fs";
import path from "node:path";
import { text } from "node:stream/consumers";
import { range } from "d3-array";
import { describe, expect, test } from "vitest";
import { createProgram } from "../../kernel-lib/src/cli/program";
import { cliScript, fleetlens } from "../support/cli";
import { writeParquet } from "../support/duckdb";
import { smallListing } from "../support/small-fabric";
import { delimited, folderOf } from "../support/table-files";

/** cn1 halves in the last run. */
const HISTORY = delimited([
  ["node", "time", "speed"],
  ...range(60).flatMap((day) =>
    range(1, 9).map((node) => [
      `cn${node}`,
      new Date(Date.UTC(2025, 0, 1 + day)),
      (node === 1 && day === 59 ? 500 : 1000) + ((day * 7 + node * 3) % 11),
    ]),
  ),
]);
const FILES = {
  "h.csv": HISTORY,
  "fabric.txt": smallListing(),
  "jobs.txt": "JobID|State|NodeList\n7|RUNNING|cn[1-2]\n",
  "stream.log":
    "Function    Best Rate MB/s  Avg time     Min time     Max time\nCopy:  100.0  0.1  0.1  0.1\nScale:  100.0  0.1  0.1  0.1\nAdd:  100.0  0.1  0.1  0.1\nTriad:  100.0  0.1  0.1  0.1\nSolution Validates: avg error less than 1.000000e-13 on all three arrays\n",
  "n.ipynb": JSON.stringify({ cells: [], metadata: {}, nbformat: 4, nbformat_minor: 5 }),
};

/** A command line that prints something, for every command. */
const PRINTING = {
  lab: "lab --no-browser --no-notebooks",
  measure: "measure -- true",
  ingest: "ingest stream.log --node cn1 --time 2025-01-01",
  peers: "peers h.csv",
  compare: "compare h.csv --at 2025-02-01",
  alerts: "alerts h.csv",
  ack: "ack --state state.json",
  check: "check h.csv --metric speed --format csv --fail-on-anomaly",
  incidents: "incidents h.csv",
  report: "report h.csv --out out",
  run: "run n.ipynb --out out.ipynb",
  job: "job 7 --jobs jobs.txt --topology fabric.txt",
  topology: "topology fabric.txt",
  route: "route cn1 cn9 --topology fabric.txt",
  fabric: "fabric fabric.txt",
  traffic: "traffic --torus 2x2x2 --pattern ring",
  tune: "tune --torus 2x2x2 --pattern ring --out out",
  demo: "demo --out out",
  install: "install --prefix out",
  uninstall: "uninstall --prefix out",
  doctor: "doctor --prefix out",
};
const OTHER_WAYS = [
  "--help",
  "--version",
  "help check",
  "check --help",
  `${PRINTING.ingest} --out out`,
  "measure --out out -- true",
];
const WRITING = [
  ...[PRINTING.report, PRINTING.run, PRINTING.tune, PRINTING.demo, PRINTING.install],
  `${PRINTING.ingest} --out out`,
  "measure --out out -- true",
  "incidents h.csv --write-logs out",
  "alerts h.csv --state out.json",
  "alerts h.csv --textfile out.prom",
  "fabric fabric.txt --state out.json",
];

/** Runs the line as `"$@"` of a bash script. */
async function inShell(script: string, line: string, cwd = folderOf(FILES)) {
  if (line.startsWith("ack"))
    await fleetlens(["alerts", "h.csv", "--state", "state.json"], { cwd });
  const args = ["-c", script, "bash", process.execPath, cliScript, ...line.split(" ")];
  const child = spawn("bash", args, { cwd, stdio: ["ignore", "pipe", "pipe"], timeout: 200_000 });
  const [stdout, stderr, [status]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "close"),
  ]);
  return { status, stdout, stderr, cwd };
}

const refusal = (code: string) => ({
  status: 2,
  stderr: expect.stringMatching(`fleetlens: .*Standard output cannot be written \\(${code}`),
});

test("every command is tried", () => {
  const names = createProgram().commands.map((command) => command.name());
  expect(Object.keys(PRINTING).sort()).toEqual(names.sort());
});

describe.skipIf(!existsSync("/dev/full"))("output that cannot be written", () => {
  // The file lacks one byte of the limit, so the first write is cut short and reports no error.
  const NEARLY_FULL = `truncate -s $((2**30 - 1)) printed; ulimit -f $((2**20)); exec "$@" >>printed`;

  test.each([...Object.values(PRINTING), ...OTHER_WAYS])("%s", async (line) => {
    const [cut, full] = await Promise.all([
      inShell(NEARLY_FULL, line),
      inShell('exec "$@" >/dev/full', line),
    ]);
    expect(cut).toMatchObject(refusal("EFBIG"));
    expect(statSync(path.join(cut.cwd, "printed")).size).toBe(2 ** 30);
    expect(full).toMatchObject(refusal("ENOSPC"));
  });

  test("a descriptor that is not open for writing", async () => {
    expect(await inShell('exec "$@" 1<h.csv', PRINTING.check)).toMatchObject(refusal("EBADF"));
  });

  test("with no room for the message either", async () => {
    expect((await inShell('exec "$@" >/dev/full 2>&1', PRINTING.check)).status).toBe(2);
  });

  test.each([
    ["--help", 0],
    [PRINTING.ingest, 0],
    [PRINTING.check, 1],
  ])("a closed pipe is no fault of %s", async (line, status) => {
    const ended = await inShell('exec > >(true); wait $!; exec "$@"', line);
    expect(ended).toMatchObject({ status, stderr: expect.not.stringContaining("fleetlens:") });
  });

  test.each(WRITING)("%s leaves no part of a file", async (line) => {
    const { status, stderr, cwd } = await inShell('exec prlimit --fsize=20 "$@"', line);
    expect([status, stderr]).toEqual([2, expect.stringContaining("EFBIG")]);
    const left = readdirSync(cwd, { recursive: true, withFileTypes: true });
    expect(left.filter((one) => one.isFile() && !(one.name in FILES))).toEqual([]);
  });
});

describe("Parquet, which is read a cluster at a time", () => {
  const CHECK = "check t.parquet --metric speed --format csv";
  async function folderWith(lastValue: string) {
    const cwd = folderOf({});
    await writeParquet(
      `SELECT ['a', 'bé'][i // 2000 + 1] AS cluster, 'n' AS node, make_timestamp(1700000000000000 + i * 60000000) AS time,
        CASE WHEN i = 3999 THEN '${lastValue}'::DOUBLE ELSE i % 7 END AS speed FROM range(4000) t(i)`,
      path.join(cwd, "t.parquet"),
    );
    return cwd;
  }

  test("prints no row if a later cluster has a fault", async () => {
    const ended = await inShell('exec "$@"', CHECK, await folderWith("inf"));
    expect(ended).toMatchObject({
      status: 2,
      stdout: "",
      stderr: expect.stringContaining("row 4000"),
    });
  });

  test("prints every row otherwise, and keeps no copy", async () => {
    const cwd = await folderWith("1");
    const scratch = mkdtempSync(path.join(cwd, "tmp"));
    const ended = await inShell(`TMPDIR=${scratch} exec "$@" >rows`, CHECK, cwd);
    const lines = readFileSync(path.join(cwd, "rows"), "utf8").trimEnd().split("\n");
    expect([ended.status, lines.length, readdirSync(scratch)]).toEqual([0, 4001, []]);
    expect(lines.filter((line) => line.startsWith("bé,"))).toHaveLength(2000);
    expect(await inShell('"$@" | head -1', CHECK, cwd)).toMatchObject({
      stdout: `${lines[0]}\n`,
      stderr: expect.not.stringContaining("fleetlens:"),
    });
  });

  test("says so if the rows have no room to wait in", async () => {
    const ended = await inShell('ulimit -f 8; exec "$@"', CHECK, await folderWith("1"));
    expect(ended).toMatchObject({
      status: 2,
      stdout: "",
      stderr: expect.stringContaining("TMPDIR"),
    });
  });
});
