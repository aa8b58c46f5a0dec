import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { jsonLines } from "../../../kernel-lib/src/network/topology/formats/json";
import { fatTree, mesh, torus } from "../../../kernel-lib/src/network/topology/generators";
import { topologyFromBytes } from "../../../kernel-lib/src/network/topology/parse";
import { describeRate } from "../../../kernel-lib/src/network/topology/rate";
import { countedReads, mutationsOf } from "../../support/mutations";
import { census, expectSound, fileOf, linkTexts, parse, SAMPLES } from "../../support/topologies";

describe("Slurm", () => {
  test("a tree keeps its padding, and a host may be under two switches", () => {
    const tree = parse(SAMPLES.conf);
    expect(census(tree)).toEqual([6, 3, 0, 9]);
    expect(linkTexts(tree)).toEqual(
      expect.arrayContaining(["r1n02 [1] → leaf1", "login [2] → leaf2", "top [1] → leaf1"]),
    );
  });

  test("a switch may have the name of a host", () => {
    expect(parse("SwitchName=a Nodes=a").nodes.map(({ id }) => id)).toEqual(["a", "switch:a"]);
  });

  test("scontrol's listing cables hosts to their leaves only", () => {
    const text = "SwitchName=s Level=0 Nodes=n[1-2]\nSwitchName=t Level=1 Nodes=n[1-2] Switches=s";
    expect(census(parse(text))).toEqual([2, 2, 0, 3]);
  });

  test.each([
    "BlockName=a Nodes=n[1-2]\nBlockName=pad\nBlockName=b Nodes=n[3-4]\nBlockName=c Nodes=n[5-6]\nBlockSizes=2,4",
    "- topology: t\n  block:\n    block_sizes: [2, 4]\n    blocks:\n" +
      "      - { block: a, nodes: 'n[1-2]' }\n      - { block: pad }\n" +
      "      - { block: b, nodes: 'n[3-4]' }\n      - { block: c, nodes: 'n[5-6]' }",
  ])("block sizes gather blocks in a row, in which an empty one keeps a place: %#", (text) => {
    const blocks = parse(text);
    expect(census(blocks)).toEqual([6, 5, 0, 10]);
    expect(linkTexts(blocks)).toEqual(
      expect.arrayContaining(["a [3] → a to c", "b [3] → b to c", "c [3] → b to c"]),
    );
  });

  test("a torus's regions may wrap around, but must cover each place once", () => {
    const region = (x, nodes) =>
      `{ anchor: { x: ${x}, y: 0, z: 0 }, dims: { x: 2, y: 1, z: 1 }, nodes: '${nodes}' }`;
    const ring = (...regions) =>
      parse(
        `- topology: t\n  torus3d:\n    toruses:\n      - { name: p, dims: { x: 4, y: 1, z: 1 }, regions: [${regions}] }`,
      );
    const { nodes } = ring(region(1, "a[1-2]"), region(3, "b[1-2]"));
    expect(nodes.map(({ id }) => id)).toEqual(["b2", "a1", "a2", "b1"]);
    expect(() => ring(region(1, "a[1-2]"))).toThrow(/no host at 0,0,0/);
    expect(() => ring(region(0, "a[1-2]"), region(1, "b[1-2]"))).toThrow(/two hosts at 1,0,0/);
  });

  test("YAML gives the default topology and names the others", () => {
    const { name, nodes, warnings } = parse(SAMPLES.yaml);
    expect([name, nodes.at(-1)?.id]).toEqual(["main", "007"]);
    expect(warnings).toEqual([expect.stringContaining('"cube", "loops"')]);
    expect(() => parse(SAMPLES.yaml, { name: "plain" })).toThrow(/line 1: .* is flat/);
    expect(() => parse(SAMPLES.yaml, { name: "cub" })).toThrow(/there are: "cube"/);
  });

  test("a torus3d is a grid of the real hosts", () => {
    const cube = parse(SAMPLES.yaml, { name: "cube" });
    expect(cube.grid).toEqual({ sizes: [3, 2, 1], wraps: true });
    expect(linkTexts(cube).slice(1, 3)).toEqual(["c001 [-x] → c003", "c001 [+y] → c004"]);
  });

  test("several toruses are groups, and each can be chosen", () => {
    const second = "      - { name: two, dims: { x: 2, y: 1, z: 1 }, nodes: 'd[1-2]' }\n";
    const text = SAMPLES.yaml.replace("- topology: main", `${second}$&`);
    expect(census(parse(text, { name: "cube" }))).toEqual([8, 0, 0, 14]);
    expect(parse(text, { name: "cube/two" }).grid?.sizes).toEqual([2, 1, 1]);
  });
});

