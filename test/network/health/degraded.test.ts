import { expect, test } from "vitest";
import { fabricHealth } from "../../../kernel-lib/src/network/health/fabric-health";
import { edited, twoLevels } from "../../support/fabric-text";
import { parse, SAMPLES } from "../../support/topologies";
import { healthOf, verdicts } from "./verdicts";

const tree = twoLevels();
const at = (rate: string) => ({ rate });
const storage = (rate: string, ...leaves: number[]) =>
  leaves.map((leaf, n) => ({
    from: `leaf${leaf}`,
    fromPort: 20 + n,
    to: `oss${n} mlx5_0`,
    toPort: 1,
    rate,
  }));
const aggregation = (leaf: number, rate: string) => ({
  from: `leaf${leaf}`,
  fromPort: 41,
  to: `Aggregation Node ${leaf}`,
  toPort: 1,
  rate,
});
const twoGenerations = edited(tree, [/^leaf[1-3]\[/, at("4xEDR")]);
const split = edited(tree, [/ cn/, at("2xHDR")]);

test.each([
  ["one rate", tree],
  ["split host ports under whole uplinks", split],
  ["split host ports on some leaves", edited(tree, [/^leaf[12]\[.* cn/, at("2xHDR")])],
  ["half the ports of each leaf split", edited(tree, [/^leaf.\[[1357]\]/, at("2xHDR")])],
  ["two generations of leaves", twoGenerations],
  ["two generations of spines", edited(tree, [/spine[12]/, at("4xEDR")])],
  ["storage nodes on one leaf", [...tree, ...storage("4xFDR", 1, 1, 1)]],
  ["a storage node on each of two leaves", [...tree, ...storage("4xEDR", 1, 2)]],
  ["aggregation nodes", [...tree, aggregation(1, "2xHDR"), aggregation(2, "2xHDR")]],
  [
    "a slower second adapter in each host",
    edited(twoLevels({ rails: 2 }), [/mlx5_1/, at("4xEDR")]),
  ],
  ["another way to the same capacity", edited(split, [/ cn5 /, at("4xEDR")])],
])("a fabric with %s has no finding", (_, cables) => {
  const health = healthOf(cables);
  expect(verdicts(health)).toEqual([]);
  expect(health.checked.degraded).toBe(cables.length);
});

test.each([
  ["a narrow host", tree, / cn5 /, "2xHDR", "leaf1[5] to cn5 mlx5_0[1]"],
  ["a slow uplink", tree, /leaf2\[10\]/, "4xEDR", "leaf2[10] to spine2[2]"],
  [
    "one of two hosts",
    twoLevels({ leaves: 1, spines: 0, hosts: 2 }),
    / cn2 /,
    "4xEDR",
    "leaf1[2] to cn2 mlx5_0[1]",
  ],
  [
    "one of two uplinks",
    twoLevels({ leaves: 2, spines: 1 }),
    /leaf2\[9\]/,
    "4xEDR",
    "leaf2[9] to spine1[2]",
  ],
  ["a split port", split, / cn5 /, "2xEDR", "leaf1[5] to cn5 mlx5_0[1]"],
  ["an older leaf's uplink", twoGenerations, /leaf2\[10\]/, "4xFDR", "leaf2[10] to spine2[2]"],
  [
    "a newer leaf's host at the older rate",
    twoGenerations,
    / cn45 /,
    "4xEDR",
    "leaf6[5] to cn45 mlx5_0[1]",
  ],
  [
    "a storage node",
    [...tree, ...storage("4xEDR", 1, 2, 3)],
    /oss1/,
    "4xFDR",
    "leaf2[21] to oss1 mlx5_0[1]",
  ],
  [
    "the only host of its kind, on one lane",
    [...tree, ...storage("4xEDR", 1)],
    /oss0/,
    "1xEDR",
    "leaf1[20] to oss0 mlx5_0[1]",
  ],
])("%s is the one fault", (_, cables, which, rate, cable) => {
  expect(verdicts(healthOf(edited(cables, [which, { rate }])))).toEqual([
    `degraded fault: ${cable}`,
  ]);
});

test("a finding has its hosts, evidence and remedy, and the slowest comes first", () => {
  const { findings } = healthOf(edited(tree, [/leaf1\[9\]/, at("4xEDR")], [/ cn9 /, at("1xHDR")]));
  expect(findings).toMatchObject([
    { hosts: ["cn9"], remedy: expect.stringContaining("lanes") },
    { hosts: ["cn1", "cn2", "cn3", "cn4", "cn5", "cn6", "cn7", "cn8"] },
  ]);
  expect(findings[0].evidence).toBe(
    "It runs at 1xHDR, which carries 25% of 4xHDR. 7 cables to like adapters on this switch run at 4xHDR.",
  );
});

test("a lone slow leaf is one notice, unless it fell, or is slow as none is on purpose", () => {
  const slow = edited(tree, [/^leaf2\[/, at("4xEDR")]);
  const { findings } = healthOf(slow);
  expect(findings).toMatchObject([{ severity: "notice", hosts: { length: 8 } }]);
  expect(findings[0].evidence).toContain("ports 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12 of leaf2");
  const twelveFaults = Array(12).fill({ kind: "degraded", severity: "fault" });
  expect(healthOf(slow, tree).findings).toMatchObject(twelveFaults);
  expect(healthOf(edited(tree, [/^leaf2\[/, at("4xSDR")])).findings).toMatchObject(twelveFaults);
});

test.each([
  [/^leaf2\[.*spine/, 4],
  [/^leaf[25]\[.*spine/, 8],
])("all the uplinks of %s are faults, as its hosts show that it can do better", (which, count) => {
  const { findings } = healthOf(edited(tree, [which, at("4xEDR")]));
  expect(findings).toMatchObject(Array(count).fill({ severity: "fault" }));
});

test("hosts that have no like are not taken to run at SDR on purpose", () => {
  const [login, oss] = storage("4xSDR", 1, 2);
  const { findings } = healthOf([...tree, { ...login, to: "login mlx5_0" }, oss]);
  expect(findings).toMatchObject(Array(2).fill({ severity: "fault" }));
  expect(findings[0].evidence).toContain("It runs at 4xSDR, which carries 4% of 4xHDR.");
});

test("a fabric that has fallen back as a whole is said to have", () => {
  const { findings, notes } = healthOf(edited(tree, [/./, at("4xSDR")]));
  expect([findings, notes[0]]).toEqual([[], expect.stringContaining("is only 4xSDR")]);
});

test.each([
  ["a lone host of another kind", [...tree, ...storage("4xEDR", 1)]],
  ["three hosts in a row", edited(tree, [/ cn[678] /, at("4xEDR")])],
  ["a lone older spine", edited(tree, [/spine4/, at("4xEDR")])],
])("%s is one notice", (_, cables) => {
  expect(healthOf(cables).findings).toMatchObject([{ kind: "degraded", severity: "notice" }]);
});

test("a mix that is taken as planned is noted", () => {
  expect(healthOf(twoGenerations).notes).toContainEqual(
    expect.stringMatching(/^36 cables on "leaf1", "leaf2", "leaf3" run at 4xEDR/),
  );
});

test("a cable with no like is judged only against its past", () => {
  const lone = twoLevels({ leaves: 1, spines: 0, hosts: 1 });
  const slow = edited(lone, [/./, at("4xEDR")]);
  expect(healthOf(slow).checked.degraded).toBeUndefined();
  expect(healthOf(slow).notes[0]).toMatch(/1 cable was not judged, for want of a like/);
  expect(healthOf(slow, lone).findings[0].evidence).toContain("It ran at 4xHDR before.");
  expect(healthOf(lone, slow).findings).toEqual([]);
});

test("what has no rate is not judged, and said so", () => {
  const health = healthOf(edited(tree, [/ cn5 /, at("4x???")]));
  expect([health.findings, health.checked.degraded]).toEqual([[], 95]);
  expect(health.judged.degraded.filter((mark) => mark === 0).length).toBe(2);
  expect(health.notes[0]).toMatch(/1 cable was not judged, for want of a known width/);
  expect(fabricHealth(parse(SAMPLES.conf))).toMatchObject({
    findings: [],
    notes: [
      expect.stringContaining("no widths or speeds"),
      expect.stringContaining("missing cables"),
    ],
  });
  expect(fabricHealth(parse(SAMPLES.conf)).checked).toEqual({});
});
