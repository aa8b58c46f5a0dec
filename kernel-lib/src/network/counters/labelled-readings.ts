import { aFunction, checkValues, rejectUnknownOptions } from "../../core/options";
import type { ChosenMetric, Labels, MetricOptions } from "./metrics";
import type { Reading } from "./source";

type Address = Pick<Reading, "node" | "device" | "port">;
export type Locator = (labels: Labels) => Address | undefined;

/** A series that names no node goes by its labels, so that it is reported and can be recognised. */
export function locator({ labels: names = {}, locate }: MetricOptions): Locator {
  rejectUnknownOptions(names, ["node", "device", "port"]);
  checkValues({ locate }, { locate: aFunction });
  const { node = "instance", device = "device", port = "port" } = names;
  return (labels) => {
    const found = locate
      ? locate(labels)
      : { node: labels[node], device: labels[device], port: labels[port] };
    return found && { node: found.node || spell(labels), device: found.device, port: found.port };
  };
}

function spell(labels: Labels): string {
  const pairs = Object.entries(labels).map(([name, value = ""]) => `${name}=${value}`);
  return `{${pairs.join(", ")}}`;
}

export interface NetworkReading {
  readonly reading: Reading;
  readonly network?: ChosenMetric["network"];
}

/** Where a node has InfiniBand, its Ethernet is for management, and would blur the picture. */
export function preferInfiniband(found: readonly NetworkReading[]): Reading[] {
  const onFabric = new Set<string>();
  for (const { reading, network } of found) {
    if (network === "infiniband") onFabric.add(reading.node);
  }
  return found
    .filter(({ reading, network }) => network !== "ethernet" || !onFabric.has(reading.node))
    .map(({ reading }) => reading);
}