describe("ibnetdiscover", () => {
  test("parallel cables stay distinct, and adapters know their host", () => {
    const fabric = parse(SAMPLES.fabric);
    expect(linkTexts(fabric).filter((text) => text.startsWith("edge-1"))).toEqual([
      "edge-1 [2] → ash mlx5_1",
      "edge-1 [3] → 0x00000000000000a2",
      "edge-1 [4] → 0x00000000000000a2",
      "edge-1 [10] → ash mlx5_0",
    ]);
    expect(fabric.nodes.at(-1)).toMatchObject({ host: "ash", device: "mlx5_1" });
    expect(fabric.warnings).toEqual([]);
  });

  test.each(["ash.mlx5_1", "ash_mlx5_1", "ash:mlx5_1"])("%s is a host and a device", (joined) => {
    const { nodes } = parse(SAMPLES.fabric.replaceAll("ash mlx5_1", joined));
    expect(nodes).toContainEqual(expect.objectContaining({ host: "ash", device: "mlx5_1" }));
  });

  test("a warning from the scan is passed on", () => {
    const warning = "./libibnetdisc/query_smp.c:186; umad (DR path 0,5) bad status 110\n";
    const fabric = parse(warning + SAMPLES.fabric);
    expect(linkTexts(fabric)).toEqual(linkTexts(parse(SAMPLES.fabric)));
    expect(fabric.warnings).toEqual([expect.stringContaining("gave 1 warning")]);
  });

  test.each([
    ["[root@head ~]# ibnetdiscover", "[root@head ~]#"],
    ["me@head:~$ sudo /usr/sbin/ibnetdiscover -p", "me@head:~$ "],
    ["2026-03-02T08:00:00+01:00", "Mon Mar  2 08:00:01 CET 2026"],
  ])("reads the same between %j and %j", (first, last) => {
    for (const sample of [SAMPLES.fabric, SAMPLES.ports])
      expect(parse(`${first}\n${sample}${last}`)).toEqual(parse(sample));
  });

  test.each([
    ["4xHDR", "4xHDR", "4xHDR", 0],
    ["4xHDR", "1xHDR", "1xHDR", 1],
    ["4xFDR10", "4xQDR", "4xFDR10", 1],
    ["4x???", "4xEDR", "4xEDR", 0],
  ])("a cable whose ends say %s and %s runs at %s", (one, other, rate, warnings) => {
    const fabric = parse(
      SAMPLES.fabric
        .replace('mlx5_1" lid 3 4xHDR', `mlx5_1" lid 3 ${one}`)
        .replace(/4xHDR\n$/, `${other}\n`),
    );
    const link = linkTexts(fabric).indexOf("edge-1 [2] → ash mlx5_1");
    expect([describeRate(fabric.links.rates[link]), fabric.warnings.length]).toEqual([
      rate,
      warnings,
    ]);
  });

  test("adapters with one description stay apart, and localhost is no host", () => {
    expect(parse(SAMPLES.ports).nodes.map(({ name, host }) => [name, host])).toEqual([
      ["edge", undefined],
      ["localhost HCA-1 0000b1", undefined],
      ["localhost HCA-1 0000b2", undefined],
    ]);
  });
});

describe("nodes and links", () => {
  test("a table of links names its nodes, and says which it took for switches", () => {
    const network = parse(SAMPLES.csv);
    expect(linkTexts(network).slice(0, 2)).toEqual(["n1 [eth0] → leaf1", "leaf1 [1] → n1"]);
    expect(network.warnings).toEqual([expect.stringMatching(/switches.*"leaf1"/)]);
  });

  test("a table of nodes gives kinds and groups, and must have every node", () => {
    const nodes = fileOf("id,type,rack\na,compute,r1\nb,Leaf switch,r1\nc,router,");
    expect(census(parse("from,to\na,b", { nodes }))).toEqual([1, 1, 1, 1]);
    expect(() => parse("from,to\na,b\na,d", { nodes })).toThrow(/line 3: There is no node "d"/);
  });

  test("a misspelt kind gets a warning", () => {
    const { warnings } = parse('{"nodes":[{"id":"a","kind":"swich"}],"links":[]}');
    expect(warnings).toEqual([expect.stringContaining('"swich"')]);
  });

  test.each([
    ["from,to\na,b\nb,a\nb,c\nc,b", 2],
    ["from,to\na,b\nb,a\nb,c", 3],
    ["from,from_port,to,to_port\na,1,b,2\nb,2,a,1\nb,3,c,1", 2],
    ["from,to\na,b\na,a", 1],
    ['{"nodes":[{"name":"a"},{"name":"b"}],"links":[{"source":0,"target":1}]}', 1],
    ['{"nodes":[{"id":[0,0]},{"id":[0,1]}],"links":[{"source":[0,0],"target":[0,1]}]}', 1],
    ['[["a","b"],["b","c"]]', 2],
  ])("%j has %i cables", (text, cables) => {
    expect(parse(text).links.length).toBe(2 * cables);
  });

  test.each([
    torus([2, 3, 1, 2]),
    mesh([3, 2]),
    fatTree({ pods: 2, leaves: 2, spines: 2, hostsPerLeaf: 11 }),
    parse(SAMPLES.fabric),
  ])("$name comes back from its JSON", (topology) => {
    expect(parse([...jsonLines(topology)].join(""))).toEqual(topology);
  });

  test("edited links are believed over the stated grid", () => {
    const text = [...jsonLines(mesh([2, 2]))].join("").replace('"to":"1"', '"to":"3"');
    const { grid, warnings } = parse(text.replace('"toPort":"-x"', '"toPort":"new"'));
    expect([grid, warnings]).toEqual([undefined, [expect.stringContaining("plain graph")]]);
  });
});

