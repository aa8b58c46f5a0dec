import { FleetlensError, quote } from "../../core/error";
import { listNames, unknownName } from "../../core/names";
import { describeEnd, endsOf } from "../topology/cable-ends";
import { nodeFinder } from "../topology/find";
import type { Topology } from "../topology/topology";
import { attachmentsOf, relaysOf, type Attachment } from "./attachments";

/** Where a route starts or ends: a host, or only one of its adapters or ports. */
export interface Terminal {
  readonly host: string;
  readonly rails: readonly Attachment[];
}

/** Takes `cn01`, `cn01 mlx5_1` or `cn01:mlx5_1`, each also with a port, as `[2]`; or a GUID. */
export function terminalFinder(topology: Topology): (name: string) => Terminal {
  const { nodes, links } = topology;
  const find = nodeFinder(topology);
  const relays = relaysOf(topology);
  const hostOf = (node: number): string => nodes[node].host ?? nodes[node].name;
  const adaptersOf = (name: string): readonly number[] => {
    const found = find(name);
    const parts = /^(.+)[\s:/]([^\s:/]+)$/.exec(name);
    return found.length > 0 || !parts ? found : find(parts[1], parts[2]);
  };

  return (name) => {
    const withPort = find(name).length > 0 ? null : /^(.+)\[(\d+)\]$/.exec(name);
    const found = adaptersOf(withPort?.[1] ?? name);
    if (found.length === 0) {
      const names = nodes.flatMap((node) => (node.kind === "host" ? node.name : []));
      throw unknownName("host", name, names);
    }
    const adapters = found.filter((node) => nodes[node].kind !== "switch");
    const hosts = [...new Set(adapters.map(hostOf))];
    if (hosts.length !== 1) {
      const cause =
        hosts.length === 0
          ? "is a switch. Name a host at each end of the route"
          : `is the name of several hosts: ${listNames(hosts)}. Give one of those`;
      throw new FleetlensError(`${quote(name)} ${cause}.`);
    }
    const all = attachmentsOf(topology, relays, adapters);
    const guid = name.toLowerCase();
    const port = withPort?.[2] ?? nodes[adapters[0]].ports?.find((one) => one.guid === guid)?.port;
    const rails = all.filter(({ up }) => !port || links.portNames[links.port[up]] === port);
    if (rails.length > 0) return { host: hosts[0], rails };
    const cabled = all.flatMap(({ up }) => (up < 0 ? [] : describeEnd(endsOf(topology, up)[0])));
    const remedy =
      cabled.length > 0 ? `These have one: ${listNames(cabled)}.` : "Name another host.";
    throw new FleetlensError(`${quote(name)} has no cable. ${remedy}`);
  };
}
