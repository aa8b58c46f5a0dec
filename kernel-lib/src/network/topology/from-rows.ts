import { FleetlensError } from "../../core/error";
import { rejectUnknownOptions } from "../../core/options";
import { readObjects } from "../../core/table/read-objects";
import { linkLayout, nodeLayout, topologyFromTables } from "./formats/node-link";
import { checkSize } from "./limits";
import type { Topology } from "./topology";

export interface TopologyRows {
  /** Such as `{ id, kind, name, host, device, group }`. Default: the nodes that the links name. */
  readonly nodes?: readonly object[];
  /** One for each cable: `{ from, to }`, and perhaps `fromPort` and `toPort`. */
  readonly links: readonly object[];
  readonly name?: string;
}

export function topologyFromRows(rows: TopologyRows): Topology {
  const { nodes, links, name = "Network" } = { ...rows };
  if (!Array.isArray(links) || !Array.isArray(nodes ?? []) || typeof name !== "string") {
    throw new FleetlensError('Give arrays of rows, such as { links: [{ from: "a", to: "b" }] }.');
  }
  rejectUnknownOptions(rows, ["nodes", "links", "name"]);
  return topologyOfLists(name, nodes, links);
}

/** Also takes a bare id for a node, a pair for a link, and a whole node for a link's end. */
export function topologyOfLists(
  name: string,
  nodes: readonly unknown[] | undefined,
  links: readonly unknown[],
): Topology {
  checkSize(nodes?.length ?? 0, links.length, { file: name });
  const nodeRows = nodes?.map((node) => (isObject(node) ? flattened(node) : { id: node }));
  const linkRows = links.map((link) => {
    if (Array.isArray(link)) return flattened({ from: link[0] as unknown, to: link[1] as unknown });
    return isObject(link) ? flattened(link) : link;
  });
  return topologyFromTables(
    name,
    nodeRows?.length ? readObjects(`${name}, nodes`, nodeRows, nodeLayout, {}) : undefined,
    linkRows.length > 0 ? readObjects(`${name}, links`, linkRows, linkLayout, {}) : undefined,
  );
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}

/** NetworkX writes a tuple, such as a grid's coordinates, as an array. */
function flattened(row: Record<string, unknown>): Record<string, unknown> {
  if (!Object.values(row).some(isObject)) return row;
  const plain = (cell: unknown): unknown => {
    if (Array.isArray(cell)) return cell.some(isObject) ? undefined : cell.join();
    if (!isObject(cell)) return cell;
    return isObject(cell.id) ? undefined : cell.id;
  };
  return Object.fromEntries(Object.entries(row).map(([key, cell]) => [key, plain(cell)]));
}
