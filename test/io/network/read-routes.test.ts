import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { fatTree, readRoutes, route } from "../../../kernel-lib/src";
import { DumpScanner } from "../../../kernel-lib/src/network/routes/dump-scanner";
import { RoutesFitter } from "../../../kernel-lib/src/network/routes/fit";
import { NO_PORT } from "../../../kernel-lib/src/network/routes/routes";
import { mutationsOf, unlessRefused } from "../../support/mutations";
import { routedFabric } from "../../support/routed-fabric";
import { fileOf, folderOf } from "../../support/table-files";
import { parse } from "../../support/topologies";

const { cabling, topology, routes, dump, tablesOf, rerouted } = routedFabric();
const renumbered = routedFabric({ firstLid: 9 });
const read = (content: string | Uint8Array) => readRoutes(topology, fileOf(content));
const unnamed = (text: string) => text.replace(/: \(.*/g, "");
const byLid = (text: string) => text.replace(/DR path.*? guid/g, "Lid 1 guid");

function scan(bytes: Uint8Array, chunkSize = bytes.length) {
  const fitter = new RoutesFitter(topology);
  const scanner = new DumpScanner(fitter);
  scanner.start("t");
  for (let at = 0; at < bytes.length; at += chunkSize)
    scanner.push(bytes.slice(at, at + chunkSize));
  scanner.end();
  return fitter.finish("t");
}

test.each([
  ["as it is", dump],
  ["gzipped", gzipSync(dump)],
  ["from Windows", `\ufeff${dump.replaceAll("\n", "\r\n")}`],
  ["in UTF-16", Buffer.from(`\ufeff${dump}`, "utf16le")],
  ["without trailing spaces", dump.replace(/ +$/gm, "").trim()],
  ["with other LIDs", renumbered.dump],
  [
    "with LIDs that change halfway",
    [...tablesOf().slice(0, 2), ...renumbered.tablesOf().slice(2)].join(""),
  ],
  ["twice", dump + dump],
])("reads a dump %s", async (_, content) => {
  const { tables, warnings } = await read(content);
  expect([tables, warnings]).toEqual([routes.tables, []]);
});

test.each([
  ["no names", unnamed(dump), /matched by the LIDs/],
  ["a prompt", `$ dump_fts\n${dump}`, /Skipped 1 line outside.*"\$ dump_fts"/],
  [
    "a warning inside a line",
    dump.replace("0x0003 0", "0x0003 0ibwarn: [7] mad_rpc: timeout\n"),
    /1 warning.*mad_rpc/,
  ],
  [
    "a warning from a source file",
    dump.replace("0x0003 0", "0x0003 0./libibnetdisc/query_smp.c:186; umad bad status 110\n"),
    /1 warning.*query_smp/,
  ],
  [
    "multicast tables",
    `${dump}Multicast mlids [0xc000-0xc3ff] of switch Lid 1 guid 0x1 (a):\n MLid\n0xc000  x x\n1 valid mlids dumped\n`,
    /Skipped 1 multicast table/,
  ],
])("reads a dump with %s, and says so", async (_, content, warning) => {
  const { tables, warnings } = await read(content);
  expect([tables, warnings]).toEqual([routes.tables, [expect.stringMatching(warning)]]);
});

test("reads a folder with a file for each switch, and chunks that end anywhere", async () => {
  const folder = folderOf(Object.fromEntries(tablesOf().map((table, at) => [`s${at}`, table])));
  expect(await readRoutes(topology, folder)).toMatchObject({
    name: "s0 and 4 more files",
    tables: routes.tables,
  });
  for (const size of [1, 7, 100])
    expect(scan(Buffer.from(dump), size).tables).toEqual(routes.tables);
});

test("a topology without port GUIDs is matched by description", async () => {
  const plain = parse(cabling);
  const nodes = plain.nodes.map((node) => ({ ...node, ports: undefined }));
  const { tables } = await readRoutes({ ...plain, nodes }, fileOf(renumbered.dump));
  expect(tables).toEqual(routes.tables);
});

test("an absent entry is one in the first table too, whatever the topology's LIDs", async () => {
  const lacking = ["leaf1", "cn9", NO_PORT] as const;
  const { tables } = await read(renumbered.tablesOf(renumbered.rerouted(lacking)).join(""));
  expect(tables).toEqual(rerouted(lacking).tables);
});

describe("says what is unknown", () => {
  const outcome = (some, to) => route(topology, "cn1", to, { routes: some }).finding?.kind;

  test("of the switches that were left out on purpose", async () => {
    const some = await read(byLid(tablesOf().slice(0, 2).join("")));
    expect(some.warnings).toEqual([expect.stringMatching(/no table for 3 of 5 switches.*"leaf3"/)]);
    expect([outcome(some, "cn2"), outcome(some, "cn5")]).toEqual([undefined, "unknown"]);
  });

  test("of a switch that failed to answer", async () => {
    const { id } = topology.nodes.find(({ name }) => name === "leaf2")!;
    const some = await read(
      `SubnGet(LFT) failed on switch 'leaf2' Node GUID ${id} SMA LID 2\n${dump}`,
    );
    expect(some.warnings[0]).toMatch(/failed to answer.*"leaf2"/);
    expect([outcome(some, "cn9"), outcome(some, "cn5")]).toEqual([undefined, "unknown"]);
  });

  test("of an adapter that has been replaced since", async () => {
    const { guid } = topology.nodes.find(({ host }) => host === "cn5")!.ports![0];
    const some = await read(dump.replaceAll(guid!, "0x00000000000000f1"));
    expect(some.warnings).toEqual([expect.stringMatching(/lacks: "cn5 mlx5_0"/)]);
    expect(outcome(some, "cn5")).toBe("unknown");
  });
});

test.each([
  ["nothing", "", /no forwarding table/],
  ["a topology", cabling, /no forwarding table/],
  [
    "a dump that ends in a table",
    dump.slice(0, -200),
    /line \d+: The table of "spine2" is cut short/,
  ],
  ["a dump that ends between tables", tablesOf().slice(0, 4).join(""), /cut short.*"spine2"/],
  ["the same without names", unnamed(tablesOf().slice(0, 4).join("")), /cut short.*"spine2"/],
  ["a dump without its start", dump.slice(200), /lost its heading/],
  ["a dump that lost a line", dump.replace(/^0x0004.*\n/m, ""), /has 16 lines, but says that 17/],
  ["another fabric", dump.replaceAll("guid 0xb8", "guid 0xc8"), /another fabric.*5 of their 5/],
  [
    "other cabling",
    dump.replace(/ 00([1-4]) :/g, (_, port) => ` 00${5 - port} :`),
    /12 of 12 adapters are on other/,
  ],
  ["other LIDs and no names", unnamed(renumbered.dump), /without -n/],
  ["two times", dump + tablesOf(rerouted(["leaf1", "cn5", 1]))[0], /"leaf1" has an earlier table/],
])("refuses %s", async (_, content, message) => {
  await expect(read(content)).rejects.toThrow(message);
});

test("refuses a topology that has no GUIDs", async () => {
  const tree = fatTree({ leaves: 2, spines: 1, hostsPerLeaf: 2 });
  await expect(readRoutes(tree, fileOf(dump))).rejects.toThrow(/Give the output of ibnetdiscover/);
});

test("a dump that is cut anywhere is refused, or warns of the tables that it lacks", () => {
  const bytes = Buffer.from(dump);
  for (let length = 0; length < dump.trimEnd().length; length += 47) {
    const cut = unlessRefused(() => scan(bytes.subarray(0, length)));
    expect(cut?.warnings[0] ?? "no table for").toContain("no table for");
  }
});

test("a damaged dump is refused, or can be followed", () => {
  let accepted = 0;
  const property = fc.property(mutationsOf([dump], [..."0159fx :(\n", "255"]), (text) => {
    const damaged = unlessRefused(() => scan(Buffer.from(text)));
    if (!damaged) return;
    accepted++;
    const { finding, cables } = route(topology, "cn1", "cn12", { routes: damaged });
    expect(finding !== undefined || cables.at(-1)!.ends[1].node === "cn12").toBe(true);
  });
  fc.assert(property, { seed: 3, numRuns: 80 });
  expect(accepted).toBeGreaterThan(5);
});
