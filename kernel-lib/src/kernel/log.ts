import { writeSync } from "node:fs";

/** Writes to Jupyter's log; `console` writes into a cell. */
export function log(text: string): void {
  writeSync(2, `fleetlens kernel: ${text}\n`);
}
