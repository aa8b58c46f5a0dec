import { range, sum } from "d3-array";
import fc from "fast-check";
import { expect, test } from "vitest";
import { fabricHealth, readRoutes, route } from "../../../kernel-lib/src";
import { NO_PORT } from "../../../kernel-lib/src/network/routes/routes";
import { survey } from "../../../kernel-lib/src/network/routes/survey";
import { describeCable } from "../../../kernel-lib/src/network/topology/cable-ends";
import { routedFabric } from "../../support/routed-fabric";
import { fileOf } from "../../support/table-files";

const { topology, routes, rerouted, dump, tablesOf } = routedFabric();
const SWITCHES = ["leaf1", "leaf2", "leaf3", "spine1", "spine2"];
const HOSTS = range(1, 13).map((number) => `cn${number}`);

const listed = ({ findings }) =>
  findings.map(({ kind, ends, hosts }) => `${kind}: ${describeCable(ends)} (${hosts.join(" ")})`);
const found = (...entries) => listed(fabricHealth(topology, { routes: rerouted(...entries) }));

test("sound tables have no finding, even if they lack what no host's path takes", () => {
  const { findings, checked, notes } = fabricHealth(topology, { routes, before: topology });
  expect([findings, checked.loop, checked["no-route"], notes]).toEqual([[], 18, 18, []]);
  expect(found(["spine1", "cn6", NO_PORT])).toEqual([]);
  expect(fabricHealth(topology).checked.loop).toBeUndefined();
});

test("one cause is one finding, however many paths it breaks", () => {
  expect(found(["leaf2", "cn6", 6], ["leaf2", "cn8", 6])).toEqual([
    "loop: leaf2[6] to spine2[2] (cn6 cn8)",
  ]);
  expect(found(...HOSTS.map((host) => ["spine2", host, NO_PORT]))).toEqual([
    "no-route: spine2[2] to leaf2[6] (cn2 cn4 cn6 cn8 cn10 cn12)",
  ]);
  expect(
    found(...SWITCHES.flatMap((at) => ["cn5", "cn6"].map((host) => [at, host, NO_PORT]))),
  ).toEqual(["no-route: leaf2[1] to cn5 mlx5_0[1] (cn5 cn6)"]);
});

test("stale tables name the dead port, and newer ones the cable that they avoid", async () => {
  const broken = routedFabric({ without: "leaf1[5]" });
  const stale = fabricHealth(broken.topology, {
    routes: await readRoutes(broken.topology, fileOf(dump)),
  });
  expect(
    listed(stale)
      .filter((line) => line.startsWith("no-route"))
      .sort(),
  ).toEqual([
    "no-route: leaf1[5] to no cable (cn5 cn7 cn9 cn11)",
    "no-route: spine1[1] to no cable (cn1 cn3)",
  ]);
  const newer = fabricHealth(topology, {
    before: topology,
    routes: await readRoutes(topology, fileOf(broken.dump)),
  });
  expect(newer.findings).toEqual([]);
  expect(newer.notes).toEqual([
    expect.stringContaining('crosses 1 cable between switches: "leaf1[5] to spine1[1]"'),
  ]);
});

test("the table of one switch gives neither a fault nor an all-clear", async () => {
  const health = fabricHealth(topology, {
    routes: await readRoutes(topology, fileOf(tablesOf()[0])),
  });
  expect([health.findings, health.checked.loop]).toEqual([[], undefined]);
  expect(health.notes.join(" ")).toContain(
    "120 of the 132 paths between hosts could not be followed",
  );
});

test("the survey counts the broken paths that following each one finds", () => {
  const entry = fc.tuple(
    fc.constantFrom(...SWITCHES),
    fc.constantFrom(...HOSTS),
    fc.constantFrom(0, 1, 2, 3, 5, 6, 9, NO_PORT),
  );
  const property = fc.property(fc.array(entry, { maxLength: 20 }), (entries) => {
    const damaged = rerouted(...entries);
    const kinds = HOSTS.flatMap((from) =>
      HOSTS.map((to) => route(topology, from, to, { routes: damaged }).finding?.kind),
    );
    const all = [];
    survey(topology, damaged, (_, breakdowns) => all.push(...breakdowns));
    expect(sum(all, ({ paths }) => paths)).toBe(kinds.filter(Boolean).length);
    expect(sum(all, ({ cause, paths }) => (cause === "loop" ? paths : 0))).toBe(
      kinds.filter((kind) => kind === "loop").length,
    );
  });
  fc.assert(property, { seed: 1, numRuns: 20 });
});
