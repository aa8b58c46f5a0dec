import { group } from "d3-array";
import type { Topology } from "../topology/topology";
import type { NameLabel } from "./layout";
import { LONGEST_NAME, shortenApart, shortNames } from "./short-names";

/**
 * Names over switches and under hosts. Adapters that stand together share their host's name, which
 * moves aside if each is to have its own too.
 */
export function nodeLabels(
  topology: Topology,
  named: readonly number[],
  { withDevices = true }: { withDevices?: boolean } = {},
): NameLabel[] {
  const { nodes } = topology;
  const names = shortNames(topology);
  const machineOf = (node: number): string | number =>
    (nodes[node].device && nodes[node].host) ?? node;
  const machines = [...group(named, machineOf)];
  const hosts = shortenApart(
    machines.map(([host]) => String(host)),
    LONGEST_NAME,
  );
  return machines.flatMap(([, members], index): NameLabel[] => {
    const [first] = members;
    if (members.length === 1) {
      const side = nodes[first].kind === "switch" ? "above" : "below";
      return [{ text: names[first], nodes: members, side }];
    }
    if (!withDevices) return [{ text: hosts[index], nodes: members, side: "below" }];
    return [
      { text: hosts[index], nodes: members, side: "left" },
      ...members.map((node): NameLabel => ({
        text: nodes[node].device ?? "",
        nodes: [node],
        side: "below",
      })),
    ];
  });
}
