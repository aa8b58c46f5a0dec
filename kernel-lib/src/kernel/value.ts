import { format } from "node:util";
import type { MimeBundle } from "./host";

/** The forms in which a cell's last value is shown. Undefined if it is not shown. */
export function present(value: unknown): MimeBundle | undefined {
  if (value === undefined || value === null) return undefined;
  // A danfo DataFrame or Series draws itself as a table; inspected, it shows its insides.
  const isDanfo = typeof value === "object" && "$isSeries" in value;
  return { "text/plain": isDanfo ? (value as { toString(): string }).toString() : format(value) };
}
