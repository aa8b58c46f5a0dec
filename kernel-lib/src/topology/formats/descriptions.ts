import type { NodeKind, TopologyNode } from "../topology";

/** A switch, adapter or router, as InfiniBand's tools report it. */
export interface Device {
  readonly id: string;
  readonly kind: NodeKind;
  /** Free text, which may be empty or repeat. */
  readonly description: string;
}

const VENDOR = /\b(?:Mellanox Technologies|Mellanox|NVIDIA|Voltaire|QLogic)$/i;
const GUID_DIGITS_SHOWN = 6;

/** The part of a switch that does SHARP reductions. It poses as an adapter. */
export function isAggregationNode({ kind, description }: Device): boolean {
  return kind === "host" && /aggregation node/i.test(description);
}

export function nodeOfDevice(device: Device): TopologyNode {
  const { id, kind } = device;
  const description = device.description.trim().replace(/\s+/g, " ");
  // What firmware says until the host's software has described the adapter.
  const model = description.replace(VENDOR, "").trim();
  if (isAggregationNode(device)) return { id, kind: "other", name: "aggregation node" };
  if (kind === "switch") return { id, kind, name: switchName(model) || id };
  const words = description.split(" ");
  const namesHost = model === description && words.length <= 2 && !/^localhost\b/.test(model);
  if (kind === "other" || !model || !namesHost) return { id, kind, name: model || id };
  const [host] = words;
  return { id, kind, name: description, host, ...(words.length > 1 && { device: words[1] }) };
}

/** `MF0;leaf-4:MQM9701/U1` is `leaf-4`. A chip of a modular switch keeps its slot: `core/L05`. */
function switchName(description: string): string {
  const match = /^MF\d+;([^:]+):[^/]*(\/.*)?$/.exec(description);
  return match ? match[1] + (match.at(2) ?? "").replace(/\/U1$/, "") : description;
}

/** Names that repeat get the end of their GUID, or all of it where that is not enough. */
export function withDistinctNames(nodes: readonly TopologyNode[]): TopologyNode[] {
  const short = ({ name, id }: TopologyNode): string => `${name} ${id.slice(-GUID_DIGITS_SHOWN)}`;
  const [isNameRepeated, isShortRepeated] = [({ name }: TopologyNode) => name, short].map(
    (keyOf) => {
      const counts = new Map<string, number>();
      for (const key of nodes.map(keyOf)) counts.set(key, (counts.get(key) ?? 0) + 1);
      return (node: TopologyNode) => counts.get(keyOf(node)) !== 1;
    },
  );
  return nodes.map((node) => {
    if (!isNameRepeated(node)) return node;
    return { ...node, name: isShortRepeated(node) ? `${node.name} ${node.id}` : short(node) };
  });
}
