import { Option, type Command } from "commander";
import { refuseAllClear } from "../core/table/bad-rows";
import type { Subjects } from "../fleet/history/history";
import type { Standing } from "../fleet/told/standing";
import { addSubjectFlags, historiesOf } from "./histories";
import { addOutletFlags, outletsFrom, refuseUndelivered, type OutletFlags } from "./outlet-flags";
import { addReadFlags, pairs, type ReadFlags } from "./read-flags";
import { addSiteFlags, siteFrom, type SiteFlags } from "./site-flags";
import { addSourceFlags, type SourceFlags } from "./source-flags";
import { FAULT_FOUND } from "./status";

interface AlertFlags extends ReadFlags, SourceFlags, SiteFlags, OutletFlags, Subjects {
  readonly leastChange?: Readonly<Record<string, string>>;
  readonly failOn?: "open" | "new";
  readonly format?: "json" | "hostlist" | "prometheus";
  readonly hostName?: string;
}

export function leastChangeFlag(): Option {
  return new Option(
    "--least-change <metric=size>",
    "the least that matters, as M=5% or M=8",
  ).argParser(pairs);
}

export function addAlertsCommand(program: Command): void {
  const command = program.command("alerts").description("say what is wrong now, and what is new");
  addSubjectFlags(command).addOption(leastChangeFlag());
  addSiteFlags(command, "alert")
    .addOption(
      new Option(
        "--fail-on <which>",
        "exit with 1 if a fault or overdue data is open, or is new",
      ).choices(["open", "new"]),
    )
    .addOption(
      new Option("--format <format>", "for a program, not a summary").choices([
        "json",
        "hostlist",
        "prometheus",
      ]),
    )
    .option("--host-name <pattern>", "a node's name in a hostlist, such as {cluster}-{node}");
  addReadFlags(addSourceFlags(addOutletFlags(command))).action(alerts);
}

async function alerts(files: string[], flags: AlertFlags): Promise<void> {
  const { readTimeOption } = await import("../core/time/option.js");
  const { checkDrainOptions } = await import("../fleet/outlets/drain-list.js");
  const { hasNewStoppage } = await import("../fleet/told/overdue.js");
  const { hasNewFault, isLoudFault } = await import("../fleet/told/standing.js");
  const { tellAlerts } = await import("../io/outlets/tell-alerts.js");
  const { printStanding } = await import("./alerts-output.js");
  const { metrics, cluster, clusters, leastChange, failOn, format, hostName, until } = flags;
  const outlets = outletsFrom(flags, "open");
  checkDrainOptions({ hostName });
  const print = async (standing: Standing): Promise<void> => {
    const isFailing =
      failOn === "new"
        ? hasNewFault(standing) || hasNewStoppage(standing)
        : standing.open.some(isLoudFault) || standing.clusters.some(({ overdue }) => overdue);
    // Set first, so that it holds even if the reader of our output leaves early.
    if (failOn && isFailing) process.exitCode = FAULT_FOUND;
    await printStanding(standing, flags);
  };
  // These formats hold no news, which therefore waits for a run that prints it.
  const printsNews = format !== "hostlist" && format !== "prometheus";
  const told = await tellAlerts(historiesOf(files, flags), {
    ...{ metrics, cluster, clusters, leastChange, site: await siteFrom(flags) },
    ...outlets,
    now: until === undefined ? undefined : new Date(readTimeOption("until", until, flags)),
    print: printsNews ? print : undefined,
  });
  if (!printsNews) await print(told);
  refuseUndelivered(told);
  if (failOn === "open" && process.exitCode !== FAULT_FOUND) refuseAllClear(told.notes);
}
