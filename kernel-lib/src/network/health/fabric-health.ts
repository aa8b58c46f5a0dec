import { checkArgument } from "../../core/arguments";
import { atPlace, FleetlensError } from "../../core/error";
import { checkOptions } from "../../core/options";
import { somePortCounters, type PortCounters } from "../counters/port-counters";
import { someRoutes, type Routes } from "../routes/routes";
import { aTopology, type Topology } from "../topology/topology";
import { Comparison } from "./comparison";
import { examineRates } from "./degraded";
import { together } from "./examination";
import { examineCounters } from "./examine-counters";
import type { FabricHealth } from "./finding";
import { hierarchyOf } from "./hierarchy";
import { checkComparable } from "./mismatch";
import { examineMissing } from "./missing";
import { examineMoves } from "./moved";
import { examineRoutes } from "./routes";

export interface FabricHealthOptions {
  /** The same fabric at an earlier time, or as it was planned. */
  readonly before?: Topology;
  /** Two readings of the ports' totals or more, the earliest first. */
  readonly counters?: readonly PortCounters[];
  /** The switches' forwarding tables, from `readRoutes`. */
  readonly routes?: Routes;
}

/** Finds the sick cables of a fabric, and says what could not be judged. */
export function fabricHealth(topology: Topology, options: FabricHealthOptions = {}): FabricHealth {
  checkArgument("fabricHealth", topology, aTopology);
  checkOptions(options, {
    before: { ...aTopology, expected: "a topology, such as await readTopology(file) gives" },
    counters: somePortCounters,
    routes: someRoutes,
  });
  checkWhole(topology);
  if (options.before) checkWhole(options.before);
  const comparison = options.before && new Comparison(options.before, topology);
  if (comparison) checkComparable(comparison);
  const hierarchy = hierarchyOf(topology);
  const { findings, checked, judged, notes } = together([
    examineRates(hierarchy, comparison?.earlierRates()),
    examineMissing(hierarchy, comparison),
    ...(comparison ? [examineMoves(comparison)] : []),
    ...(options.counters ? [examineCounters(topology, options.counters)] : []),
    ...(options.routes ? [examineRoutes(topology, options.routes)] : []),
  ]);
  return {
    fabric: topology.name,
    cables: topology.links.length / 2,
    findings,
    checked,
    judged,
    notes: [...doubtsOn(topology), ...doubtsOn(options.before), ...notes],
  };
}

function doubtsOn(topology?: Topology): string[] {
  return topology?.survey?.doubts.map((doubt) => atPlace({ file: topology.name }, doubt)) ?? [];
}

/** What a cut file lacks would pass for missing cables, or go unseen. */
function checkWhole({ name, links, survey }: Topology): void {
  const gap = links.length === 0 ? "It has no cables." : survey?.gap;
  if (gap === undefined) return;
  throw new FleetlensError(
    `${gap} The file may be cut short, and a part of a fabric cannot be judged. Scan all of it again.`,
    { file: name },
  );
}
