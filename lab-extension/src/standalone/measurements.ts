import {
  FleetlensError,
  joinSeries,
  MOST_BYTES,
  PART_PROPERTY,
  unpackHistory,
  type ClusterData,
  type History,
  type MetricSummary,
  type Packed,
  type Summarised,
} from "../../../kernel-lib/src/browser";
import { element } from "../widgets/shared/dom";

/** A cluster's measurements, which its page either carries or fetches when they are asked for. */
export interface Measurements {
  readonly metrics: readonly string[];
  readonly nodes: readonly string[];
  /** Those that the page carries, or else at least those of this node. */
  withNode(node: string): History | Promise<History>;
  all(): History | Promise<History>;
  /** Only for a large cluster. */
  readonly summaries?: {
    of(metric: string): Promise<MetricSummary>;
    /** What `all` fetches. */
    readonly megabytes: number;
  };
}

export function measurementsOf({ measurements }: ClusterData): Measurements {
  if ("batches" in measurements) return setAside(measurements);
  const history = unpackHistory(measurements);
  return {
    metrics: history.metrics.map(({ name }) => name),
    nodes: [...new Set(history.series.map(({ node }) => node))],
    withNode: () => history,
    all: () => history,
  };
}

function setAside({ metrics, logs, batches }: Summarised): Measurements {
  const read = once(fetchPart);
  const open = async (parts: readonly string[]): Promise<History> => {
    const histories = parts.map(async (part) => unpackHistory((await fetchPart(part)) as Packed));
    const [entries, ...own] = await Promise.all([read(logs), ...histories]);
    return { ...joinSeries(own), ...(entries as Pick<History, "changes" | "outliers">) };
  };
  const openBatch = once((part: string) => open([part]));
  const total = (size: "bytes" | "deflated"): number =>
    batches.reduce((sum, batch) => sum + batch[size], 0);
  const openAll = once(async () => {
    if (total("bytes") <= MOST_BYTES) return open(batches.map(({ part }) => part));
    throw new FleetlensError(
      "This cluster is too large to test again in a page. Open one node, or use a notebook.",
    );
  });
  const batchOf = new Map(batches.flatMap(({ part, nodes }) => nodes.map((node) => [node, part])));
  return {
    metrics: metrics.map(([name]) => name),
    nodes: [...batchOf.keys()],
    withNode: (node) => openBatch(batchOf.get(node) ?? ""),
    all: () => openAll(""),
    summaries: {
      of: (metric) => read(new Map(metrics).get(metric) ?? "") as Promise<MetricSummary>,
      megabytes: Math.ceil(total("deflated") / 1e6),
    },
  };
}

/** Remembers what was made, but not a failure, since a phone's network may come back. */
function once<Value>(make: (key: string) => Promise<Value>): (key: string) => Promise<Value> {
  const made = new Map<string, Promise<Value>>();
  return (key) => {
    const value = made.get(key) ?? make(key);
    made.set(key, value);
    value.catch(() => made.delete(key));
    return value;
  };
}

/** A single file holds its parts. Otherwise they are scripts, which are all that file:// can load. */
async function fetchPart(name: string): Promise<unknown> {
  const inline = document.getElementById(name);
  if (inline) return JSON.parse(inline.textContent) as unknown;
  const script = element("script", { src: name });
  await new Promise((resolve) => {
    script.onload = script.onerror = resolve;
    document.head.append(script);
  });
  script.remove();
  if (PART_PROPERTY in script) return script[PART_PROPERTY];
  throw new FleetlensError(
    `${name} could not be loaded. The report may have been made again since this page opened, ` +
      "or copied in part. Open it again from index.html.",
  );
}
