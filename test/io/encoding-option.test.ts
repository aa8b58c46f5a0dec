import * as fs from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { afterAll, expect, test } from "vitest";
import * as lib from "../../kernel-lib/src";
import { openLog } from "../../kernel-lib/src/io/fleet/log-file";
import { withLogs } from "../../kernel-lib/src/io/fleet/with-logs";
import { fleetlens } from "../support/cli";

const folder = fs.mkdtempSync(path.join(tmpdir(), "encoding-"));
afterAll(() => fs.rmSync(folder, { recursive: true }));

// Windows-1252 has "³" where Windows-1250 has "ł", so only the option gives the right names.
const encoding = "windows-1250";
const polish = (text: string) => Buffer.from(text.replaceAll("ł", "\xb3"), "latin1");

function saved(name: string, content: string | Uint8Array): string {
  const file = path.join(folder, name);
  fs.writeFileSync(file, typeof content === "string" ? polish(content) : content);
  return file;
}

const ROWS = "node,time,power\nła,2020-01-01,1\nła,2020-01-02,2\n";
const measurements = saved("m.csv", ROWS);
const LOG = "date,node,description\n2020-01-02,ła,był\n";
const conf = saved("topology.conf", "SwitchName=s Nodes=ła,łb\n");
const mapping = saved("hosts.txt", "łb\nła\n");
const pairs = saved("pairs.csv", "source,target,bytes\n0,1,5\n");
const locations = saved("locations.csv", "node,rack\nła,łr\n");

test.each([
  measurements,
  saved("m.csv.gz", gzipSync(polish(ROWS))),
  saved("m.json", '[{"node":"ła","time":"2020-01-01","power":1}]'),
])("a history and its logs take the option, case %#", async (file) => {
  const history = await lib.readHistory(file, { encoding, changelog: saved("log.csv", LOG) });
  expect(history.series.map(({ node }) => node)).toEqual(["ła"]);
  expect(history.changes).toMatchObject([{ nodes: ["ła"], description: "był" }]);
  expect(history.report?.files.map((one) => one.encoding)).toEqual(Array(2).fill("Windows-1250"));
});

test("so do topologies, mappings, recordings and locations", async () => {
  const links = saved("links.csv", "source,target\nła,łb\n");
  const nodes = saved("nodes.csv", "id\nła\nłb\n");
  const topology = await lib.readTopology(links, { nodes, encoding });
  expect(topology.nodes.map(({ id }) => id)).toEqual(["ła", "łb"]);
  expect([...(await lib.readMapping(topology, mapping, { encoding })).nodeOf]).toEqual([1, 0]);
  const result = [{ metric: { instance: "łb" }, value: [1583020800, "7"] }];
  const answer = JSON.stringify({ status: "success", data: { resultType: "vector", result } });
  for (const text of ["node,time,x\nłb,2020-01-01,7\n", answer]) {
    const [frame] = await lib.readRecording(topology, saved("counters.txt", text), { encoding });
    expect([...frame.counters[0].nodes.values]).toEqual([NaN, 7]);
  }
  expect(await lib.readLocations(locations, { encoding })).toEqual([{ node: "ła", rack: "łr" }]);
});

test("a log is appended in the encoding that was given for the history", async () => {
  const history = await lib.readHistory(measurements, { encoding });
  const change = { time: 0, clusters: "all", nodes: ["ła"], type: "", description: "ł" } as const;
  const changelog = saved("appended.csv", LOG);
  const log = await openLog(changelog, "changelog", { history });
  await log.append([change]);
  await expect(log.append([{ ...change, description: "œ" }])).rejects.toThrow(
    'Windows-1250, which has no "œ"',
  );
  expect(fs.readFileSync(changelog)).toEqual(polish(`${LOG}1970-01-01,ła,ł\n`));

  for (const own of ["utf-16be", "gb18030", encoding]) {
    const logs = { changelog: path.join(folder, `new-${own}.csv`), encoding: own };
    await (await openLog(logs.changelog, "changelog", { history, encoding: own })).append([change]);
    expect((await withLogs(history, logs)).changes).toMatchObject([change]);
  }
});

const machine = lib.torus([2, 2]);
const READERS = {
  readHistory: (options) => lib.readHistory(measurements, options),
  readTopology: (options) => lib.readTopology(conf, options),
  readBoxfish: (options) => lib.readBoxfish(conf, options),
  readMapping: (options) => lib.readMapping(machine, mapping, options),
  readRecording: (options) => lib.readRecording(machine, measurements, options),
  readTraffic: (options) => lib.readTraffic(saved("square.txt", "# ł\n0 1\n1 0\n"), options),
  readLocations: (options) => lib.readLocations(locations, options),
};

test.each(Object.entries(READERS))("%s refuses a wrong or unknown encoding", async (_, read) => {
  await expect(read({ encoding: "utf-8" })).rejects.toThrow(
    /line \d: This line is not valid UTF-8/,
  );
  await expect(read({ encoding: "utf-9" })).rejects.toThrow(/option encoding takes .*not "utf-9"/);
});

test.each([
  ["check", measurements, "--metric", "power", "--format", "csv"],
  ["topology", conf, "--format", "json"],
])("fleetlens %s takes --encoding", async (...args) => {
  const { status, stdout } = await fleetlens([...args, "--encoding", encoding]);
  expect([status, stdout]).toEqual([0, expect.stringContaining("ła")]);
});

test.each([
  ["incidents", pairs, "--locations", locations],
  ["incidents", pairs, "--topology", conf],
  ["report", pairs, "--topology", conf, "--out", path.join(folder, "report")],
  ["traffic", "--topology", conf, "--matrix", pairs],
  ["traffic", "--torus", "2x2", "--mapping", mapping, "--matrix", pairs],
  ["traffic", "--torus", "2x2", "--matrix", measurements],
])("fleetlens %s hands --encoding to each file, case %#", async (...args) => {
  const { status, stderr } = await fleetlens([...args, "--encoding", "utf-8"]);
  expect([status, stderr]).toEqual([2, expect.stringContaining("is not valid UTF-8")]);
});
