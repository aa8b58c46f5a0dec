import { flatGroup } from "d3-array";
import { countOf, formatCount } from "../../core/format";
import { FINDING_KINDS, type FabricHealth, type FindingKind } from "./finding";

/** Which kinds were looked for, on how many cables. The notes say why not on more. */
export function describeCoverage({
  cables,
  checked,
}: Pick<FabricHealth, "cables" | "checked">): string[] {
  const countFor = (kind: FindingKind): number => Math.min(checked[kind] ?? 0, cables);
  // Moves are looked for whenever there is an earlier file.
  const nameOf = (kind: FindingKind): string =>
    kind === "missing" && checked.missing && !checked.moved ? "missing (by pattern only)" : kind;
  return flatGroup(FINDING_KINDS, countFor)
    .sort(([a], [b]) => b - a)
    .map(([count, kinds]) => {
      const where =
        count === cables ? "every cable" : `${formatCount(count)} of ${countOf(cables, "cable")}`;
      return `${count === 0 ? "Not checked" : `Checked on ${where}`}: ${kinds.map(nameOf).join(", ")}.`;
    });
}
