import { dirname } from "node:path";
import { inspect, types } from "node:util";

/** The content of Jupyter's `error` message. Front ends show only the traceback. */
export interface Failure {
  readonly ename: string;
  readonly evalue: string;
  readonly traceback: readonly string[];
}

export const INTERRUPTED: Failure = plainFailure("Interrupted", "The cell was stopped.");

const KERNEL_PLACES = [__dirname, dirname(require.resolve("tslab")), "node:internal/", "node:vm:"];
const DEEPEST_CAUSE = 5;

function plainFailure(ename: string, evalue: string): Failure {
  return { ename, evalue, traceback: `${ename}: ${evalue}`.split("\n") };
}

export function failureOf(thrown: unknown, depth = 0): Failure {
  if (!isError(thrown)) {
    return plainFailure("Error", typeof thrown === "string" ? thrown : inspect(thrown));
  }
  // A cell may have set these to anything.
  const [name, message] = ([thrown.name, thrown.message] as unknown[]).map(String);
  const failure = plainFailure(name, message);
  // By name, since a notebook may load another copy of the library than the kernel did.
  if (name === "FleetlensError") return failure;

  const traceback = [...failure.traceback, ...framesOf(thrown)];
  if (thrown.cause !== undefined && depth < DEEPEST_CAUSE) {
    const [first, ...rest] = failureOf(thrown.cause, depth + 1).traceback;
    traceback.push(`Caused by ${first}`, ...rest);
  }
  return { ...failure, traceback };
}

/** For errors outside a cell's own flow, such as a timer's or a listener's. */
export function reportStrayError(thrown: unknown): void {
  process.stderr.write(`${failureOf(thrown).traceback.join("\n")}\n`);
}

/** Calls a listener so that its error stops neither the kernel nor the listeners after it. */
export function callSafely(listener: () => void): void {
  try {
    listener();
  } catch (error) {
    reportStrayError(error);
  }
}

function isError(value: unknown): value is Error {
  return value instanceof Error || types.isNativeError(value);
}

function framesOf({ stack }: Error): string[] {
  const frames = String(stack)
    .split("\n")
    .filter((line) => /^\s+at /.test(line))
    .filter((line) => !KERNEL_PLACES.some((place) => line.includes(place)))
    // Positions in a cell count lines of compiled code, and would mislead.
    .map((line) => line.replace(/(In\[\d+\]):\d+:\d+/, "$1"));
  return frames.filter((frame, index) => frame !== frames[index - 1]);
}
