import { checkArgument } from "../../core/arguments";
import { FleetlensError } from "../../core/error";
import { checkOptions, filledText } from "../../core/options";
import { chooseFindings } from "../../network/told/choose";
import { openFinding, type OpenFinding } from "../../network/told/standing";
import type { FabricState, ToldFinding } from "../../network/told/state";
import { FABRIC_STATE } from "../../network/told/state-format";
import {
  acknowledgementFrom,
  aReason,
  checkNotPassed,
  type AcknowledgeOptions,
} from "../outlets/acknowledgement";
import { stateFiles, type StateFiles } from "../outlets/state-file";

export const fabricStates: StateFiles<FabricState> = stateFiles(FABRIC_STATE);

/**
 * Quiets findings until a date, and gives them. `cable` is a port such as `leaf02[12]`, a node for all
 * of its cables, or a finding's id or the start of one.
 */
export async function acknowledgeCable(
  stateFile: string,
  cable: string,
  options: AcknowledgeOptions,
): Promise<OpenFinding[]> {
  const acknowledged = acknowledgementFrom(options);
  checkNotPassed(acknowledged, new Date());
  return mark("acknowledgeCable", stateFile, cable, { acknowledged, accepted: null });
}

/** Closes findings on a cable that is meant to be as it is, until it is mended or gets worse. */
export async function acceptCable(
  stateFile: string,
  cable: string,
  options: { readonly reason?: string } = {},
): Promise<OpenFinding[]> {
  checkOptions(options, { reason: aReason });
  const accepted = options.reason?.trim() ?? "";
  return mark("acceptCable", stateFile, cable, { acknowledged: null, accepted });
}

/** Undoes either of those. */
export async function unacknowledgeCable(stateFile: string, cable: string): Promise<OpenFinding[]> {
  return mark("unacknowledgeCable", stateFile, cable, { acknowledged: null, accepted: null });
}

/** The open and the accepted findings of a state, as its last run left them. */
export function toldFindings(stateFile: string): OpenFinding[] {
  return lasting(fabricStates.read(stateFile), stateFile).map((one) => openFinding(one));
}

async function mark(
  caller: string,
  file: string,
  cable: string,
  marks: Pick<ToldFinding, "acknowledged" | "accepted">,
): Promise<OpenFinding[]> {
  checkArgument(caller, cable, filledText("a state, and then a port, a node or a finding's id"));
  return fabricStates.change(file, (state) =>
    chooseFindings(lasting(state, file), cable, file).map((one) =>
      openFinding(Object.assign(one, marks)),
    ),
  );
}

function lasting({ lastRun, findings }: FabricState, file: string): ToldFinding[] {
  if (lastRun) return findings.filter(({ ended }) => !ended);
  throw new FleetlensError(
    "There is no state here. Run fleetlens fabric with this --state first.",
    { file },
  );
}
