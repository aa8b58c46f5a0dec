import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { incidentFrames } from "../../kernel-lib/src/diagnose/incident-frames";
import { locate } from "../../kernel-lib/src/diagnose/locate";
import type { Incident } from "../../kernel-lib/src/fleet/incidents/incident";
import { readLocations } from "../../kernel-lib/src/io/fleet/read-locations";
import { fatTree, racks, torus } from "../../kernel-lib/src/network/topology/generators";
import { network } from "../../kernel-lib/src/views/network/network";

const where = (site, ...nodes) =>
  locate({ cluster: "node", nodes: nodes.map(String) }, site)?.description;
const rows = Array.from({ length: 16 }, (_, index) => ({
  Hostname: `node-${index + 1}`,
  Chassis: Math.floor(index / 4) + 1,
  Rack: index < 8 ? "A" : "B",
}));

it("names the smallest part of a table that holds the nodes", () => {
  expect(where(rows, 13, 14, 15, 16)).toBe("all 4 nodes of chassis 4, and no others");
  expect(where(rows, 13, 14)).toBe("2 of the 4 nodes of chassis 4");
  expect(where(rows, 9, 14)).toBe("2 of the 8 nodes of rack B");
  expect(where(rows, 1, 14)).toBeUndefined();
  expect(where(rows, 99)).toBeUndefined();
  expect(where(rows, 1, 2, 3, 4, 99)).toBe(
    "all 4 nodes of chassis 1, and 1 node whose place is not known",
  );
});

it("takes a chassis's number however it is spelled", () => {
  const site = ["1", "１", "1.0"].map((chassis, node) => ({ node, chassis }));
  expect(where(site, 0, 1, 2)).toBe("all 3 nodes of chassis 1, and no others");
});

it("tells apart chassis whose numbers start again in each rack", () => {
  const repeated = rows.map((row) => ({ ...row, Chassis: row.Chassis % 2 }));
  expect(where(repeated, 9, 10)).toBe("2 of the 4 nodes of chassis 1 in rack B");
  expect(where(repeated, 1, 9)).toBeUndefined();
});

it("reads hostlists, and counts another cluster's nodes without taking them for its own", async () => {
  const folder = mkdtempSync(path.join(tmpdir(), "locations-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const file = path.join(folder, "site.csv");
  writeFileSync(file, "cluster;node;chassis;rack\nother;[1-2];7;A\nnode;[1-2];8;A\nnode;3;;A\n");
  const site = await readLocations(file);
  expect(where(site, 1, 2)).toBe("both nodes of chassis 8, and no others");
  expect(where(site, 1, 3)).toBe("2 of the 5 nodes of rack A");
  writeFileSync(file, "node,colour\n1,red\n");
  await expect(readLocations(file)).rejects.toThrow(/site.csv, line 1: No column says where/);
});

it("names a switch or a group, but not one spine among equals", () => {
  const tree = fatTree({ leaves: 2, spines: 2, hostsPerLeaf: 3, pods: 2 });
  expect(where(tree, 3, 4)).toBe("2 of the 3 nodes under leaf1");
  expect(where(tree, 0, 4)).toBe("2 of the 6 nodes of pod0");
  expect(where(tree, 0, 11)).toBeUndefined();
  expect(where(racks({ racks: 2, hostsPerRack: 3 }), 0, 4)).toBe("2 of the 6 nodes under spine0");
  expect(where(torus([2, 2]), "0,0")).toBeUndefined();
});

it("counts a host's adapters once", () => {
  const tree = fatTree({ leaves: 2, spines: 1, hostsPerLeaf: 4 });
  const nodes = tree.nodes.map((node) =>
    node.kind === "host"
      ? {
          ...node,
          host: `node-${Number(node.id.slice(4)) >> 1}`,
          id: `guid-${node.id}`,
          name: "HCA",
        }
      : node,
  );
  expect(where({ ...tree, nodes }, 2, 3)).toBe("both nodes under leaf1, and no others");
});

it("lights an incident's nodes in the network view", () => {
  const tree = fatTree({ leaves: 2, spines: 1, hostsPerLeaf: 2 });
  const incident = {
    kind: "shift",
    cluster: "node",
    nodes: ["2", "3"],
    time: new Date(0),
    metrics: [{ name: "power", unit: "W", change: -5, percent: -5, sigmas: -4 }],
  } as unknown as Incident;
  const frames = incidentFrames(tree, { incidents: [incident], oddOnes: [], synthetic: true });
  const { values } = frames[0].counters[0].nodes;
  expect(tree.nodes.filter((_, index) => values[index] === -4).map(({ id }) => id)).toEqual([
    "node2",
    "node3",
  ]);
  expect(frames[0]).toMatchObject({
    synthetic: true,
    notes: ["It took in both nodes under leaf1, and no others."],
  });
  expect(() => network(tree, frames)).not.toThrow();
  expect(incidentFrames(tree, [])).toEqual([]);
});
