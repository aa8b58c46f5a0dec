import type { Settings } from "../../fleet/detect/settings";
import type { Period } from "./fleet/state";
import type { Packed } from "./view";

/** What a report's cluster page holds. Its script builds every view from this. */
export interface ClusterData {
  /** A history, unless the cluster is too large for a page to carry it. */
  readonly measurements: Packed | Summarised;
  /** From its first measurement to just after its last. */
  readonly extent: Period;
  /** Of the long-term test; the page fills in the metrics. */
  readonly settings: Settings;
  /** The metric that the page opens on, and each metric's node that most needs a look. */
  readonly metric: string;
  readonly nodes: readonly (readonly [metric: string, node: string])[];
  readonly topology?: Packed;
}

/** The names of the parts that a large cluster's page fetches when it needs them. */
export interface Summarised {
  /** Each part is a `MetricSummary`. */
  readonly metrics: readonly (readonly [metric: string, part: string])[];
  /** Its `changes` and `outliers`. */
  readonly logs: string;
  /** Each part is the packed history of some nodes, with no logs. */
  readonly batches: readonly {
    readonly part: string;
    readonly nodes: readonly string[];
    readonly bytes: number;
    readonly deflated: number;
  }[];
}

/** Where a part that is a script leaves its value, on its own element. */
export const PART_PROPERTY = "fleetlensPart";

/** The id of the front page's notice that a link names a cluster which the report lacks. */
export const UNKNOWN_CLUSTER = "unknown-cluster";

/** What a link into a report names. Users keep these links, so the keys must stay. */
export interface Address {
  readonly cluster?: string;
  readonly metric?: string;
  readonly node?: string;
  readonly confidence?: string;
  /** The zoom, as days or as times in UTC. */
  readonly from?: string;
  readonly to?: string;
}

export const FRONT_PAGE = "index.html";

const KEYS = ["cluster", "metric", "node", "confidence", "from", "to"] as const;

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
