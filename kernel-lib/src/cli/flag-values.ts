import { InvalidArgumentError } from "commander";

/** Ranges are left to the library, so that a flag and its option give the same message. */
export function parseNumber(text: string): number {
  if (text.trim() !== "" && !Number.isNaN(Number(text))) return Number(text);
  throw new InvalidArgumentError("It must be a number.");
}

/** `--flag a,b --flag c` gives a, b and c. */
export function parseNames(text: string, earlier: readonly string[] = []): readonly string[] {
  return [...earlier, ...text.split(",").map((name) => name.trim())];
}

/** `--flag a --flag b` gives a and b. Unlike `<files...>`, it leaves the arguments after it alone. */
export function parseFiles(file: string, earlier: readonly string[] = []): readonly string[] {
  return [...earlier, file];
}
