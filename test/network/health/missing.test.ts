import { describe, expect, test } from "vitest";
import { fabricHealth } from "../../../kernel-lib/src/network/health/fabric-health";
import { edited, twoLevels } from "../../support/fabric-text";
import { generatedFabric } from "../../support/generated-fabric";
import { parse } from "../../support/topologies";
import { healthOf, verdicts } from "./verdicts";

const tree = twoLevels();
const rails = twoLevels({ rails: 4 });
const without = (cables, pattern: RegExp) => edited(cables, [pattern, null]);

test.each([
  ["a tree", tree, /spine/],
  ["parallel uplinks", twoLevels({ leaves: 4, spines: 2, parallel: 2 }), /spine/],
  ["rails", twoLevels({ leaves: 4, spines: 2, hosts: 4, rails: 2 }), / cn/],
])("any cable of %s is named alike with and without an earlier file", (_, cables, pattern) => {
  for (const gone of cables.filter(({ to }) => pattern.test(` ${to}`))) {
    const rest = cables.filter((cable) => cable !== gone);
    const expected = [
      `missing fault: ${gone.from}[${gone.fromPort}] to ${gone.to}[${gone.toPort}]`,
    ];
    expect(verdicts(healthOf(rest))).toEqual(expected);
    expect(verdicts(healthOf(rest, cables))).toEqual(expected);
  }
});

test("a three-level tree with a part-filled pod gives what was planted, and no more", () => {
  const sizes = { hosts: 70, hostsPerLeaf: 4, leavesPerPod: 4, spinesPerPod: 4, coresPerSpine: 2 };
  const { before, today, planted } = generatedFabric(sizes);
  const expected = planted
    .filter((one) => /^(missing|degraded)/.test(one))
    .map((one) => one.replace(":", " fault:"));
  expect(verdicts(fabricHealth(parse(before)))).toEqual([]);
  expect(verdicts(fabricHealth(parse(today)))).toEqual(expected);
  expect(verdicts(fabricHealth(parse(today), { before: parse(before) }))).toEqual(expected);
});

describe("with no earlier file", () => {
  test.each([
    ["a part-filled leaf", without(tree, /^leaf8\[[3-8]\]/)],
    ["a leaf whose hosts are all off", without(tree, /^leaf8\[[1-8]\]/)],
    ["a leaf with a spare uplink", [...tree, { ...tree[8], fromPort: 30, toPort: 30 }]],
    [
      "leaves that take turns among the spines",
      without(tree, /leaf[1357].*spine[12]|leaf[2468].*spine[34]/),
    ],
    [
      "a host on a spine",
      [...tree, { ...tree[0], from: "spine1", fromPort: 30, to: "ufm mlx5_0" }],
    ],
    [
      "a login node with one adapter",
      [...rails, { ...rails[0], fromPort: 30, to: "login1 mlx5_0" }],
    ],
    [
      "an adapter that is not described yet",
      edited(rails, [/cn2 mlx5_1/, { to: "MT4123 ConnectX6 Mellanox Technologies" }]),
    ],
  ])("%s is no finding", (_, cables) => {
    expect(verdicts(healthOf(cables))).toEqual([]);
  });

  test.each([
    ["a part-filled leaf that is tapered", without(tree, /^leaf8\[([678]|11|12)\]/)],
    ["half the leaves tapered", without(tree, /leaf[5-8].*spine4/)],
    ["fewer uplinks for fewer hosts", without(tree, /^leaf8\[([5-8]|12)\]/)],
    [
      "a leaf that uses the port for a host",
      edited(
        tree,
        [/leaf8\[12\]/, { to: "cn99 mlx5_0", toPort: 1 }],
        [/leaf7\[12\]/, { toPort: 8 }],
      ),
    ],
    ["one of only two leaves", without(twoLevels({ leaves: 2 }), /leaf2\[12\]/)],
    [
      "a storage leaf",
      without(tree, /leaf8\[12\]/).map((one) =>
        one.from === "leaf8" ? { ...one, to: one.to.replace("cn", "oss") } : one,
      ),
    ],
  ])("%s is one notice", (_, cables) => {
    expect(healthOf(cables).findings).toMatchObject([{ kind: "missing", severity: "notice" }]);
  });

  test.each([
    ["a full leaf with two", tree, /leaf8.*spine[34]/, 2],
    ["a full leaf with three", tree, /leaf8.*spine[234]/, 3],
    ["a host with two", rails, / cn3 mlx5_[01]/, 2],
  ])("%s of its four cables gone is no less at fault than with one", (_, cables, gone, count) => {
    const found = verdicts(healthOf(without(cables, gone)));
    expect(found).toEqual(verdicts(healthOf(without(cables, gone), cables)));
    expect(found).toEqual(Array(count).fill(expect.stringMatching(/^missing fault/)));
  });

  test("a port that the pattern does not tell is left open", () => {
    const cables = without(twoLevels({ spines: 1, parallel: 4 }), /leaf2\[10\]/);
    expect(verdicts(healthOf(cables))).toEqual(["missing fault: leaf2[10] to spine1"]);
  });

  test("a rail's leaf that is gone is one notice for its hosts", () => {
    const { findings } = healthOf(without(twoLevels({ leaves: 16, rails: 4 }), /^leaf2\[/));
    expect(findings).toMatchObject([{ severity: "notice", hosts: { length: 8 } }]);
    expect(findings[0].evidence).toMatch(/each have 3 cables, where 24 peers have 4/);
  });
});

describe("with an earlier file", () => {
  test.each([
    [
      tree,
      /^leaf2\[/,
      "fault",
      8,
      "The whole switch leaf2 is gone, with its 12 cables. That cuts off 8 hosts.",
    ],
    [rails, /^leaf2\[/, "fault", 8, "The whole switch leaf2 is gone, with its 12 cables."],
    [tree, /spine3/, "fault", 64, "The whole switch spine3 is gone, with its 8 cables."],
    [
      tree,
      /spine3|^leaf2\[/,
      "fault",
      64,
      expect.stringContaining('The switches "leaf2", "spine3" are gone'),
    ],
    [
      tree,
      /^leaf2\[[1-8]\]/,
      "fault",
      8,
      "All 8 hosts of leaf2 are gone, though the switch is up.",
    ],
    [rails, / cn[1-8] /, "fault", 8, "All 8 hosts of leaf1 are gone, though the switch is up."],
    [tree, / cn3 /, "fault", 1, expect.stringContaining("Either the host is off")],
    [
      rails,
      / cn3 /,
      "notice",
      1,
      "All 4 cables of cn3 are gone at once, so the host is probably off.",
    ],
  ])("one cause is one finding: %#", (cables, gone, severity, length, evidence) => {
    expect(healthOf(without(cables, gone), cables).findings).toMatchObject([
      { kind: "missing", link: null, severity, evidence, hosts: { length } },
    ]);
  });

  test("a scan from a leaf that is cut off does not blame the other switches' power", () => {
    const [{ remedy }] = healthOf(without(tree, /spine|^leaf[^2]/), tree).findings;
    expect(remedy).toContain("scan again from another host");
  });

  test("a gap that it had too is still told, beside a new one", () => {
    const before = without(tree, /leaf2\[12\]/);
    const { findings } = healthOf(without(before, / cn1 /), before);
    expect(findings.map(({ evidence }) => evidence)).toEqual([
      expect.stringContaining("cn1 is gone"),
      expect.stringMatching(/leaf2 has 3 uplinks, where 7 peers have 4.*It was so in net too/),
    ]);
  });
});
