import { aFunction, checkValues, rejectUnknownOptions } from "../../core/options";
import type { ChosenMetric, Labels, MetricOptions } from "./metrics";
import { isGuid } from "./port-counters";
import type { Reading } from "./source";

type Address = Pick<Reading, "node" | "device" | "port">;
export type Locator = (labels: Labels) => Address | undefined;

/** A series that names no node goes by its labels, so that it is reported and can be recognised. */
export function locator({ labels: names = {}, locate }: MetricOptions): Locator {
  rejectUnknownOptions(names, ["node", "device", "port"]);
  checkValues({ locate }, { locate: aFunction });
  const { node, device = "device", port = "port" } = names;
  return (labels) => {
    const found = locate
      ? locate(labels)
      : {
          node: node === undefined ? usualNode(labels) : labels[node],
          device: labels[device],
          port: labels[port],
        };
    return found && { node: found.node || spell(labels), device: found.device, port: found.port };
  };
}

/** infiniband_exporter runs on one host, and speaks for every switch and port of the fabric. */
function usualNode({ guid = "", instance }: Labels): string | undefined {
  return isGuid(guid) ? guid : instance;
}

/** The scrape that a series comes from, among those of one exporter. */
function scraperOf({ job, replica, prometheus_replica: other }: Labels): string {
  return `${job}\0${replica}\0${other}`;
}

/** Of one metric's series. Where two jobs or replicas scrape an exporter, the first of them counts. */
export function scrapedOnce<Series extends { readonly labels: Labels }>(
  series: readonly Series[],
  locate: Locator,
): Series[] {
  const scrapers = new Map<string, string>();
  return series.filter(({ labels }) => {
    const { node, device, port } = locate(labels) ?? {};
    const key = [usualNode(labels), node, device, port].join("\0");
    if (!scrapers.has(key)) scrapers.set(key, scraperOf(labels));
    return scrapers.get(key) === scraperOf(labels);
  });
}

function spell(labels: Labels): string {
  const pairs = Object.entries(labels).map(([name, value = ""]) => `${name}=${value}`);
  return `{${pairs.join(", ")}}`;
}

export interface NetworkReading {
  readonly reading: Reading;
  readonly network?: ChosenMetric["network"];
}

/**
 * Where a node has InfiniBand, its Ethernet is for management, and would blur the picture. That does
 * not hold if all of its InfiniBand ports are among those that are `down`.
 */
export function preferInfiniband(
  found: readonly NetworkReading[],
  down: readonly Address[],
): Reading[] {
  const keyOf = ({ node, device, port }: Address): string => [node, device, port].join("\0");
  const isDown = new Set(down.map(keyOf));
  const onFabric = new Set<string>();
  for (const { reading, network } of found) {
    if (network !== "infiniband" || onFabric.has(reading.node)) continue;
    if (!isDown.has(keyOf(reading))) onFabric.add(reading.node);
  }
  return found
    .filter(({ reading, network }) => network !== "ethernet" || !onFabric.has(reading.node))
    .map(({ reading }) => reading);
}
