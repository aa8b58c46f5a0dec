import { FleetlensError, quote } from "../../core/error";
import { countOf, formatCount } from "../../core/format";
import { theOption } from "../../core/options";
import type { Topology, TopologyNode } from "../topology/topology";
import type { Comparison } from "./comparison";
import { idsOf } from "./counterparts";
import { hierarchyOf, hostOf } from "./hierarchy";

/** Refuses an earlier topology that is not this fabric's past. */
export function checkComparable(comparison: Comparison): void {
  const { before, now } = comparison;
  const refuse = (cause: string): never => {
    throw new FleetlensError(`${cause} as ${theOption("before")}.`, { file: before.name });
  };
  const shared = tooLittleShared(comparison);
  if (shared !== undefined) {
    refuse(
      `This seems to be another fabric than ${quote(now.name)}, which has ${shared}. ` +
        "Give an earlier file of the same fabric",
    );
  }
  const [then, time] = [before.survey?.time, now.survey?.time];
  if (then !== undefined && time !== undefined && then > time) {
    refuse(
      `This scan of ${then} is newer than ${quote(now.name)}, of ${time}. Give the older of the two`,
    );
  }
}

/**
 * Sites reuse names such as leaf1, so GUIDs must agree where both files have them. Simulators reuse
 * GUIDs too, so the cables or the names must also agree.
 */
function tooLittleShared(comparison: Comparison): string | undefined {
  const { before, now, kept, counterparts } = comparison;
  const ofEach = <T>(get: (topology: Topology) => T): T[] => [get(before), get(now)];
  const isMost = (count: number, wholes: readonly { length: number }[]): boolean =>
    wholes.some(({ length }) => 2 * count >= length);
  const alike = (keyOf: (node: TopologyNode) => string): number =>
    before.nodes.filter(
      (node, old) => counterparts[old] >= 0 && keyOf(node) === keyOf(now.nodes[counterparts[old]]),
    ).length;

  const withGuids = ofEach(({ nodes }) => nodes.filter(({ id }) => id.startsWith("0x")));
  if (
    !isMost(
      alike(({ id }) => id),
      withGuids,
    )
  ) {
    const guids = new Set(withGuids[1].flatMap(idsOf));
    const count = withGuids[0].filter((node) => idsOf(node).some((id) => guids.has(id))).length;
    if (!isMost(count, withGuids))
      return `${formatCount(count)} of its ${countOf(withGuids[0].length, "GUID")}`;
  }
  const switches = ofEach((topology) => hierarchyOf(topology).switches);
  const cables = ofEach((topology) => hierarchyOf(topology).cables);
  const isSame =
    isMost(switches[0].filter((node) => !comparison.isGone(node)).length, switches) &&
    (isMost(kept.size, cables) || isMost(alike(hostOf), [before.nodes, now.nodes]));
  return isSame
    ? undefined
    : `${formatCount(kept.size)} of its ${countOf(cables[0].length, "cable")}`;
}
