import type { NodeKind, TopologyNode } from "../topology";

/** A switch, adapter or router, as InfiniBand's tools report it. */
export interface Described {
  readonly id: string;
  readonly kind: NodeKind;
  /** Free text, which may be empty or repeat. */
  readonly description: string;
}

const VENDOR = /\b(?:Mellanox Technologies|Mellanox|NVIDIA|Voltaire|QLogic)$/i;
/** `cn01.mlx5_0`, where a site's template joins the host and the device without a space. */
const JOINED = /^(\S+?)[-_.:/@]((?:mlx\d_(?:bond_)?|hfi1_|mthca|qib|HCA-|ib[op]\d\w*?)\d+)$/i;
const GUID_DIGITS_SHOWN = 6;
export const MOST_ADAPTER_PORTS: number = 2;

/** One spelling of a GUID for every tool. A simulator's files have plain names instead. */
export function idOf(name: string): string {
  const guid = /^(?:[SHR]-(?=.{16})|0x)([\da-f]{1,16})$/i.exec(name)?.[1];
  return guid === undefined ? name : guidOf(guid);
}

export const guidOf = (digits: string): string => `0x${digits.toLowerCase().padStart(16, "0")}`;

/** The part of a switch that does SHARP reductions. It poses as an adapter. */
export function isAggregationNode({ kind, description }: Described): boolean {
  return kind === "host" && /aggregation node/i.test(description);
}

export function nodeOfDevice(device: Described): TopologyNode {
  const { id, kind } = device;
  const description = device.description.trim().replace(/\s\s+|[^\S ]/g, " ");
  // What firmware says until the host's software has described the adapter.
  const model = description.replace(VENDOR, "").trim();
  if (isAggregationNode(device)) return { id, kind: "other", name: "aggregation node" };
  if (kind === "switch") return { id, kind, name: switchName(model) || id };
  const words = JOINED.exec(description)?.slice(1) ?? description.split(" ");
  const [host] = words;
  const namesHost = model === description && words.length <= 2 && !/^localhost\b/.test(host);
  if (kind === "other" || !model || !namesHost) return { id, kind, name: model || id };
  return words.length > 1
    ? { id, kind, name: description, host, device: words[1] }
    : { id, kind, name: description, host };
}

/** `MF0;leaf-4:MQM9701/U1` is `leaf-4`. A chip of a modular switch keeps its slot: `core/L05`. */
function switchName(description: string): string {
  const match = /^MF\d+;([^:]+):[^/]*(\/.*)?$/.exec(description);
  return match ? match[1] + (match.at(2) ?? "").replace(/\/U1$/, "") : description;
}

/** Names that repeat get the end of their GUID, or all of it where that is not enough. */
export function withDistinctNames(nodes: readonly TopologyNode[]): TopologyNode[] {
  const short = ({ name, id }: TopologyNode): string => `${name} ${id.slice(-GUID_DIGITS_SHOWN)}`;
  const repeatedAmong = (
    some: readonly TopologyNode[],
    keyOf: (node: TopologyNode) => string,
  ): Set<TopologyNode> => {
    const counts = new Map<string, number>();
    for (const key of some.map(keyOf)) counts.set(key, (counts.get(key) ?? 0) + 1);
    return new Set(some.filter((node) => counts.get(keyOf(node)) !== 1));
  };
  const namesakes = repeatedAmong(nodes, ({ name }) => name);
  const stillAlike = repeatedAmong([...namesakes], short);
  return nodes.map((node) => {
    if (!namesakes.has(node)) return node;
    return { ...node, name: stillAlike.has(node) ? `${node.name} ${node.id}` : short(node) };
  });
}
