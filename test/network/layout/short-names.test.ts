import fc from "fast-check";
import { expect, test } from "vitest";
import { shortenApart, shortNames } from "../../../kernel-lib/src/network/layout/short-names";
import { TopologyBuilder } from "../../../kernel-lib/src/network/topology/builder";
import { writeIbnetdiscover } from "../../support/fabric-text";
import { smallCabling } from "../../support/small-fabric";
import { parse } from "../../support/topologies";

test("a long name keeps its start and its end, and a short one is left alone", () => {
  const names = ["b06-p1-dgx-06-c01", "b06-p1-dgx-06-c02", "spine"];
  expect(shortenApart(names, 12)).toEqual(["b06-p1…6-c01", "b06-p1…6-c02", "spine"]);
});

test("names that differ only in the middle keep the middle", () => {
  const names = [7, 8].map((rack) => `building-north-hall-rack${rack}-compute.example.org`);
  expect(shortenApart(names, 20)).toEqual(["build…rack7-co…e.org", "build…rack8-co…e.org"]);
});

test("names that differ never come to read the same", () => {
  const word = fc.constantFrom("rack", "gpu-", "01", "02", "-", ".example.org", "é", "🙂");
  const name = fc.array(word, { maxLength: 14, size: "max" }).map((words) => words.join(""));
  const property = fc.property(fc.uniqueArray(name, { maxLength: 30, size: "max" }), (names) => {
    const short = shortenApart(names, 12);
    expect(new Set(short).size).toBe(names.length);
    expect(short.every((text) => text.isWellFormed())).toBe(true);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("adapters are named only in a fabric where some host has several", () => {
  const namesOf = (changes = {}) => shortNames(parse(writeIbnetdiscover(smallCabling(changes))));
  expect(namesOf()).toContain("cn3");
  expect(namesOf({ "leaf1[2]": { to: "cn1 mlx5_1" } })).toEqual(
    expect.arrayContaining(["cn1 mlx5_0", "cn1 mlx5_1", "cn3 mlx5_0"]),
  );
});

test("nodes with one name are told apart by their ids", () => {
  const builder = new TopologyBuilder();
  for (const [id, name] of [
    ["0x00000000008574c0", "ConnectX7"],
    ["0x00000000008574c8", "ConnectX7"],
    ["0x0000000000000001", "leaf"],
  ])
    builder.addNode({ id, name, kind: "host" });
  expect(shortNames(builder.finish("test", "graph"))).toEqual([
    "ConnectX7 #8574c0",
    "ConnectX7 #8574c8",
    "leaf",
  ]);
});
