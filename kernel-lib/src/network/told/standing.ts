import type { Acknowledgement } from "../../core/telling/news";
import type { CableFinding, FabricHealth } from "../health/finding";
import type { CableEvent, Hold, ToldFinding } from "./state";

/** A finding, under the id by which it is told. */
export interface OpenFinding extends CableFinding {
  readonly alert: string;
  /** The run that first found it. */
  readonly since: Date;
  readonly acknowledged: Acknowledgement | null;
  /** The reason, if an operator has accepted the cable as it is. */
  readonly accepted: string | null;
  /** Why it stays open, if this run did not find it. Its `link` is then null, and its evidence old. */
  readonly hold: Hold | null;
}

/** How a fabric stands after a run. Every outlet is written from this alone. */
export interface FabricStanding extends Pick<
  FabricHealth,
  "fabric" | "cables" | "checked" | "notes"
> {
  /** What is open, with faults before notices. */
  readonly findings: readonly OpenFinding[];
  /** What would be open, had it not been accepted. */
  readonly accepted: readonly OpenFinding[];
  /** The news. Without a state there is none. */
  readonly events: readonly CableEvent[];
  /** What is news beside the events, such as counters that can no longer be judged. */
  readonly newNotes: readonly string[];
  readonly now: Date;
}

/** `found` is what this run says of it, if anything. */
export function openFinding(told: ToldFinding, found?: CableFinding): OpenFinding {
  const { alert, trouble, since, acknowledged, accepted, hold } = told;
  return { alert, link: null, ...found, ...trouble, since, acknowledged, accepted, hold };
}

export const isLoudFault = ({ severity, acknowledged }: OpenFinding): boolean =>
  severity === "fault" && !acknowledged;

/** Whether the news has a fault open, and nobody has acknowledged or accepted that since. */
export function hasNewFault({ events, findings, accepted }: FabricStanding): boolean {
  const quiet = [...accepted, ...findings.filter(({ acknowledged }) => acknowledged)];
  const ids = new Set(quiet.map(({ alert }) => alert));
  return events.some(
    ({ alert, type, severity }) => severity === "fault" && type === "opened" && !ids.has(alert),
  );
}

export const isAnyJudged = ({ checked }: Pick<FabricHealth, "checked">): boolean =>
  Object.values(checked).some((count) => count > 0);
