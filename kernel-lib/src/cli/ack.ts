import { Option, type Command } from "commander";
import { FleetlensError } from "../core/error";
import { formatMinute } from "../core/format";
import { encodingFlag } from "./read-flags";
import { printable, warn } from "./text";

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
    .description("quiet an alert until a date, or accept its new level")
    .argument("[alert]", "its id, the start of that, or one of its nodes; without it, list them")
    .requiredOption("--state <file>", "the state that fleetlens alerts keeps")
    .option("--reason <text>", "why, such as a ticket's number")
    .option("--until <time>", "when to tell it again, if it is still open")
    .addOption(new Option("--undo", "end the acknowledgement").conflicts(["until", "accept"]))
    .addOption(new Option("--accept", "take the new level as normal").conflicts("until"))
    .option("--changelog <file>", "the changelog that --accept adds to")
    .option("--time-zone <zone>", "the zone of --until and of the changelog (default: UTC)")
    .addOption(encodingFlag())
    .action(ack);
}

async function ack(name: string | undefined, flags: AckFlags): Promise<void> {
  const { readTimeOption } = await import("../core/time/option.js");
  const library = await import("../io/fleet/acknowledge.js");
  const { linesOf, openLine } = await import("./alerts-output.js");
  const { state, reason, until, undo, accept, changelog, timeZone, encoding } = flags;
  if (Boolean(accept) !== (changelog !== undefined))
    throw new FleetlensError("To accept an alert, give both --accept and --changelog FILE.");
  if (name === undefined) {
    if (accept ?? undo ?? until ?? reason)
      throw new FleetlensError("Name the alert, by its id or by one of its nodes.");
    const lines = library.toldAlerts(state).map(openLine);
    process.stdout.write(linesOf(lines.length > 0 ? lines : ["The state has no open alert."]));
    return;
  }
  const alert = library.toldAlert(state, name);
  let done: string;
  if (changelog !== undefined) {
    await library.acceptAlert(changelog, alert.alert, { state, reason, timeZone, encoding });
    const others = alert.wholeCluster
      ? ""
      : ", and may resolve other alerts of these nodes and metrics";
    done = `Accepted in ${changelog}. The next run that reads this changelog resolves it${others}.`;
  } else if (undo) {
    await library.unacknowledge(state, alert.alert);
    done = "It is no longer acknowledged.";
  } else if (reason === undefined || until === undefined) {
    throw new FleetlensError("Give both --reason TEXT and --until DATE, or --accept, or --undo.");
  } else {
    const end = new Date(readTimeOption("until", until, { timeZone }));
    await library.acknowledge(state, alert.alert, { reason, until: end });
    if (end < new Date()) warn("That end has passed, so it holds only in a replay with --until.");
    done = `Acknowledged until ${formatMinute(+end)}.`;
  }
  console.log(printable(openLine({ ...alert, acknowledged: null, acknowledgedNodes: [] })));
  console.log(printable(done));
}
