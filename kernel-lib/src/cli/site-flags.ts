import { Option, type Command } from "commander";
import type { Topology } from "../network/topology/topology";

export interface SiteFlags {
  readonly topology?: string;
  readonly locations?: string;
  readonly encoding?: string;
}

export function addSiteFlags(command: Command, subject: string): Command {
  return command
    .option("--topology <file>", `name the switch or rack that holds each ${subject}`)
    .addOption(
      new Option("--locations <file>", "the same, from a table of nodes").conflicts("topology"),
    );
}

export async function siteFrom(flags: SiteFlags): Promise<Topology | object[] | undefined> {
  const { topology, locations, encoding } = flags;
  if (topology !== undefined) {
    const { readTopology } = await import("../io/network/read-topology.js");
    return readTopology(topology, { encoding });
  }
  if (locations === undefined) return undefined;
  const { readLocations } = await import("../io/fleet/read-locations.js");
  return readLocations(locations, { encoding });
}
