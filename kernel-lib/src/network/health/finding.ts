import type { CableEnds } from "../topology/cable-ends";

export const FINDING_KINDS = [
  "missing",
  "flapping",
  "errors",
  "degraded",
  "loop",
  "no-route",
  "moved",
  "congested",
] as const;

export type FindingKind = (typeof FINDING_KINDS)[number];

/** One thing that is wrong with one cable. */
export interface CableFinding {
  readonly kind: FindingKind;
  readonly severity: "fault" | "notice";
  /** A switch comes before a host. For a congested cable, the end that waits comes first. */
  readonly ends: CableEnds;
  /** The other cables that it stands for, if a switch, a rack or a host is gone with several. */
  readonly alsoGone?: readonly CableEnds[];
  /** The link on which `ends[0]` sends, as an index into the topology; null if the cable is gone. */
  readonly link: number | null;
  /** The hosts that reach the rest of the fabric through it, in natural order. */
  readonly hosts: readonly string[];
  /** What was seen, in sentences. */
  readonly evidence: string;
  /** What to try, in sentences. */
  readonly remedy: string;
  /** The readings between which its counters grew, if they have times. */
  readonly during?: { readonly from: Date; readonly to: Date };
}

export function cablesNamedBy(finding: Pick<CableFinding, "ends" | "alsoGone">): CableEnds[] {
  return [finding.ends, ...(finding.alsoGone ?? [])];
}

/** The outcome of looking for some kinds of finding. */
export interface Examination {
  /** Faults before notices, and the worst first. */
  readonly findings: readonly CableFinding[];
  /** For each kind that could be looked for, on how many cables. Any other kind was not checked. */
  readonly checked: Readonly<Partial<Record<FindingKind, number>>>;
  /**
   * For each of those kinds, which cables: 1 at both links of each. A fault is told as mended only on
   * such a cable, so one with a counter that is stuck, was reset or was not read twice has a 0.
   */
  readonly judged: Readonly<Partial<Record<FindingKind, Uint8Array>>>;
  /** What was left out, or could not be judged, in sentences. "No finding" says nothing of these. */
  readonly notes: readonly string[];
}

export interface FabricHealth extends Examination {
  /** The topology's name. */
  readonly fabric: string;
  readonly cables: number;
}
