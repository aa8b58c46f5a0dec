import { withoutWebhooks } from "./secrets";

/** Where in the user's input something is. Lines count from 1. */
export interface Place {
  readonly file?: string;
  readonly line?: number;
  readonly column?: string;
}

/**
 * A fault in what the user gave or set up, as opposed to a bug. Its message has the place, the
 * cause and the remedy, so it is shown without a stack trace.
 */
export class FleetlensError extends Error {
  override readonly name: string = "FleetlensError";
  readonly place: Place;

  constructor(message: string, place: Place = {}) {
    super(atPlace(place, message));
    this.place = place.file ? { ...place, file: withoutWebhooks(place.file) } : place;
  }
}

/** A request that was refused for its size, and that may succeed in parts. */
export class TooMuchError extends FleetlensError {}

/** `stats.csv, line 3, column "node": message` */
export function atPlace({ file, line, column }: Place, message: string): string {
  const parts = [
    file,
    line === undefined ? undefined : `line ${line}`,
    column === undefined ? undefined : `column ${quote(column)}`,
  ].filter((part) => part !== undefined);
  const where = parts.length > 0 ? `${parts.join(", ")}: ` : "";
  return withoutWebhooks(`${where}${message}`);
}

const LONGEST_QUOTE = 80;

/** Users' text for a message: short, and with no control characters to reach a terminal. */
export function quote(text: string): string {
  return JSON.stringify(text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
