import { FleetlensError, quote, type Place } from "../../core/error";
import { formatCount } from "../../core/format";
import {
  linesOf,
  titleOf,
  type Line,
  type TextFile,
} from "../../network/topology/formats/text-file";
import { axisNames, nodeAt } from "../../network/topology/grid";
import type { Topology } from "../../network/topology/topology";
import { MOST_RANKS } from "../traffic/limits";
import { hostFinder, hostName, hostsOf } from "../traffic/machines";
import type { Mapping } from "../traffic/traffic";
import { launcherName, mapFileSizes } from "./export";

type FindHost = (name: string, place: Place) => number;

/** Reads a Blue Gene map file, an Open MPI rankfile or a host list. Its first line tells which. */
export function parseMapFile(topology: Topology, file: TextFile): Mapping {
  const lines: Line[] = [];
  for (const { text, place } of linesOf(file)) {
    if (lines.length === MOST_RANKS) throw tooManyRanks(place);
    lines.push({ text: text.split("#")[0].trim(), place });
  }
  if (lines.length === 0) {
    throw new FleetlensError("The file places no ranks. It needs a line for each.", {
      file: file.name,
    });
  }
  const find = exportedHostFinder(topology);
  let nodes: number[];
  if (/^rank\s/i.test(lines[0].text)) nodes = readRankfile(lines, find);
  else if (/^-?\d+[\s,]+-?\d/.test(lines[0].text)) nodes = readCoordinates(lines, topology);
  else nodes = readHostList(lines, find);
  return { name: titleOf(file), nodeOf: Uint32Array.from(nodes) };
}

function readCoordinates(lines: readonly Line[], { grid }: Topology): number[] {
  if (!grid) {
    const cause =
      "These are coordinates, which only a torus or mesh has. Give a rankfile or a host list.";
    throw new FleetlensError(cause, lines[0].place);
  }
  const widthOf = (text: string): number => text.split(/[\s,]+/).length;
  const width = widthOf(lines[0].text);
  // The slot may be left out, and so may the z of a plane.
  const sizes = width > grid.sizes.length + 1 ? mapFileSizes(grid.sizes) : grid.sizes;
  const axes = axisNames(sizes);
  const hasSlots = width !== sizes.length;
  const form = hasSlots ? [...axes, "t"] : axes;
  const ranksAt = new Map<string, number>();
  return lines.map(({ text, place }, rank) => {
    const numbers = text.split(/[\s,]+/).map(Number);
    if (numbers.length !== form.length || !/^[\d\s,]*\d$/.test(text)) {
      throw new FleetlensError(
        `${quote(text)} is not "${form.join(" ")}", in whole numbers from 0.`,
        place,
      );
    }
    const axis = sizes.findIndex((size, index) => numbers[index] >= size);
    if (axis >= 0) {
      const cause = `${axes[axis]} is ${numbers[axis]}, but on this machine it goes from 0 to ${sizes[axis] - 1}.`;
      throw new FleetlensError(cause, place);
    }
    const earlier = ranksAt.get(numbers.join());
    if (hasSlots && earlier !== undefined) {
      const cause = `Ranks ${earlier} and ${rank} are both at ${quote(text)}. Give ranks that share a node different values of t.`;
      throw new FleetlensError(cause, place);
    }
    ranksAt.set(numbers.join(), rank);
    return nodeAt(sizes, numbers.slice(0, sizes.length));
  });
}

function readRankfile(lines: readonly Line[], find: FindHost): number[] {
  const nodes = new Array<number>(lines.length).fill(-1);
  for (const { text, place } of lines) {
    const match = /^rank\s+(\d+)\s*=\s*(\S+)(?:\s+slots?\s*=\s*\S+)?$/i.exec(text);
    if (!match) throw new FleetlensError(`${quote(text)} is not "rank N=HOST slot=S".`, place);
    const rank = Number(match[1]);
    if (nodes[rank] !== -1) {
      const cause = rank < nodes.length ? "is placed twice" : "is past the end";
      const remedy = `Give a line to each rank from 0 to ${nodes.length - 1}.`;
      throw new FleetlensError(`Rank ${rank} ${cause}. ${remedy}`, place);
    }
    nodes[rank] = find(match[2], place);
  }
  return nodes;
}

/** `host:4` and `host slots=4`, as MPICH and Open MPI write them, are four ranks in a row. */
function readHostList(lines: readonly Line[], find: FindHost): number[] {
  const nodes: number[] = [];
  for (const { text, place } of lines) {
    const counted = /^([^\s:]+)(?::|\s+slots=)(\d+)$/.exec(text);
    const node = find(counted?.[1] ?? text, place);
    const end = nodes.length + Number(counted?.[2] ?? 1);
    if (end > MOST_RANKS) throw tooManyRanks(place);
    while (nodes.length < end) nodes.push(node);
  }
  return nodes;
}

/** Also knows the names that an export gives to the nodes of a generated grid. */
function exportedHostFinder(topology: Topology): FindHost {
  const find = hostFinder(topology);
  const standIns = new Map<string, number>();
  for (const node of hostsOf(topology)) {
    const name = launcherName(topology, node);
    if (name !== undefined && name !== hostName(topology, node)) standIns.set(name, node);
  }
  return (name, place) => standIns.get(name) ?? find(name, place);
}

function tooManyRanks(place: Place): FleetlensError {
  const cause = `The mapping is past the limit of ${formatCount(MOST_RANKS)} ranks. Check that it is the right file.`;
  return new FleetlensError(cause, place);
}
