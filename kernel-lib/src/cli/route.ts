import { Option, type Command } from "commander";
import { parseFiles } from "./flag-values";
import { encodingFlag } from "./read-flags";
import { FAULT_FOUND } from "./status";
import { warn } from "./text";
import { writeOut } from "./write-out";

interface RouteFlags {
  readonly topology: string;
  readonly routes?: readonly string[];
  readonly encoding?: string;
  readonly format?: "json";
  readonly failOn?: "fault";
}

export function addRouteCommand(program: Command): void {
  program
    .command("route")
    .description("give the path from one host to another, switch by switch")
    .argument("<from>", "a host, or one of its adapters, as in cn01:mlx5_1")
    .argument("<to>", "likewise")
    .requiredOption("--topology <file>", "a topology file")
    .option("--routes <file>", "dump_fts or ibroute output (default: a modelled path)", parseFiles)
    .addOption(encodingFlag())
    .addOption(new Option("--format <format>", "the hops for a script").choices(["json"]))
    .addOption(
      new Option("--fail-on <what>", "exit with 1 on a loop or a missing route").choices(["fault"]),
    )
    .action(printRoute);
}

async function printRoute(from: string, to: string, flags: RouteFlags): Promise<void> {
  const { FleetlensError } = await import("../core/error.js");
  const { readRoutes } = await import("../io/network/read-routes.js");
  const { readTopology } = await import("../io/network/read-topology.js");
  const { route } = await import("../network/routes/route.js");
  const { terminalFinder } = await import("../network/routes/terminal.js");
  const { describeRoute } = await import("./route-output.js");

  const topology = await readTopology(flags.topology, { encoding: flags.encoding });
  // A mistyped name is refused before gigabytes of tables are read.
  [from, to].forEach(terminalFinder(topology));
  const routes = flags.routes && (await readRoutes(topology, flags.routes));
  for (const warning of [...topology.warnings, ...(routes?.warnings ?? [])]) warn(warning);

  const found = route(topology, from, to, { routes });
  const { finding } = found;
  if (finding && flags.format) warn(finding.evidence);
  await writeOut([
    flags.format ? `${JSON.stringify(found)}\n` : describeRoute(found, routes?.name),
  ]);
  if (!finding || !flags.failOn) return;
  // A path that is unknown is neither a fault nor an all-clear.
  if (finding.kind === "unknown") throw new FleetlensError(`${finding.evidence} ${finding.remedy}`);
  process.exitCode = FAULT_FOUND;
}
