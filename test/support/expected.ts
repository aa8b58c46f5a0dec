import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { shared } from "./shared";

type Row = Record<string, unknown>;

/** For files with no quoted cell. */
export function parsePlainCsv(text: string): Record<string, string>[] {
  const [header, ...lines] = text.trimEnd().split(/\r?\n/);
  const columns = header.split(",");
  return lines.map((line) =>
    Object.fromEntries(line.split(",").map((cell, index) => [columns[index], cell])),
  );
}

/** The results that SciPy gives for the dahu data. */
export function expectedRows(name: string) {
  return parsePlainCsv(gunzipSync(readFileSync(shared("expected", `${name}.csv.gz`))).toString());
}

const EXACT = ["outlier", "n", "verdict"];
const CLOSE = ["value", "mean", "sd", "lower", "upper", "score"];

const keyOf = ({ cluster, node, cpu, jobid }: Row) => `${cluster}/${node}/${cpu}/${jobid}`;

function agrees(column: string, actual: unknown, expected: string) {
  const text = String(actual ?? "");
  if (EXACT.includes(column) || text === "" || expected === "") return text === expected;
  const target = Number(expected);
  return Math.abs(Number(text) - target) <= 1e-6 * Math.max(1, Math.abs(target));
}

/** A line for each cell of `expected` that `rows` does not match. */
export function mismatches(rows: readonly object[], expected: Record<string, string>[]): string[] {
  const byKey = new Map((rows as Row[]).map((row) => [keyOf(row), row]));
  return expected.flatMap((target) => {
    const row = byKey.get(keyOf(target));
    if (!row) return [`${keyOf(target)} is missing`];
    return [...EXACT, ...CLOSE]
      .filter((column) => !agrees(column, row[column], target[column] ?? ""))
      .map((column) => `${keyOf(target)} ${column}: ${row[column]}, not ${target[column]}`);
  });
}
