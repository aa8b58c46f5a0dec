import { group, pairs, quantile } from "d3-array";
import { FleetlensError } from "../../core/error";
import { areMostly, isWord } from "../../core/table/cell-looks";
import type { Table, ValueColumn } from "../../core/table/table";
import { combine } from "./combine";

const FIELD =
  /^(?:(?:temperature|utilization)\.(?:gpu|memory)|(?:power|clocks|ecc|pcie)\.[a-z_.]+|memory\.(?:used|free|total)|fan\.speed)(?: \[.*\])?$/;
/** Others may write `power.dram` or `memory.used`, but not these. */
const OWN_FIELD = /\.gpu\b|^power\.draw|^clocks\.| \[(?:MiB|%)\]$/;
const IDENTITIES = ["index", "pci.bus_id", "uuid", "serial"];

/** Whether this is the header of `nvidia-smi --query-gpu=… --format=csv`. */
export function isNvidiaSmi(header: readonly string[]): boolean {
  return header.some((name) => FIELD.test(name) && OWN_FIELD.test(name));
}

/** The column that tells the GPUs of such a log apart. */
export function gpuColumn(header: readonly string[]): number | undefined {
  if (!isNvidiaSmi(header)) return undefined;
  return IDENTITIES.map((name) => header.indexOf(name)).find((column) => column >= 0);
}

/** Whether nvidia-smi itself writes this column of text, which is then not the node. */
export function describesGpu(name: string, cells: readonly string[]): boolean {
  const isField = /^(?:name|pstate|\w+_mode|\w+\.[\w.]+)$/.test(name);
  return IDENTITIES.includes(name) || (isField && areMostly(cells, isWord));
}

/** Refuses a log in which the GPUs of a node would be read as one series. */
export function refuseUnnamedGpus({ name, header, columns }: Table): void {
  const times = columns.find((column): column is ValueColumn => column.kind === "time");
  if (!times || !isNvidiaSmi(header) || gpuColumn(header) !== undefined) return;
  const { codes } = combine(columns.filter((column) => column.kind === "text"));
  const series = group(times.values, (_, row) => codes[row]);
  if (![...series.values()].some(comesInBursts)) return;
  throw new FleetlensError(
    "This looks like nvidia-smi's log of several GPUs, and no column tells them apart. " +
      "Add index to its --query-gpu.",
    { file: name },
  );
}

/** Each poll stamps its GPUs a few milliseconds apart, and the next comes much later. */
function comesInBursts(times: readonly number[]): boolean {
  const gaps = pairs(times, (earlier, later) => Math.abs(later - earlier));
  const poll = quantile(gaps, 0.95) ?? 0;
  return 3 * gaps.filter((gap) => gap < 100 && 5 * gap < poll).length > gaps.length;
}
