import { FleetlensError } from "../core/error";
import { refuseAllClear } from "../core/table/bad-rows";
import type { Comparison, Estimate } from "../fleet/compare/comparison";
import {
  compareHeadline,
  describeChanges,
  describeEstimate,
  subjectNamer,
} from "../fleet/compare/describe";
import { SYNTHETIC_LABEL } from "../views/shared/captions";
import { formatTable, labelledCsv, printable } from "./text";

const COLUMNS =
  "cluster node cpu part metric unit before after runsBefore runsAfter percent lower upper severity".split(
    " ",
  );

export function comparisonText(
  comparison: Comparison,
  { format, all }: { format?: string; all?: boolean },
): string {
  const { rows, notes, synthetic } = comparison;
  if (format === "json") return `${JSON.stringify(comparison)}\n`;
  if (format === "csv") return labelledCsv(COLUMNS, comparison);
  const nameOf = subjectNamer(comparison);
  const everyRow = (): string[] =>
    formatTable([
      ["metric", "node", "change", ""],
      ...rows.map((row) => [nameOf(row), row.node, describeEstimate(row), row.severity ?? ""]),
    ]);
  const lines = [
    ...(synthetic ? [`${SYNTHETIC_LABEL}.`] : []),
    `${compareHeadline(comparison)}:`,
    "",
    ...describeChanges(comparison).flatMap(([first, ...rest]) => [
      first,
      ...rest.map((text) => `  ${text}`),
    ]),
    ...(all ? ["", ...everyRow()] : []),
    ...(notes.length > 0 ? ["", ...notes.map((note) => `Note: ${note}`)] : []),
  ];
  return lines.map((line) => `${printable(line)}\n`).join("");
}

export function hasFault({ fleet, rows, failing }: Comparison): boolean {
  return failing.length > 0 || [...fleet, ...rows].some(({ severity }) => severity === "fault");
}

/** Status 0 would be an all-clear. */
export function refuseUnjudged(comparison: Comparison): void {
  const isOpen = ({ changeLower }: Estimate): boolean => changeLower === null;
  if (hasFault(comparison)) return;
  refuseAllClear(comparison.notes);
  if (![...comparison.fleet, ...comparison.rows].some(isOpen)) return;
  throw new FleetlensError(
    "Some changes have no interval, so --fail-on has no answer. Run the benchmark more often.",
  );
}
