import { describe, expect, test } from "vitest";
import { linkLoads, route, torus } from "../../../kernel-lib/src";
import { NO_PORT } from "../../../kernel-lib/src/network/routes/routes";
import { packRoutes, unpackRoutes } from "../../../kernel-lib/src/views/network/routes-codec";
import { fleetlens } from "../../support/cli";
import { routedFabric, spelled } from "../../support/routed-fabric";
import { folderOf } from "../../support/table-files";
import { parse } from "../../support/topologies";
import { matrixOf, placing } from "../../support/traffic";

const { cabling, topology, routes, rerouted, tablesOf } = routedFabric();

test("follows the tables, where the model would take another spine", () => {
  const real = route(topology, "cn1", "cn6", { routes });
  expect([spelled(real), real.modelled, real.notes]).toEqual([
    "leaf1:6 spine2:2 leaf2:2",
    false,
    [],
  ]);
  const modelled = route(topology, "cn1", "cn6");
  expect([spelled(modelled), modelled.modelled]).toEqual(["leaf1:5 spine1:2 leaf2:2", true]);
  expect(modelled.notes[0]).toContain("modelled");
  expect(route(topology, "cn1", "CN1", { routes }).hops).toEqual([]);
});

test.each([
  ["leaf2", 5, "loop", "go round in a loop: leaf2[5] → spine1[2] → leaf2."],
  ["spine2", NO_PORT, "no-route", "spine2 has no entry for cn6 mlx5_0[1]"],
  ["leaf1", 9, "no-route", "to port 9, which has no cable"],
  ["leaf1", 0, "no-route", "leaf1 takes packets for cn6 mlx5_0[1] to be its own"],
  ["leaf2", 3, "no-route", "leaf2[3] sends packets for cn6 mlx5_0[1] to cn7"],
])("%s sending on port %i is a finding", (at, port, kind, evidence) => {
  const { finding } = route(topology, "cn1", "cn6", { routes: rerouted([at, "cn6", port]) });
  expect(finding).toMatchObject({ kind, evidence: expect.stringContaining(evidence) });
});

test("hosts with two adapters send rail to rail, unless both adapters are named", () => {
  const two = routedFabric({ leaves: 2, rails: 2 });
  const leaves = (from, to) =>
    route(two.topology, from, to, { routes: two.routes })
      .hops.flatMap(({ node }) => (node.startsWith("leaf") ? node : []))
      .join(" ");
  expect(leaves("cn1", "cn5")).toBe("leaf1 leaf2");
  expect(leaves("cn1:mlx5_1", "cn5")).toBe("leaf3 leaf4");
  expect(leaves("cn1", "cn5 mlx5_1[1]")).toBe("leaf3 leaf4");
  expect(leaves("cn1 mlx5_0", "cn1 mlx5_1")).toBe("leaf1 leaf3");
  expect(route(two.topology, "cn1", "cn5").notes[1]).toContain('as in "cn1 mlx5_1[1]"');
});

test("on a torus, the modelled path is the one that the loads take", () => {
  const machine = torus([4, 5, 2]);
  for (let to = 0; to < 40; to++) {
    const { links } = linkLoads(machine, matrixOf([0, 1, 1]), { mapping: placing([7, to]) });
    const path = route(machine, "7", String(to)).cables.map(({ link }) => link);
    expect(path.sort((a, b) => a - b)).toEqual([...links.keys()].filter((link) => links[link] > 0));
  }
  expect(spelled(route(machine, "0,0,0", "3,1,0"))).toBe("0,0,0:-x 3,0,0:+y");
});

test("in a Slurm tree, a host under two switches takes the nearer", () => {
  const conf = "SwitchName=a Nodes=n1,both\nSwitchName=b Nodes=n2,both\nSwitchName=c Nodes=far\n";
  const tree = parse(`${conf}SwitchName=top Switches=a,b\n`);
  const switches = (from, to) => route(tree, from, to).hops.map(({ node }) => node);
  expect([switches("n1", "n2"), switches("both", "n2")]).toEqual([["a", "top", "b"], ["b"]]);
  expect(() => route(tree, "n1", "far")).toThrow('No path leads from "n1" to "far"');
});

test("refuses what is not a host, and the routes of another topology", () => {
  expect(() => route(topology, "cn1", "cn77")).toThrow(/no host "cn77".*"cn7/);
  expect(() => route(topology, "cn1", "leaf2")).toThrow("is a switch");
  expect(() => route(topology, "cn1", "cn2[2]")).toThrow(/has no cable.*"cn2 mlx5_0\[1\]"/);
  const other = routedFabric({ without: "leaf1[5]" }).topology;
  expect(() => route(other, "cn1", "cn2", { routes })).toThrow("read for another topology");
});

test("routes are stored whole, and open only beside their topology", () => {
  const packed = packRoutes(routes);
  expect(unpackRoutes(packed, topology)).toEqual(routes);
  expect(() => unpackRoutes(packed, routedFabric({ leaves: 2 }).topology)).toThrow("damaged");
});

describe("the command", () => {
  const run = (tables: string, ...args: string[]) => {
    const net = cabling.replace(
      /("cn1 mlx5_0" lid \d+|lid 2 lmc 0 "leaf1" lid 1) 4xEDR/g,
      "$1 1xEDR",
    );
    const cwd = folderOf({ net, tables });
    return fleetlens(["route", "--topology", "net", "--routes", "tables", ...args], { cwd });
  };

  test("gives each cable's rate, and the slowest", async () => {
    expect((await run(tablesOf().join(""), "cn1", "cn2")).stdout).toBe(
      [
        "cn1 to cn2: 2 cables, by the tables of tables\n",
        "  cn1 mlx5_0[1]  →  leaf1[1]       1xEDR  25 Gb/s",
        "  leaf1[2]       →  cn2 mlx5_0[1]  4xEDR  100 Gb/s\n",
        "The slowest cable, cn1 mlx5_0[1] to leaf1[1], holds it to 25 Gb/s.\n",
      ].join("\n"),
    );
  });

  test("fails on a loop only if asked to, and never passes an unknown path then", async () => {
    const looping = tablesOf(rerouted(["leaf2", "cn6", 5])).join("");
    const { status, stdout, stderr } = await run(looping, "cn1", "cn6", "--format", "json");
    expect([status, JSON.parse(stdout).finding.kind]).toEqual([0, "loop"]);
    expect(stderr).toContain("in a loop");
    expect((await run(looping, "cn1", "cn6", "--fail-on", "fault")).status).toBe(1);
    expect((await run(tablesOf()[0], "cn1", "cn6", "--fail-on", "fault")).status).toBe(2);
  });
});
