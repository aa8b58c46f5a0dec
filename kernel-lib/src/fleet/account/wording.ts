import { formatNumber, withUnit } from "../../core/format";
import { splitNumber } from "../../core/names";

const STRETCHES_NAMED = 6;

export function describeNodes({
  nodes,
  wholeCluster,
}: {
  readonly nodes: readonly string[];
  readonly wholeCluster?: boolean;
}): string {
  if (wholeCluster) return `all ${nodes.length} nodes`;
  const stretches = stretchesOf(nodes);
  const more = stretches.length > STRETCHES_NAMED ? `, … (${nodes.length} in all)` : "";
  return `node${nodes.length > 1 ? "s" : ""} ${stretches.slice(0, STRETCHES_NAMED).join(", ")}${more}`;
}

export function describeChange({
  name,
  unit,
  change,
  percent,
}: {
  readonly name: string;
  readonly unit: string;
  readonly change: number;
  readonly percent: number | null;
}): string {
  const amount = withUnit(formatNumber(Math.abs(change), 2), unit);
  const share = percent === null ? "" : ` (${formatNumber(Math.abs(percent), 2)}%)`;
  return `${name} ${change < 0 ? "down" : "up"} ${amount}${share}`;
}

/** Three or more consecutive names become `13–16`. */
function stretchesOf(names: readonly string[]): string[] {
  const stretches: string[][] = [];
  for (const name of names) {
    const last = stretches.at(-1);
    const [[stem, number], [lastStem, lastNumber]] = [name, last?.at(-1) ?? ""].map(splitNumber);
    if (last && stem === lastStem && number === lastNumber + 1) last.push(name);
    else stretches.push([name]);
  }
  return stretches.flatMap((run) => (run.length > 2 ? `${run[0]}–${run[run.length - 1]}` : run));
}
