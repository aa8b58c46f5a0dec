import { inspect, types } from "node:util";
import { framesOf } from "./frames";

/** The content of Jupyter's `error` message. Front ends show only the traceback. */
export interface Failure {
  readonly ename: string;
  readonly evalue: string;
  readonly traceback: readonly string[];
}

export const INTERRUPTED: Failure = plainFailure("Interrupted", "The cell was stopped.");

const DEEPEST_CAUSE = 5;

function plainFailure(ename: string, evalue: string): Failure {
  return { ename, evalue, traceback: `${ename}: ${evalue}`.split("\n") };
}

export function failureOf(thrown: unknown, depth = 0): Failure {
  if (!isError(thrown)) {
    const failure = plainFailure("Error", typeof thrown === "string" ? thrown : inspect(thrown));
    return { ...failure, traceback: [...failure.traceback, ...framesOf(thrown)] };
  }
  // A cell may have set these to anything.
  const [name, message] = ([thrown.name, thrown.message] as unknown[]).map(String);
  const failure = plainFailure(name, name === "TypeError" ? asTyped(message) : message);
  // By name, since a notebook may load another copy of the library than the kernel did.
  const isExplained = name === "FleetlensError";
  const frames = framesOf(thrown, String(thrown.stack), isExplained);
  const traceback = [...failure.traceback, ...frames];
  if (!isExplained && thrown.cause !== undefined && depth < DEEPEST_CAUSE) {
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

/** Node quotes the compiled code, in which a notebook's `x` is `exports.x` or `(0 , exports.x)`. */
function asTyped(message: string): string {
  return message
    .replace(/\(0 , exports\.([^\s)]+)\)/g, "$1")
    .replace(/(?<![\w.])exports\.(?=.* (is not|as it is) )/g, "");
}

function isError(value: unknown): value is Error {
  return value instanceof Error || types.isNativeError(value);
}
