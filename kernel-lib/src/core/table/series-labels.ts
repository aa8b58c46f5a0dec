import { sum } from "d3-array";

/** The labels that may name a node, in order of preference: `instance` may be a pod's address. */
export const NODE_LABELS: readonly string[] = [
  "node",
  "nodename",
  "hostname",
  "Hostname",
  "host",
  "instance",
];

interface Labelled {
  readonly labels?: ReadonlyMap<string, string>;
}

/** Takes the port off `cn01:9100`, unless only their ports tell some of these apart. */
export function portRemover(nodes: readonly string[]): (node: string) => string {
  const withoutPort = (node: string): string => node.replace(/(?<=^[^:]+|\]):\d{2,5}$/, "");
  return new Set(nodes.map(withoutPort)).size === new Set(nodes).size ? withoutPort : String;
}

/** The fewest labels that tell apart the series within each group. */
export function tellingLabels(groups: readonly (readonly Labelled[])[]): string[] {
  const keyOf = (one: Labelled, keys: readonly string[]): string =>
    JSON.stringify(keys.map((key) => one.labels?.get(key)));
  const count = (keys: readonly string[]): number =>
    sum(groups, (all) => new Set(all.map((one) => keyOf(one, keys))).size);
  let keys = [...new Set(groups.flat().flatMap(({ labels }) => [...(labels?.keys() ?? [])]))];
  const most = count(keys);
  // Of `gpu` and `UUID`, which say the same, the shorter name stays.
  for (const key of keys.toSorted((a, b) => b.length - a.length)) {
    const others = keys.filter((other) => other !== key);
    if (count(others) === most) keys = others;
  }
  return keys;
}
