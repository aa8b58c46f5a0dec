import { group } from "d3-array";
import type { Series } from "../history/history";
import { FEWEST_PEERS } from "./peer-groups";

/**
 * Parts a cluster's series into those that measure the same thing: the same socket, GPU or
 * benchmark of each node. Only those have one scale and one noise. Names that no other node has,
 * such as serial numbers, tell nothing, so in a fleet those series go together.
 */
export function likeSeries(series: readonly Series[]): Series[][] {
  const isFleet = new Set(series.map(({ node }) => node)).size >= FEWEST_PEERS;
  const named = [...group(series, ({ cpu }) => cpu).values()];
  const unique = named.filter(({ length }) => length === 1).flat();
  const isSerial = isFleet && new Set(unique.map(({ node }) => node)).size >= FEWEST_PEERS;
  return isSerial ? [...named.filter(({ length }) => length > 1), unique] : named;
}
