import { expect, test } from "vitest";
import { racks } from "../../../kernel-lib/src";
import { flatLayout, spatialLayout } from "../../../kernel-lib/src/network/layout/lay-out";
import { searchNodes } from "../../../kernel-lib/src/network/topology/search";
import {
  closeUpOf,
  focusOn,
  neighbourhood,
  nodesIn,
} from "../../../kernel-lib/src/views/network/focus";
import { geometryOf } from "../../../kernel-lib/src/views/network/geometry";
import { NO_FILTERS } from "../../../kernel-lib/src/views/network/shading";
import { slurmShapes } from "../../support/slurm-shapes";

const ROOM = { isFlat: false, width: 800, height: 520 };
const machine = racks({ racks: 4, hostsPerRack: 32 });
const host = machine.nodes.findIndex(({ kind }) => kind === "host");
const leaf = machine.links.to[machine.links.starts[host]];

test.each([spatialLayout, flatLayout])("the halves of a cable in focus meet: %o", (layOut) => {
  const layout = layOut(machine);
  const [link] = focusOn(machine, { element: "nodes", index: host }).links;
  const gap = (whole: number[]) => {
    const { segments } = geometryOf(machine, layout, NO_FILTERS, whole);
    const tip = (half: number, axis: number) => segments[6 * half + 3 + axis];
    return Math.hypot(...[0, 1, 2].map((i) => tip(link, i) - tip(machine.links.reverse[link], i)));
  };
  expect(gap([])).toBeGreaterThan(0.5);
  expect(gap([link])).toBeCloseTo(0, 4);
});

test("a switch with many cables gets a close-up, which places and names just its neighbours", () => {
  const focus = neighbourhood(machine, [leaf]);
  const { positions, labels } = closeUpOf(machine, focus, ROOM)!;
  const placed = [...machine.nodes.keys()].filter((node) => !Number.isNaN(positions[3 * node]));
  expect(new Set(placed)).toEqual(new Set(nodesIn(machine, focus)));
  expect(labels.flatMap(({ nodes }) => nodes).sort((a, b) => a - b)).toEqual(placed);
  expect(new Set(placed.map((node) => positions.slice(3 * node, 3 * node + 2).join())).size).toBe(
    34,
  );
});

test("a host stays where it is, and so do nodes that are cabled to each other", () => {
  const { rings } = slurmShapes;
  expect(closeUpOf(machine, neighbourhood(machine, [host]), ROOM)).toBeUndefined();
  expect(closeUpOf(rings, neighbourhood(rings, [...rings.nodes.keys()]), ROOM)).toBeUndefined();
});

test.each([
  ["dev1", ["dev1"], true, []],
  ["DEV1.example.org", ["dev1"], true, []],
  ["dev[16-18],top", ["dev16", "dev17", "top"], true, ["dev18"]],
  ["v16", ["dev16"], false, []],
  ["dev[1-", [], false, []],
  ["dev[1-999999999]", [], false, []],
])("searching for %s", (text, names, isNamed, unknown) => {
  const { tree } = slurmShapes;
  const found = searchNodes(tree, text);
  const nodes = found.nodes.map((node) => tree.nodes[node].name);
  expect({ ...found, nodes }).toEqual({ nodes: names, isNamed, unknown });
});
