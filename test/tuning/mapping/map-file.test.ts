import fc from "fast-check";
import { expect, test } from "vitest";
import { topologyFromRows } from "../../../kernel-lib/src/network/topology/from-rows";
import { torus } from "../../../kernel-lib/src/network/topology/generators";
import { exportMapping, MAPPING_FORMATS } from "../../../kernel-lib/src/tuning/mapping/export";
import { parseMapFile } from "../../../kernel-lib/src/tuning/mapping/map-file";
import { mapping } from "../../../kernel-lib/src/tuning/mapping/place";
import { pattern } from "../../../kernel-lib/src/tuning/traffic/patterns";
import { countedReads, mutationsOf } from "../../support/mutations";
import { placing, twoRails } from "../../support/traffic";

const box = torus([3, 4, 5]);
const read = (text: string, topology = box) => [
  ...parseMapFile(topology, { name: "map", text }).nodeOf,
];

test("a map file has coordinates and a slot, with three axes at least", () => {
  expect(exportMapping(box, placing([59, 1, 59]), "bluegene")).toBe("2 3 4 0\n1 0 0 0\n2 3 4 1\n");
  expect(exportMapping(torus([3, 4]), placing([11]), "bluegene")).toBe("2 3 0 0\n");
  expect(exportMapping(torus([2, 2, 2, 2, 2]), placing([17]), "bluegene")).toBe("1 0 0 0 1 0\n");
  expect(() => exportMapping(twoRails, placing([0]), "bluegene")).toThrow("only a torus or mesh");
});

test("launchers get host names, and a host's adapters share its slots", () => {
  const placed = placing([1, 2, 0]);
  expect(exportMapping(twoRails, placed, "hostlist")).toBe("ash\nelm\nash\n");
  expect(exportMapping(twoRails, placed, "rankfile")).toBe(
    "rank 0=ash slot=0\nrank 1=elm slot=0\nrank 2=ash slot=1\n",
  );
});

test.each(["two words", "a\nb", "-v", "a:4", "a,b", "$a"])(
  "%j is not written as a host",
  (from) => {
    const odd = topologyFromRows({ links: [{ from, to: "other" }] });
    expect(() => exportMapping(odd, placing([0, 1]), "hostlist")).toThrow("not a host name");
  },
);

test.each(MAPPING_FORMATS)("a %s export reads back", (format) => {
  for (const machine of [box, torus([4, 3]), torus([2, 3, 2, 1, 2])]) {
    const placed = mapping(machine, pattern("ring", { ranks: 70 }), "random");
    expect(read(exportMapping(machine, placed, format), machine)).toEqual([...placed.nodeOf]);
  }
});

test("files are read as people write them", () => {
  expect(read("# x y z\n1\t0  0 # first\n\n2,3,4")).toEqual([1, 59]);
  expect(read("rank 1 = ash slot=1:0-2\nrank 0=elm slot=0", twoRails)).toEqual([2, 0]);
  expect(read("elm:2\nash slots=1\noak.example.org", twoRails)).toEqual([2, 2, 0, 4]);
});

test.each([
  ["# nothing", "map: The file places no ranks"],
  ["0 0 0 0\n0 4 0 0", "line 2: y is 4, but on this machine it goes from 0 to 3"],
  ["0 0 0 0\n1 0 0", 'line 2: "1 0 0" is not "x y z t"'],
  ["0 -1 0 0", 'line 1: "0 -1 0 0" is not "x y z t"'],
  ["0 0 0 0 0 0", 'is not "x y z t"'],
  ["0 0 0 0\n0 0 0 0", "line 2: Ranks 0 and 1 are both at"],
  ["rank 0=node1 slot=0\nrank 0=node2 slot=0", "line 2: Rank 0 is placed twice"],
  ["rank 0=node1 slot=0\nrank 2=node2 slot=0", "line 2: Rank 2 is past the end"],
  ["node1\nnode60", 'line 2: There is no host "node60"'],
  ["node1:99999999999", "past the limit"],
])("%j is refused", (text, message) => {
  expect(() => read(text)).toThrow(message);
});

test.each([
  ["2 3 4 0\n1 0 0 0\n", box],
  ["rank 0=ash slot=0\nrank 1=elm slot=0\n", twoRails],
  ["ash\nelm\nash\n", twoRails],
])("a damaged %j places every rank on a node, or is refused", (sample, topology) => {
  const pieces = [..."\n =#-.:[]09", "99999999999", "rank", "elm", "slots=2"];
  const reads = countedReads();
  const property = fc.property(mutationsOf([sample], pieces), (text) => {
    const nodes = reads.unlessRefused(() => read(text, topology)) ?? [];
    expect(nodes.filter((node) => !(node in topology.nodes))).toEqual([]);
  });
  fc.assert(property, { seed: 6, numRuns: 500 });
  expect(reads.share()).toBeGreaterThan(0.1);
});
