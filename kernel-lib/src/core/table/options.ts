import { FleetlensError, quote } from "../error";

/** How to read what a table leaves open. */
export interface TableOptions {
  /** The zone of times that name none, such as "Europe/Paris" or "+02:00". UTC by default. */
  readonly timeZone?: string;
  /** Whether 03/04/2020 is in April ("dmy") or March ("mdy"). By default other rows settle it. */
  readonly dateOrder?: "dmy" | "mdy";
  /** By default other numbers settle whether 1,234 is about one or about a thousand. */
  readonly decimalMark?: "." | ",";
  /** Leave out and count the rows that cannot be read, instead of stopping at the first. */
  readonly skipBadRows?: boolean;
}

/** Names an option for users of the library and of the command line alike. */
export function theOption(name: string, flag?: string): string {
  const dashed = name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  return `the option ${name} (${flag ?? `--${dashed}`})`;
}

export function badOption(name: string, value: unknown, expected: string): FleetlensError {
  const isPlain = typeof value === "number" || typeof value === "boolean" || value === null;
  const other = isPlain ? String(value) : `this ${Array.isArray(value) ? "array" : typeof value}`;
  const given = typeof value === "string" ? quote(value) : other;
  return new FleetlensError(`The option ${name} takes ${expected}, not ${given}.`);
}
