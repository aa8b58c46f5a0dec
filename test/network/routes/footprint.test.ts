import { describe, expect, test } from "vitest";
import { footprinter } from "../../../kernel-lib/src/network/routes/footprint";
import { describeLink } from "../../../kernel-lib/src/network/topology/find";
import { topologyFromRows } from "../../../kernel-lib/src/network/topology/from-rows";
import { fatTree, torus } from "../../../kernel-lib/src/network/topology/generators";
import type { Topology } from "../../../kernel-lib/src/network/topology/topology";
import { linkLoads } from "../../../kernel-lib/src/tuning/mapping/place";
import { pattern } from "../../../kernel-lib/src/tuning/traffic/patterns";
import { parse } from "../../support/topologies";

const used = (topology: Topology, shares: Float64Array) =>
  Object.fromEntries(
    [...shares.entries()]
      .filter(([, share]) => share > 0)
      .map(([link, share]) => [describeLink(topology, link), share]),
  );

describe("a modelled footprint", () => {
  test.each([
    ["a fat tree", fatTree({ pods: 3, leaves: 3, spines: 2, hostsPerLeaf: 4 })],
    ["a ring", torus([7, 1])],
  ])("on %s is the load of all-to-all", (_, topology) => {
    const hosts = topology.nodes
      .filter(({ kind }, index) => kind === "host" && index % 3 !== 1)
      .map(({ name }) => name);
    const traffic = pattern("all-to-all", { ranks: hosts.length });
    const { links } = linkLoads(topology, traffic, { nodes: hosts });
    const footprint = footprinter(topology);
    // What an earlier job left behind must not show.
    footprint(hosts.slice(0, 3));
    const { shares, modelled, stranded } = footprint(hosts);
    const pairs = hosts.length * (hosts.length - 1);
    expect([...shares]).toEqual(Array.from(links, (load) => expect.closeTo(load / pairs, 12)));
    expect([modelled, stranded]).toEqual([1, 0]);
  });

  test("goes rail to rail, also from a host that lacks an adapter", () => {
    const adapter = (host: string, device: string) => ({ id: host + device, host, device });
    const topology = topologyFromRows({
      nodes: [
        ...["s0", "s1", "top"].map((id) => ({ id, kind: "switch" })),
        ...[adapter("a", "0"), adapter("a", "1"), adapter("b", "0"), adapter("b", "1")],
        adapter("c", "1"),
      ],
      links: ["a0 s0", "b0 s0", "a1 s1", "b1 s1", "c1 s1", "s0 top", "s1 top"]
        .map((cable) => cable.split(" "))
        .map(([from, to]) => ({ from, to })),
    });
    const crossings = (hosts: string[]) =>
      Object.entries(used(topology, footprinter(topology)(hosts).shares)).filter(([link]) =>
        link.includes("top"),
      );
    expect(crossings(["a", "b"])).toEqual([]);
    expect(crossings(["a", "c"])).toEqual([
      ["s0 [3] → top", 0.25],
      ["top [2] → s1", 0.25],
    ]);
  });

  test("names what it lacks, and counts what no cable joins", () => {
    const topology = parse("SwitchName=s1 Nodes=a,b\nSwitchName=s2 Nodes=c\n");
    const footprint = footprinter(topology)(["a", "A", "b", "c", "s1", "nowhere"]);
    expect(footprint.nodes).toHaveLength(3);
    expect(footprint.lacking).toEqual(["s1", "nowhere"]);
    expect(footprint.stranded).toBeCloseTo(4 / 6);
  });

  test("of one host has no link", () => {
    const topology = parse("SwitchName=s1 Nodes=a,b\n");
    expect(used(topology, footprinter(topology)(["a"]).shares)).toEqual({});
  });
});
