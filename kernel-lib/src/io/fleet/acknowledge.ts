import { checkArgument, objectWith } from "../../core/arguments";
import { FleetlensError } from "../../core/error";
import { anyText, checkOptions, filledText, isText } from "../../core/options";
import type { Acknowledgement } from "../../core/telling/news";
import { acceptanceOf } from "../../fleet/alerts/accept";
import { anAlert, type Alert, type Alerts } from "../../fleet/alerts/alert";
import { aHistory, chosenSeries, timeExtent, type History } from "../../fleet/history/history";
import {
  acknowledgementsIn,
  membersFor,
  type Acknowledgements,
} from "../../fleet/told/acknowledgements";
import { chooseAlert } from "../../fleet/told/choose";
import { openAlerts, type OpenAlert } from "../../fleet/told/standing";
import { openMembers, type AlertState, type Member } from "../../fleet/told/state";
import {
  acknowledgementFrom,
  checkNotPassed,
  type AcknowledgeOptions,
} from "../outlets/acknowledgement";
import { aStateFile } from "../outlets/state-file";
import { alertStates } from "./alert-state";
import { openLog } from "./log-file";

export interface AcceptOptions {
  /** The measurements in which the alert was found. They date the entry. */
  readonly history?: History;
  /** In place of those, the state that told it. The alert may then be given by its id or a node. */
  readonly state?: string;
  readonly reason?: string;
  /** Those of the changelog. By default they are the history's. */
  readonly timeZone?: string;
  readonly encoding?: string;
}

/**
 * Quiets the present nodes of an alert until a date. The state need not exist, nor know the alert,
 * unless that is given as text: its id, the start of that, or one of its nodes.
 */
export async function acknowledge(
  stateFile: string,
  alert: Alert | string,
  options: AcknowledgeOptions,
): Promise<Acknowledgement> {
  checkOpen("acknowledge", alert);
  const acknowledged = acknowledgementFrom(options);
  return alertStates.change(stateFile, (state) => {
    checkNotPassed(acknowledged, nowOf(state));
    for (const member of membersNamed(state, alert, stateFile)) member.acknowledged = acknowledged;
    return acknowledged;
  });
}

export async function unacknowledge(stateFile: string, alert: Alert | string): Promise<void> {
  checkOpen("unacknowledge", alert);
  await alertStates.change(stateFile, (state) => {
    for (const member of membersNamed(state, alert, stateFile)) member.acknowledged = null;
  });
}

export async function readAcknowledgements(
  stateFile: string,
  found: Alerts,
): Promise<Acknowledgements> {
  checkArgument("readAcknowledgements", stateFile, aStateFile);
  const someAlerts = objectWith("alerts, such as alerts(history) gives", "events", "open");
  checkArgument("readAcknowledgements", found, someAlerts);
  return Promise.resolve(acknowledgementsIn(alertStates.read(stateFile), found, new Date()));
}

/** Adds the changelog entry that accepts an alert's new level, or retires its silent nodes. */
export async function acceptAlert(
  changelogFile: string,
  given: Alert | string,
  options: AcceptOptions,
): Promise<void> {
  checkOpen("acceptAlert", given);
  checkArgument("acceptAlert", changelogFile, filledText("the path of a changelog"));
  const rules = { state: aStateFile, reason: anyText, timeZone: anyText, encoding: anyText };
  checkOptions(options, { history: aHistory, ...rules });
  const { history, state, reason, timeZone, encoding } = options;
  const alert = isText(given) && state !== undefined ? toldAlert(state, given) : given;
  const latest = isText(alert) ? undefined : latestOf(alert, options);
  if (isText(alert) || !latest) {
    throw new FleetlensError(
      "Give the option state, or an alert with the history in which it was found.",
    );
  }
  const log = await openLog(changelogFile, "changelog", { history, timeZone, encoding });
  await log.append([acceptanceOf(alert, { latest }, reason)]);
}

function latestOf({ cluster }: Alert, { history, state }: AcceptOptions): Date | undefined {
  if (history) return new Date(timeExtent(history, chosenSeries(history, { cluster }))[1]);
  if (state === undefined) return undefined;
  return alertStates.read(state).clusters.find((known) => known.cluster === cluster)?.latest;
}

/** The open alerts of a state, as its last run left them. */
export function toldAlerts(stateFile: string): OpenAlert[] {
  const state = alertStates.read(stateFile);
  if (state.clusters.length + state.alerts.length === 0) {
    throw new FleetlensError(
      "There is no state here. Run fleetlens alerts or fleetlens fabric with this --state first.",
      {
        file: stateFile,
      },
    );
  }
  return openAlerts(state.alerts, nowOf(state));
}

export function toldAlert(stateFile: string, name: string): OpenAlert {
  return chooseAlert(toldAlerts(stateFile), name, stateFile);
}

const nowOf = ({ replayedTo }: AlertState): Date => replayedTo ?? new Date();

function membersNamed(state: AlertState, alert: Alert | string, file: string): Member[] {
  if (!isText(alert)) return membersFor(state, alert);
  const { alert: id } = chooseAlert(openAlerts(state.alerts, nowOf(state)), alert, file);
  return state.alerts.filter((told) => told.alert === id).flatMap(openMembers);
}

function checkOpen(caller: string, alert: Alert | string): void {
  if (isText(alert)) return;
  checkArgument(caller, alert, anAlert);
  if (alert.resolved) throw new FleetlensError(`The alert ${alert.alert} is already resolved.`);
}
