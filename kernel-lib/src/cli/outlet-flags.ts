import { Option, type Command } from "commander";
import { FleetlensError } from "../core/error";
import type { Delivery, OutletOptions } from "../io/outlets/outlets";

export type OutletFlags = Omit<OutletOptions<never>, "print">;

/** Adds the state that tells news once, and the places where it is told. */
export function addOutletFlags(command: Command): Command {
  command.option("--state <file>", "remember what was told there, and tell only what is new");
  const outlets = [
    new Option("--textfile <file>", "write the metrics for node_exporter there, in one step"),
    new Option("--webhook <url>", "post news to Slack or Mattermost (or FLEETLENS_WEBHOOK_URL)"),
    new Option("--webhook-file <file>", "the same, with the URL in a file").conflicts("webhook"),
    new Option("--alertmanager <url>", "send open faults to this Alertmanager"),
  ];
  for (const flag of outlets) command.addOption(flag.helpGroup("Outlets:"));
  return command;
}

/** `anyOpen` is the command's value of `--fail-on` that needs no state. */
export function outletsFrom(
  flags: OutletFlags & { readonly failOn?: string },
  anyOpen: string,
): OutletFlags {
  const { state, textfile, webhook, webhookFile, alertmanager, failOn } = flags;
  if (failOn === "new" && state === undefined) {
    throw new FleetlensError(
      `Only a state can tell what is new. Add --state FILE, or use --fail-on ${anyOpen}.`,
    );
  }
  return { state, textfile, webhook, webhookFile, alertmanager };
}

export function refuseUndelivered({ undelivered }: Delivery): void {
  if (undelivered.length > 0)
    throw new FleetlensError(`${undelivered.join("\n")}\nThe next run will try again.`);
}
