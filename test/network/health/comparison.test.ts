import { expect, test } from "vitest";
import { fabricHealth } from "../../../kernel-lib/src/network/health/fabric-health";
import { edited, twoLevels } from "../../support/fabric-text";
import { parse } from "../../support/topologies";
import { healthOf, scanned, verdicts } from "./verdicts";

const tree = twoLevels({ leaves: 4, spines: 2, hosts: 4 });
const before = scanned(tree);

test("two hosts that have traded leaves are two moves, each of which names the other", () => {
  const health = healthOf(
    edited(tree, [/ cn1 /, { to: "cn5 mlx5_0" }], [/ cn5 /, { to: "cn1 mlx5_0" }]),
    tree,
  );
  expect(verdicts(health)).toEqual([
    "moved fault: leaf2[1] to cn1 mlx5_0[1]",
    "moved fault: leaf1[1] to cn5 mlx5_0[1]",
  ]);
  expect(health.findings[0].evidence).toBe(
    "In net it ran from leaf1[1] to cn1 mlx5_0[1]. It has traded places with leaf1[1] to cn5 mlx5_0[1].",
  );
});

test.each([
  [
    "a host on another port",
    edited(tree, [/ cn1 /, { fromPort: 20 }]),
    ["moved notice: leaf1[20] to cn1 mlx5_0[1]"],
  ],
  [
    "an uplink on two other ports",
    edited(tree, [/leaf1\[5\]/, { fromPort: 20, toPort: 20 }]),
    ["moved notice: leaf1[20] to spine1[20]"],
  ],
  [
    "an uplink to another spine",
    edited(tree, [/leaf1\[5\]/, { to: "spine2", toPort: 20 }]),
    ["moved fault: leaf1[5] to spine2[20]"],
  ],
  [
    "a host in the port of one that left",
    edited(tree, [/ cn1 /, null], [/ cn5 /, { from: "leaf1" }]),
    ["missing fault: leaf1[1] to cn1 mlx5_0[1]", "moved fault: leaf1[1] to cn5 mlx5_0[1]"],
  ],
  ["a new host", [...tree, { ...tree[0], fromPort: 20, to: "cn99 mlx5_0" }], []],
])("%s", (_, cables, expected) => {
  expect(verdicts(healthOf(cables, tree))).toEqual(expected);
});

test.each([
  ["new LIDs", scanned(tree, { firstLid: 500 })],
  ["a replaced adapter", scanned(tree, { serials: { "cn1 mlx5_0": "new" } })],
  [
    "a replaced adapter that is not described yet",
    scanned(edited(tree, [/ cn1 /, { to: "MT4123 ConnectX6 Mellanox Technologies" }])),
  ],
  ["a replaced switch", scanned(tree, { serials: { leaf1: "new" } })],
  ["a replaced switch with no name yet", scanned(edited(tree, [/^leaf1/, { from: "Quantum" }]))],
  [
    "traded adapters",
    scanned(tree, { serials: { "cn1 mlx5_0": "cn5 mlx5_0", "cn5 mlx5_0": "cn1 mlx5_0" } }),
  ],
  [
    "a renamed host",
    scanned(edited(tree, [/ cn1 /, { to: "gpu1 mlx5_0" }]), {
      serials: { "gpu1 mlx5_0": "cn1 mlx5_0" },
    }),
  ],
])("%s: nothing moved or went", (_, now) => {
  const { findings, checked } = fabricHealth(now, { before });
  expect([findings, checked.moved]).toEqual([[], tree.length]);
});

test("a plan that knows hosts but no adapters or GUIDs can stand for the earlier file", () => {
  const rows = tree.map((one) => [
    one.from,
    one.fromPort,
    one.to.split(" ")[0],
    one.toPort,
    one.rate,
  ]);
  const plan = parse(["from,from_port,to,to_port,rate", ...rows].join("\n"));
  const now = edited(
    tree,
    [/ cn1 /, { fromPort: 20 }],
    [/ cn2 /, null],
    [/spine/, { rate: "4xEDR" }],
  );
  expect(verdicts(fabricHealth(before, { before: plan }))).toEqual([]);
  expect(
    verdicts(fabricHealth(scanned(now), { before: plan })).filter((one) => !/^degraded/.test(one)),
  ).toEqual(["missing fault: leaf1[2] to cn2[1]", "moved notice: leaf1[20] to cn1 mlx5_0[1]"]);
});

test("Slurm's file is compared by switch, since its ports are not real", () => {
  const lines = [1, 2, 3, 4].map((n) => `SwitchName=leaf${n} Nodes=cn[${4 * n - 3}-${4 * n}]`);
  const conf = parse([...lines, "SwitchName=spine1 Switches=leaf[1-4]"].join("\n"));
  const now = edited(tree, [/ cn1 /, { fromPort: 20 }], [/ cn2 /, { from: "leaf3", fromPort: 20 }]);
  const health = fabricHealth(scanned(now), { before: conf });
  expect(verdicts(health)).toEqual(["moved fault: leaf3[20] to cn2 mlx5_0[1]"]);
  expect(health.notes).toContainEqual(expect.stringContaining("names no ports"));
});

test("an earlier file of another fabric is refused, even if its names are the same", () => {
  const names = tree.flatMap(({ from, to }) => [from, to]);
  const serials = Object.fromEntries(names.map((name) => [name, `other ${name}`]));
  expect(() => fabricHealth(scanned(tree, { serials }), { before })).toThrow(
    /another fabric.*0 of its 22 GUIDs/,
  );
  expect(() => fabricHealth(before, { before: parse("SwitchName=s Nodes=n[1-9]") })).toThrow(
    /another fabric/,
  );
});

test("an earlier file that is newer is refused", () => {
  const [monday, tuesday] = ["Mon Mar  9", "Tue Mar 10"].map((day) =>
    scanned(tree, { time: `${day} 08:00:00 2026` }),
  );
  expect(() => fabricHealth(monday, { before: tuesday })).toThrow(
    /2026-03-10 08:00:00 is newer than "net", of 2026-03-09/,
  );
  expect(fabricHealth(tuesday, { before: monday }).findings).toEqual([]);
});

test("a wrong argument is explained", () => {
  expect(() => fabricHealth(before, { before: "old.txt" })).toThrow(
    /option before takes a topology/,
  );
  expect(() => fabricHealth(before, { befor: before })).toThrow(/no option "befor"/);
});
