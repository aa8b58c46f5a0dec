import { group, rollup } from "d3-array";
import type { Topology } from "../topology/topology";

/** What fits a line of the side column. */
export const LONGEST_NAME = 32;
/** The end of a GUID is enough to tell it from its neighbours. */
const ID_DIGITS = 6;

const known = new WeakMap<Topology, readonly string[]>();

/** A short name for each node. Nodes that share a name also get the end of their ids. */
export function shortNames(topology: Topology): readonly string[] {
  const names = known.get(topology) ?? distinctNames(topology);
  known.set(topology, names);
  return names;
}

function distinctNames(topology: Topology): string[] {
  const nodes = withoutLoneDevices(topology.nodes);
  const counts = rollup(
    nodes,
    (same) => same.length,
    ({ name }) => name,
  );
  const endings = rollup(
    nodes.filter(({ name }) => counts.get(name) !== 1),
    (same) => same.length,
    ({ id }) => id.slice(-ID_DIGITS),
  );
  const names = nodes.map(({ name, id }) => {
    if (counts.get(name) === 1) return name;
    const ending = id.slice(-ID_DIGITS);
    return `${name} #${endings.get(ending) === 1 ? ending : id}`;
  });
  return shortenApart(names, LONGEST_NAME);
}

/** Where every host has one adapter, the adapter's name tells nothing. */
function withoutLoneDevices(nodes: Topology["nodes"]): Topology["nodes"] {
  const hosts = nodes.flatMap(({ host }) => host ?? []);
  if (new Set(hosts).size < hosts.length) return nodes;
  return nodes.map((node) => (node.device && node.host ? { ...node, name: node.host } : node));
}

/**
 * Names of at most `length` characters, cut in the middle. Those that would then read the same keep
 * the part in which they differ instead, and those that no cut tells apart stay whole.
 */
export function shortenApart(names: readonly string[], length: number): string[] {
  const long = [...new Set(names.filter((name) => name.length > length))];
  const cuts = new Map<string, string>();
  for (const [cut, alike] of group(long, (name) => cutMiddle(name, length))) {
    const apart = alike.length === 1 ? [cut] : differingParts(alike, length);
    alike.forEach((name, index) => cuts.set(name, apart[index]));
  }
  const short = new Map<string, string>();
  for (const [cut, alike] of group(cuts, ([, cut]) => cut)) {
    if (alike.length === 1) short.set(alike[0][0], cut);
  }
  return names.map((name) => short.get(name) ?? name);
}

function cutMiddle(name: string, length: number): string {
  const characters = Array.from(name);
  if (characters.length <= length) return name;
  const head = Math.floor(length / 2);
  return [...characters.slice(0, head), "…", ...characters.slice(head + 1 - length)].join("");
}

/** The start and the end of each name, around the words in which they first differ. */
function differingParts(names: readonly string[], length: number): string[] {
  const spelled = names.map((name) => Array.from(name));
  const [first] = spelled;
  const differs = first.findIndex((one, at) => spelled.some((other) => other[at] !== one));
  const edge = Math.floor(length / 4);
  const middle = length - 2 * edge - 2;
  const start = Math.max(edge, (differs < 0 ? first.length : differs) - Math.floor(middle / 2));
  return spelled.map((characters) =>
    [characters.slice(0, edge), characters.slice(start, start + middle), characters.slice(-edge)]
      .map((part) => part.join(""))
      .join("…"),
  );
}
