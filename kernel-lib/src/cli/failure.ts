import { CommanderError } from "commander";
import { FleetlensError } from "../core/error";
import { isOutOfRoom, MAKE_ROOM } from "../io/files/room";

// 1 means "anomalies found" to a script, so nothing else may end with it, as Node's crashes do.
const BAD_INPUT = 2;
const CRASH = 70;

/** The reader has seen enough, as in `fleetlens check … | head`. */
export function isClosedPipe(error: unknown): boolean {
  return error instanceof Error && "code" in error && error.code === "EPIPE";
}

/** Says what went wrong, and sets the exit code. */
export function reportFailure(error: unknown): void {
  if (isClosedPipe(error)) return;
  if (error instanceof CommanderError) {
    // Commander has printed its message, the help or the version.
    process.exitCode = error.exitCode === 0 ? 0 : BAD_INPUT;
  } else if (error instanceof FleetlensError) {
    console.error(`fleetlens: ${error.message}`);
    process.exitCode = BAD_INPUT;
  } else if (isOutOfRoom(error)) {
    console.error(`fleetlens: Cannot write (${error.message}). ${MAKE_ROOM}`);
    process.exitCode = BAD_INPUT;
  } else {
    console.error("fleetlens: unexpected error. Please report it with the lines below.\n", error);
    process.exitCode = CRASH;
  }
}
