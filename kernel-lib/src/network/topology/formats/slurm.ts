import { FleetlensError, quote, type Place } from "../../../core/error";
import { countHostlist, expandHostlist } from "../../../core/hostlist";
import { unknownName } from "../../../core/names";
import { TopologyBuilder } from "../builder";
import { checkSize } from "../limits";
import type { Topology } from "../topology";
import { joinBlocks } from "./slurm-blocks";

/** A switch, block or ring, from either of Slurm's files. Its members are hostlists. */
export interface Unit {
  readonly type: "switch" | "block" | "ring";
  readonly name: string;
  readonly nodes?: string;
  readonly switches?: string;
  readonly place: Place;
}

interface Expanded extends Unit {
  readonly hosts: readonly string[];
  readonly children: readonly string[];
}

/** A block is drawn as one switch over its hosts. A ring joins each host to the next. */
export function slurmTopology(
  name: string,
  units: readonly Unit[],
  blockSizes: readonly number[] = [],
): Topology {
  checkUnits(units);
  const expanded = units.map(expand);
  const builder = new TopologyBuilder();
  for (const { type, name: group, hosts, place } of expanded) {
    for (const id of hosts) {
      if (builder.indexOf(id) !== undefined) continue;
      builder.addNode({ id, kind: "host", ...(type !== "switch" && { group }) }, place);
    }
  }
  const switches = new Map<string, number>();
  for (const unit of expanded) {
    const hosts = unit.hosts.flatMap((id) => builder.indexOf(id) ?? []);
    if (unit.type === "ring") addRing(builder, hosts);
    // An empty block only keeps a place among the others.
    else if (unit.type === "switch" || hosts.length > 0) {
      const index = addSwitch(builder, unit);
      switches.set(keyOf(unit), index);
      for (const host of hosts) builder.addCable(host, index);
    }
  }
  for (const unit of expanded) {
    const parent = switches.get(keyOf(unit));
    if (parent === undefined) continue;
    for (const child of unit.children) {
      const index = switches.get(keyOf({ type: "switch", name: child }));
      const known = (): string[] => units.map(({ name }) => name);
      if (index === undefined) throw unknownName("switch", child, known(), unit.place);
      builder.addCable(index, parent);
    }
  }
  const blocks = expanded.filter(({ type }) => type === "block");
  joinBlocks(
    builder,
    blocks.map((unit) => switches.get(keyOf(unit))),
    blockSizes,
  );
  refuseCycles(expanded.filter(({ type }) => type === "switch"));
  return builder.finish(name, units.every(({ type }) => type === "block") ? "racks" : "graph");
}

function keyOf({ type, name }: Pick<Unit, "type" | "name">): string {
  return `${type}:${name}`;
}

/** Before any hostlist is expanded, since a few short lines can stand for millions of names. */
function checkUnits(units: readonly Unit[]): void {
  const seen = new Set<string>();
  let cables = 0;
  for (const unit of units) {
    const { type, name, nodes = "", switches = "", place } = unit;
    if (seen.has(keyOf(unit))) {
      const cause = `The ${type} ${quote(name)} is defined twice. Rename or remove one.`;
      throw new FleetlensError(cause, place);
    }
    seen.add(keyOf(unit));
    checkSize(0, (cables += countHostlist(nodes, place) + countHostlist(switches, place)), place);
  }
}

function expand(unit: Unit): Expanded {
  const namesIn = (hostlist = ""): string[] => [...new Set(expandHostlist(hostlist, unit.place))];
  return { ...unit, hosts: namesIn(unit.nodes), children: namesIn(unit.switches) };
}

function addSwitch(builder: TopologyBuilder, unit: Unit): number {
  const { type, name, place } = unit;
  // Slurm lets a switch have the name of a host.
  const id = builder.indexOf(name) === undefined ? name : keyOf(unit);
  return builder.addNode(
    { id, kind: "switch", name, ...(type === "block" && { group: name }) },
    place,
  );
}

function addRing(builder: TopologyBuilder, hosts: readonly number[]): void {
  // Two hosts have one cable between them, and one has none.
  const cables = hosts.length > 2 ? hosts.length : hosts.length - 1;
  for (let at = 0; at < cables; at++) builder.addCable(hosts[at], hosts[(at + 1) % hosts.length]);
}

/** Peels off the switches that have no parent left. Any that remain are on or under a cycle. */
function refuseCycles(switches: readonly Expanded[]): void {
  const remaining = new Map(switches.map((unit) => [unit.name, { unit, parents: 0 }]));
  const childrenOf = ({ children }: Expanded): { unit: Expanded; parents: number }[] =>
    children.flatMap((child) => remaining.get(child) ?? []);
  for (const child of switches.flatMap(childrenOf)) child.parents++;
  const roots = [...remaining.values()].filter(({ parents }) => parents === 0);
  for (const { unit } of roots) {
    remaining.delete(unit.name);
    for (const child of childrenOf(unit)) if (--child.parents === 0) roots.push(child);
  }
  const parentOf = new Map<string, Expanded>();
  for (const { unit } of remaining.values()) {
    for (const child of unit.children) parentOf.set(child, unit);
  }
  // Climbing for long enough ends on the cycle itself.
  let culprit = [...parentOf.values()].at(0);
  for (let step = 0; culprit && step < remaining.size; step++) culprit = parentOf.get(culprit.name);
  if (!culprit) return;
  throw new FleetlensError(
    `The switch ${quote(culprit.name)} is under itself. List under each switch only those below it.`,
    culprit.place,
  );
}
