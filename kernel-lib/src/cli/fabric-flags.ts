import { Option, type Command } from "commander";
import { FleetlensError } from "../core/error";
import type { PortCountersSource } from "../io/network/read-port-counters";
import type { FabricHealthOptions } from "../network/health/fabric-health";
import type { Topology } from "../network/topology/topology";

export interface FabricFlags {
  readonly before?: string;
  readonly counters?: readonly string[];
  readonly routes?: readonly string[];
  readonly prometheus?: string;
  readonly since?: string;
  readonly until?: string;
  readonly timeZone?: string;
  readonly encoding?: string;
}

export interface Fabric extends FabricHealthOptions {
  readonly topology: Topology;
}

/** Those that take many files, so that a shell's glob can follow them. */
const LISTS = ["counters", "routes"] as const;

/** Adds the flags that name what is known of a fabric besides its cabling. */
export function addFabricFlags(command: Command): Command {
  const flags = [
    new Option("--before <file>", "the cabling as it was, or should be"),
    new Option("--counters <files...>", "readings of the ports' counters, oldest first"),
    new Option("--prometheus <url>", "read the ports' counters from this server").conflicts(
      "counters",
    ),
    new Option("--routes <files...>", "the forwarding tables, from dump_fts or ibroute"),
  ];
  for (const flag of flags) command.addOption(flag.helpGroup("Fabric:"));
  return command;
}

/**
 * The command's one argument, which must be declared as optional. In `--counters A B FILE` the list
 * has taken it, so it is taken back: it is the last word that does not directly follow its flag.
 */
export function argumentOf(command: Command): string | undefined {
  if (command.args.length > 0) return command.args[0];
  const words = command.parent?.args ?? [];
  const flags = command.opts<FabricFlags>();
  const at = words.findLastIndex(
    (word, index) =>
      LISTS.some((list) => flags[list]?.includes(word)) && !words[index - 1].startsWith("--"),
  );
  if (at < 0) return undefined;
  const list = words.findLast((word, index) => index < at && word.startsWith("--"))?.slice(2);
  const files = command.getOptionValue(list ?? "") as string[];
  return files.splice(files.lastIndexOf(words[at]), 1)[0];
}

/** Reads what the flags name. `since` and `until` are the period that Prometheus is asked for. */
export async function fabricFrom(file: string, flags: FabricFlags): Promise<Fabric> {
  const { readTopology } = await import("../io/network/read-topology.js");
  const { readPortCounters } = await import("../io/network/read-port-counters.js");
  const { readRoutes } = await import("../io/network/read-routes.js");
  const { before, counters, routes, prometheus, since, until, timeZone, encoding } = flags;
  if ([file, before, counters, routes].flat().filter((one) => one === "-").length > 1)
    throw new FleetlensError("Only one of the files can be standard input.");
  const readings: PortCountersSource | readonly string[] | undefined =
    prometheus === undefined ? counters : { prometheus, since, until };
  const topology = await readTopology(file, { encoding });
  return {
    topology,
    before: before === undefined ? undefined : await readTopology(before, { encoding }),
    counters: readings && (await readPortCounters(readings, { timeZone, encoding })),
    routes: routes && (await readRoutes(topology, routes)),
  };
}
