#!/usr/bin/env node
import { CommanderError } from "commander";
import { FleetlensError } from "../core/error";

// 1 means "anomalies found" to a script, so nothing else may end with it, as Node's crashes do.
const BAD_INPUT = 2;
const CRASH = 70;

/** The reader has seen enough, as in `fleetlens check … | head`. */
function isClosedPipe(error: unknown): boolean {
  return error instanceof Error && "code" in error && error.code === "EPIPE";
}

function report(error: unknown): void {
  if (isClosedPipe(error)) return;
  if (error instanceof CommanderError) {
    // Commander has printed its message, the help or the version.
    process.exitCode = error.exitCode === 0 ? 0 : BAD_INPUT;
  } else if (error instanceof FleetlensError) {
    console.error(`fleetlens: ${error.message}`);
    process.exitCode = BAD_INPUT;
  } else {
    console.error("fleetlens: unexpected error. Please report it with the lines below.\n", error);
    process.exitCode = CRASH;
  }
}

async function main(): Promise<void> {
  const { createProgram } = await import("./program.js");
  await createProgram().parseAsync();
}

process.on("uncaughtException", (error) => {
  report(error);
  if (!isClosedPipe(error)) process.exit();
});
main().catch(report);
