import type { Arrangement } from "./arrange";
import type { History } from "./history";
import type { MetricSource } from "./metric-sources";
import type { Part } from "./part";

/** Why a table's row failed; empty if it did not. */
export function reasonAt({ reasons }: Part, row: number): string {
  return reasons ? reasons.texts[reasons.codes[row]] : "";
}

/** A run has failed if any of the rows that make it up says so. */
export function failedRuns(
  parts: readonly Part[],
  { targets, time }: Arrangement,
): Pick<History, "failed"> {
  const telling = parts.filter((part) => part.table.failed ?? part.reasons);
  const failed = new Uint8Array(telling.length > 0 ? time.length : 0);
  for (const part of telling) {
    const { table, offset } = part;
    for (let row = 0; row < table.length; row++)
      if (table.failed?.[row] || reasonAt(part, row) !== "") failed[targets[offset + row]] = 1;
  }
  return failed.includes(1) ? { failed } : {};
}

/** Whether any table says why a run failed, and so of which metric. */
export function statesFailures({ reasons }: Part): boolean {
  return reasons?.codes.some((code) => reasons.texts[code] !== "") ?? false;
}

/** The rows of the history in which one metric failed, each with its reason. */
export function failuresOf(
  sources: readonly MetricSource[],
  { targets }: Arrangement,
): Map<number, string> {
  const failures = new Map<number, string>();
  for (const { part, rows, values } of sources) {
    const { table, offset } = part;
    if (!table.failed && !part.reasons) continue;
    for (const row of rows ?? values.keys()) {
      const reason = reasonAt(part, row) || (table.failed?.[row] ? "failed" : "");
      if (reason !== "") failures.set(targets[offset + row], reason);
    }
  }
  return failures;
}
