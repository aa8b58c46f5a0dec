import { pairs, quantile } from "d3-array";
import { areMostly, isWord } from "../../core/table/cell-looks";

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

/** Each poll stamps its GPUs a few milliseconds apart, and the next comes much later. */
export function comesInBursts(times: Float64Array): boolean {
  const gaps = pairs(times, (earlier, later) => Math.abs(later - earlier));
  const poll = quantile(gaps, 0.95) ?? 0;
  return 3 * gaps.filter((gap) => gap < 100 && 5 * gap < poll).length > gaps.length;
}
