import { Option, type Command } from "commander";
import { FleetlensError } from "../core/error";
import { formatMinute } from "../core/format";
import type { Acknowledgement } from "../core/telling/news";
import { encodingFlag } from "./read-flags";
import { linesOf, warn } from "./text";
import { writeOut } from "./write-out";

interface AckFlags {
  readonly state: string;
  readonly reason?: string;
  readonly until?: string;
  readonly undo?: true;
  readonly accept?: true;
  readonly changelog?: string;
  readonly timeZone?: string;
  readonly encoding?: string;
}

export function addAckCommand(program: Command): void {
  program
    .command("ack")
    .description("quiet an alert or a sick cable until a date, or accept it")
    .argument("[alert]", "its id, the start of that, a node or a port; without it, list them")
    .requiredOption("--state <file>", "the state that fleetlens alerts or fleetlens fabric keeps")
    .option("--reason <text>", "why, such as a ticket's number")
    .option("--until <time>", "when to tell it again, if it is still open")
    .addOption(new Option("--undo", "end the acknowledgement").conflicts(["until", "accept"]))
    .addOption(
      new Option("--accept", "take the new level or the cable as normal").conflicts("until"),
    )
    .option("--changelog <file>", "the changelog that --accept adds an alert to")
    .option("--time-zone <zone>", "the zone of --until and of the changelog (default: UTC)")
    .addOption(encodingFlag())
    .action(ack);
}

async function ack(name: string | undefined, flags: AckFlags): Promise<void> {
  const { kindOfStateFile } = await import("../io/outlets/state-file.js");
  const { state, reason, until, undo, accept } = flags;
  if (name === undefined && (accept ?? undo ?? until ?? reason))
    throw new FleetlensError("Name the alert, by its id or by one of its nodes.");
  const act = kindOfStateFile(state) === "fabric" ? ackCable : ackAlert;
  await writeOut([linesOf(await act(name, flags))]);
}

async function ackAlert(name: string | undefined, flags: AckFlags): Promise<string[]> {
  const library = await import("../io/fleet/acknowledge.js");
  const { openLine } = await import("./alerts-output.js");
  const { state, reason, undo, accept, changelog, timeZone, encoding } = flags;
  if (Boolean(accept) !== (changelog !== undefined))
    throw new FleetlensError("To accept an alert, give both --accept and --changelog FILE.");
  if (name === undefined) {
    const lines = library.toldAlerts(state).map(openLine);
    return lines.length > 0 ? lines : ["The state has no open alert."];
  }
  const alert = library.toldAlert(state, name);
  const line = openLine({ ...alert, acknowledged: null, acknowledgedNodes: [] });
  if (changelog !== undefined) {
    await library.acceptAlert(changelog, alert.alert, { state, reason, timeZone, encoding });
    const others = alert.wholeCluster
      ? ""
      : ", and may resolve other alerts of these nodes and metrics";
    return [
      line,
      `Accepted in ${changelog}. The next run that reads this changelog resolves it${others}.`,
    ];
  }
  if (undo) {
    await library.unacknowledge(state, alert.alert);
    return [line, "It is no longer acknowledged."];
  }
  const { until } = await library.acknowledge(state, alert.alert, await acknowledgementOf(flags));
  if (until < new Date()) warn("That end has passed, so it holds only in a replay with --until.");
  return [line, `Acknowledged until ${formatMinute(+until)}.`];
}

async function ackCable(name: string | undefined, flags: AckFlags): Promise<string[]> {
  const library = await import("../io/network/fabric-state.js");
  const { findingLine } = await import("./fabric-output.js");
  const { state, reason, undo, accept, changelog } = flags;
  if (changelog !== undefined)
    throw new FleetlensError("A cable is accepted in the state itself. Leave out --changelog.");
  if (name === undefined) {
    const lines = library.toldFindings(state).map(findingLine);
    return lines.length > 0 ? lines : ["The state has no open finding."];
  }
  const changed = undo
    ? library.unacknowledgeCable(state, name)
    : accept
      ? library.acceptCable(state, name, { reason })
      : library.acknowledgeCable(state, name, await acknowledgementOf(flags));
  return (await changed).map(findingLine);
}

async function acknowledgementOf({ reason, until, timeZone }: AckFlags): Promise<Acknowledgement> {
  const { readTimeOption } = await import("../core/time/option.js");
  if (reason === undefined || until === undefined)
    throw new FleetlensError("Give both --reason TEXT and --until DATE, or --accept, or --undo.");
  return { reason, until: new Date(readTimeOption("until", until, { timeZone })) };
}
