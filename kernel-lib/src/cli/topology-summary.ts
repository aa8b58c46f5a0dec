import { countOf, formatCount } from "../core/format";
import { linksOf } from "../network/topology/find";
import { partsOf, tiersOf } from "../network/topology/structure";
import type { Topology } from "../network/topology/topology";
import { formatTable, printable } from "./text";

const EXAMPLES = 2;

/** What an operator checks first: the counts, the tiers, and what is cut off or short of cables. */
export function describeTopology(topology: Topology): string {
  const { name, kind, grid, nodes, links } = topology;
  const shape = grid ? `${grid.sizes.join("×")} ${kind}, ` : "";
  const counts = `${countOf(nodes.length, "node")}, ${countOf(links.length / 2, "cable")}`;
  const rows = [...tiersOf(topology)].map(([tier, members]) => [
    tier,
    formatCount(members.length),
    cableRange(topology, members),
    examples(topology, members),
  ]);
  const lines = [
    `${printable(name)}: ${shape}${counts}.`,
    "",
    ...formatTable([["", "count", "cables each", "such as"], ...rows]).map((row) => `  ${row}`),
    "",
    ...remarks(topology).map(printable),
  ];
  return `${lines.join("\n")}\n`;
}

function cableRange(topology: Topology, members: readonly number[]): string {
  const counts = Uint32Array.from(members, (node) => linksOf(topology, node).length).sort();
  const [fewest, most] = [counts[0], counts[counts.length - 1]];
  return fewest === most ? formatCount(most) : `${formatCount(fewest)} to ${formatCount(most)}`;
}

function examples({ nodes }: Topology, members: readonly number[]): string {
  // Adapters that name their host say more than those that do not.
  const named = members.filter((node) => nodes[node].host !== undefined);
  const shown = (named.length > 0 ? named : members).slice(0, EXAMPLES);
  const names = shown.map((node) => nodes[node].name);
  return [...names, ...(members.length > shown.length ? ["…"] : [])].join("; ");
}

function remarks(topology: Topology): string[] {
  const { nodes } = topology;
  const distinct = (key: "host" | "group"): number =>
    new Set(nodes.flatMap((node) => node[key] ?? [])).size;
  const sentences: string[] = [];
  if (distinct("host") > 0) {
    const unnamed = nodes.filter(({ kind, host }) => kind === "host" && host === undefined).length;
    const rest = unnamed > 0 ? `, apart from ${formatCount(unnamed)} with no host name` : "";
    sentences.push(`The adapters belong to ${countOf(distinct("host"), "host")}${rest}.`);
  }
  if (distinct("group") > 0)
    sentences.push(`The nodes are in ${countOf(distinct("group"), "group")}.`);

  const parts = partsOf(topology);
  const [smallest] = parts;
  sentences.push(
    parts.length === 1
      ? "Every node can reach every other."
      : `There are ${formatCount(parts.length)} parts with no cable between them. The smallest has ` +
          `${countOf(smallest.length, "node")}: ${examples(topology, smallest)}`,
  );
  return sentences;
}