const { conf, yaml, fabric, ports } = SAMPLES;
const torusOf = (dims: string) =>
  `- topology: t\n  torus3d:\n    toruses:\n      - { name: p, dims: ${dims}, nodes: a }`;

test.each([
  ["# nothing\n", /empty/],
  [conf.replace("leaf[1-2]", "leaf[1-3]"), /line 2: There is no switch "leaf3"/],
  [conf.replace("NODES", "Node"), /line 3: There is no key "Node".*"Nodes"/],
  [conf.replace("[01-02]", "[01-02"), /line 3: The hostlist/],
  [`${conf}SwitchName=top Nodes=x`, /line 6: .*"top" is defined twice/],
  ["SwitchName=a Nodes=n\nSwitchName=b Switches=a,b", /line 2: .*"b" is under itself/],
  ["SwitchName=a Nodes=n[1-99999999999]", /line 1: .*limit of 1,000,000/],
  [[..."abcde"].map((s) => `SwitchName=${s} Nodes=${s}[1-999999]`).join("\n"), /line 5: .*limit/],
  ["SwichName=a Nodes=n1", /line 1: This line needs a SwitchName=/],
  ["SwitchName=a Nodes=n1, n2", /line 1: "n2" is not Key=value/],
  [yaml.replace("children", "childs"), /line 14: "childs" is not a key/],
  [yaml.replace("x: 3", "x: three"), /line 7: "x" takes a whole number/],
  [yaml.replace("z: 1 }", "z: 1"), /line \d+: This is not valid YAML/],
  [torusOf("{ x: 2, y: 2, z: 2 }"), /line 4: .*8 places.*1 name/],
  [torusOf("{ x: 9999, y: 9999, z: 9999 }"), /line 4: .*limit of 1,000,000 nodes/],
  [fabric.slice(0, fabric.lastIndexOf("Ca\t")), /line 4: .*never describes.*cut short/],
  [fabric.replace('a1"[10]', 'a1"[2]'), /line 3: Port 1 .* leads elsewhere on line 13/],
  [fabric.replace("[3]\t", "[x]\t"), /line 5: .* is not a device or a cable/],
  [ports.slice(0, 120), /line 2: .* is not a port/],
  ["from,to\na,b\nc,", /line 3: A link needs a node at each end/],
  ["from,from_port,to\na,1,b\na,1,c", /line 3: Port "1" of "a" has two cables/],
  ["node,time\na,1", /line 1: There is no from column/],
  ['{"links": [\n{"from": "a"},\n]\n}', /line 3: This is not valid JSON/],
  ['{"links": [\n{"from" "a"}\n]}', /line 2: This is not valid JSON/],
  ['{"nodes": ["a"], "links": [["a", "b"]]}', /links, row 1: There is no node "b"/],
])("a malformed file gets its place and cause: %#", (text, message) => {
  expect(() => parse(text)).toThrow(message);
});

describe.each(Object.entries(SAMPLES))("%s", (_, sample) => {
  test("reads the same from Windows, in UTF-16 and gzipped", () => {
    const windows = `\ufeff${sample.replaceAll("\n", "\r\n")}`;
    for (const bytes of [Buffer.from(windows), Buffer.from(windows, "utf16le"), gzipSync(sample)]) {
      expect(topologyFromBytes({ name: "folder/net", bytes })).toEqual(parse(sample));
    }
  });

  test("is sound or refused after any mutation", () => {
    const pieces = [..."\n\t \"'[]{}=,:;-#*&\\09", "__proto__", "null", "1e999", "\n- "];
    const reads = countedReads();
    const property = fc.property(mutationsOf([sample], pieces), (text) => {
      const topology = reads.unlessRefused(() => parse(text));
      if (topology) expectSound(topology);
    });
    fc.assert(property, { seed: 3, numRuns: 400 });
    expect(reads.share()).toBeGreaterThan(0.1);
  });
});
