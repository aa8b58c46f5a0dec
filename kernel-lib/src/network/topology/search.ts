import { tryHostlist } from "../../core/hostlist";
import { nodeFinder } from "./find";
import type { Topology } from "./topology";

export interface Found {
  readonly nodes: readonly number[];
  /** Whether the text names these nodes, and is not just a part of their names. */
  readonly isNamed: boolean;
  /** The names of a hostlist that no node has. */
  readonly unknown: readonly string[];
}

/** The nodes that someone who typed this may mean: by name, GUID or hostlist, or else by a part. */
export function searchNodes(topology: Topology, text: string): Found {
  const find = nodeFinder(topology);
  const exact = find(text);
  if (exact.length > 0) return { nodes: exact, isNamed: true, unknown: [] };

  const names = tryHostlist(text);
  const listed = [...new Set(names.flatMap((name) => find(name)))];
  const part = text.toLowerCase();
  const having = (field: "name" | "id"): number[] =>
    topology.nodes.flatMap((node, index) =>
      node[field].toLowerCase().includes(part) ? index : [],
    );
  // "cn1 mlx" is the start of an adapter's name before it is a list of two hosts.
  const partly = having("name");
  if (partly.length === 0 && listed.length > 0)
    return { nodes: listed, isNamed: true, unknown: names.filter((name) => !find(name).length) };
  return { nodes: partly.length > 0 ? partly : having("id"), isNamed: false, unknown: [] };
}
