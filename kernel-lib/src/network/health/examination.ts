import type { Topology } from "../topology/topology";
import { FINDING_KINDS, type CableFinding, type Examination, type FindingKind } from "./finding";

/** Says that a kind of finding was looked for on some cables, each given by one of its links. */
export function judging(
  { links }: Topology,
  kind: FindingKind,
  cables: readonly number[],
): Pick<Examination, "checked" | "judged"> {
  if (cables.length === 0) return { checked: {}, judged: {} };
  const marks = new Uint8Array(links.length);
  for (const link of cables) marks[link] = marks[links.reverse[link]] = 1;
  return { checked: { [kind]: cables.length }, judged: { [kind]: marks } };
}

/** Examinations for different kinds, as one. Findings of one kind and severity keep their order. */
export function together(parts: readonly Examination[]): Examination {
  const rank = ({ severity, kind }: CableFinding): number =>
    FINDING_KINDS.indexOf(kind) + (severity === "fault" ? 0 : FINDING_KINDS.length);
  return {
    findings: parts.flatMap(({ findings }) => findings).sort((a, b) => rank(a) - rank(b)),
    checked: Object.fromEntries(parts.flatMap(({ checked }) => Object.entries(checked))),
    judged: Object.fromEntries(parts.flatMap(({ judged }) => Object.entries(judged))),
    notes: parts.flatMap(({ notes }) => notes),
  };
}
