import type { AlertState } from "../../fleet/told/state";
import { ALERT_STATE } from "../../fleet/told/state-format";
import { stateFiles, type StateFiles } from "../outlets/state-file";

export const alertStates: StateFiles<AlertState> = stateFiles(ALERT_STATE);
