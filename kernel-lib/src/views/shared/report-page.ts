import type { Settings } from "../../fleet/detect/settings";
import type { Packed } from "./view";

/** What a report's cluster page holds. Its script builds every view from this. */
export interface ClusterData {
  readonly history: Packed;
  /** Of the long-term test; the page fills in the metrics. */
  readonly settings: Settings;
  /** The metric that the page opens on, and each metric's node that most needs a look. */
  readonly metric: string;
  readonly nodes: readonly (readonly [metric: string, node: string])[];
  readonly topology?: Packed;
}

/** What a link into a report names. Users keep these links, so the keys must stay. */
export interface Address {
  readonly cluster?: string;
  readonly metric?: string;
  readonly node?: string;
}

export const FRONT_PAGE = "index.html";

const KEYS = ["cluster", "metric", "node"] as const;

export function toFragment(address: Address): string {
  const pairs = KEYS.flatMap((key): [string, string][] =>
    address[key] === undefined ? [] : [[key, address[key]]],
  );
  return `#${new URLSearchParams(pairs).toString()}`;
}

export function fromFragment(fragment: string): Address {
  const pairs = new URLSearchParams(fragment.slice(1));
  return Object.fromEntries(KEYS.map((key) => [key, pairs.get(key) ?? undefined]));
}
