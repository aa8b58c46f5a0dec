import { Command } from "commander";
import { withoutWebhooks } from "../core/secrets";
import { packageVersion } from "../jupyter/locations";
import { addAckCommand } from "./ack";
import { addAlertsCommand } from "./alerts";
import { addCheckCommand } from "./check";
import { addCompareCommand } from "./compare";
import { addDemoCommand } from "./demo";
import { addDoctorCommand } from "./doctor";
import { addFabricCommand } from "./fabric";
import { reportFailure } from "./failure";
import { addIncidentsCommand } from "./incidents";
import { addIngestCommand } from "./ingest";
import { addInstallCommand, addUninstallCommand } from "./install";
import { addJobCommand } from "./job";
import { addLabCommand } from "./lab";
import { addMeasureCommand } from "./measure";
import { addPeersCommand } from "./peers";
import { addReportCommand } from "./report";
import { addRouteCommand } from "./route";
import { addRunCommand } from "./run";
import { addTopologyCommand } from "./topology";
import { addTrafficCommand } from "./traffic";
import { addTuneCommand } from "./tune";
import { writeOut } from "./write-out";

/** The value of a mistyped flag may be a secret, as in `--webhok=URL`, and cron mails errors. */
const withoutFlagValue = (error: string): string =>
  error.replace(/(unknown option '[^=']*)=.*'/s, "$1'");

/** Runs a command line, and sets the exit status. */
export async function runProgram(args: readonly string[]): Promise<void> {
  // Commander would not wait to see the help or the version written.
  const help: string[] = [];
  await createProgram((text) => help.push(text))
    .parseAsync(args, { from: "user" })
    .catch(reportFailure);
  await writeOut(help).catch(reportFailure);
}

/** Each command has a file, and loads what is heavy only when it runs. */
export function createProgram(onHelp: (text: string) => void = () => undefined): Command {
  const program = new Command("fleetlens")
    .description("Find the nodes of a compute cluster that changed.")
    .version(packageVersion())
    .showHelpAfterError("Add --help for the usage.")
    .configureOutput({
      writeOut: onHelp,
      outputError: (text, write) => write(withoutWebhooks(withoutFlagValue(text))),
    })
    .exitOverride();
  // Commands made with `program.command()` inherit these settings; `addCommand()` would not.
  addLabCommand(program);
  addMeasureCommand(program);
  addIngestCommand(program);
  addPeersCommand(program);
  addCompareCommand(program);
  addAlertsCommand(program);
  addAckCommand(program);
  addCheckCommand(program);
  addIncidentsCommand(program);
  addReportCommand(program);
  addRunCommand(program);
  addJobCommand(program);
  addTopologyCommand(program);
  addRouteCommand(program);
  addFabricCommand(program);
  addTrafficCommand(program);
  addTuneCommand(program);
  addDemoCommand(program);
  addInstallCommand(program);
  addUninstallCommand(program);
  addDoctorCommand(program);
  return program;
}
