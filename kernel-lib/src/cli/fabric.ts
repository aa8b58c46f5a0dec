import { Option, type Command } from "commander";
import { FleetlensError } from "../core/error";
import type { FabricStanding } from "../network/told/standing";
import { addFabricFlags, argumentOf, fabricFrom } from "./fabric-flags";
import type { OutputFlags } from "./fabric-output";
import { parseNumber } from "./flag-values";
import { addOutletFlags, outletsFrom, refuseUndelivered, type OutletFlags } from "./outlet-flags";
import { encodingFlag } from "./read-flags";
import { FAULT_FOUND } from "./status";

interface Flags extends OutletFlags, OutputFlags {
  readonly name?: string;
  readonly quietHours?: number;
  readonly failOn?: "fault" | "new";
}

export function addFabricCommand(program: Command): void {
  const command = program
    .command("fabric")
    .description("find the sick cables of an InfiniBand fabric")
    .usage("[options] <file>")
    .argument("[file]", "the cabling now, from ibnetdiscover or iblinkinfo");
  addFabricFlags(command)
    .option("--since <time>", "the start of Prometheus's period (default: an hour before its end)")
    .option("--until <time>", "the end of that period (default: now)")
    .option("--time-zone <zone>", "the zone of times that name none (default: UTC)")
    .addOption(encodingFlag())
    .addOption(
      new Option("--fail-on <which>", "exit with 1 if a cable has a fault, or a new one").choices([
        "fault",
        "new",
      ]),
    )
    .option("--all", "list every finding by itself, with all of its hosts")
    .addOption(
      new Option("--format <format>", "for a program, not a summary").choices([
        "json",
        "csv",
        "prometheus",
      ]),
    )
    .option("--name <name>", "what to call the fabric (default: the file's name)")
    .option(
      "--quiet-hours <hours>",
      "how long errors must stop to be mended (default: 24)",
      parseNumber,
    );
  addOutletFlags(command).action((_, flags: Flags) => judge(argumentOf(command), flags));
}

async function judge(file: string | undefined, flags: Flags): Promise<void> {
  const { tellFabric } = await import("../io/outlets/tell-fabric.js");
  const { hasNewFault, isAnyJudged, isLoudFault } = await import("../network/told/standing.js");
  const { printFabric } = await import("./fabric-output.js");
  const { prometheus, since, until, name, quietHours, failOn, format } = flags;
  if (file === undefined)
    throw new FleetlensError(
      "Give the cabling, as in: ibnetdiscover > today && fleetlens fabric today",
    );
  if (prometheus === undefined && (since ?? until) !== undefined)
    throw new FleetlensError(
      "--since and --until choose the period of --prometheus URL. Add that, or leave them out.",
    );
  const outlets = outletsFrom(flags, "fault");
  const print = async (standing: FabricStanding): Promise<void> => {
    const isFailing =
      failOn === "new" ? hasNewFault(standing) : standing.findings.some(isLoudFault);
    // Set first, so that it holds even if the reader of our output leaves early.
    if (failOn && isFailing) process.exitCode = FAULT_FOUND;
    await printFabric(standing, flags);
  };
  // These formats hold no news, which therefore waits for a run that prints it.
  const printsNews = format !== "csv" && format !== "prometheus";
  const { topology, ...known } = await fabricFrom(file, flags);
  const told = await tellFabric(topology, {
    ...known,
    ...outlets,
    name,
    quietHours,
    print: printsNews ? print : undefined,
  });
  if (!printsNews) await print(told);
  refuseUndelivered(told);
  // Status 0 would be an all-clear.
  if (failOn && process.exitCode !== FAULT_FOUND && !isAnyJudged(told)) {
    throw new FleetlensError(
      "No cable could be judged, so --fail-on has no answer. Give the output of ibnetdiscover or iblinkinfo, or add --before or --counters.",
    );
  }
}
