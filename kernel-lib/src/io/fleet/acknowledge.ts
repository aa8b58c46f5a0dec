import { checkArgument, objectWith } from "../../core/arguments";
import { FleetlensError } from "../../core/error";
import { formatMinute } from "../../core/format";
import { anyText, checkOptions, isText, required, rule } from "../../core/options";
import { readTimeOption, type TimeOption } from "../../core/time/option";
import { acceptanceOf } from "../../fleet/alerts/accept";
import { anAlert, type Alert, type Alerts } from "../../fleet/alerts/alert";
import { aHistory, timeExtent, chosenSeries, type History } from "../../fleet/history/history";
import {
  acknowledgementsIn,
  membersFor,
  type Acknowledgements,
} from "../../fleet/told/acknowledgements";
import type { Acknowledgement } from "../../fleet/told/state";
import { aStateFile, changeState, readState } from "./alert-state";
import { openLog } from "./log-file";

export interface AcknowledgeOptions {
  readonly reason: string;
  /** A date alone means the start of that day, in UTC. */
  readonly until: TimeOption;
}

export interface AcceptOptions {
  /** The measurements in which the alert was found. They date the entry. */
  readonly history: History;
  readonly reason?: string;
}

const aReason = rule("a few words on why", (value) => isText(value) && value.trim() !== "");
const anEnd = rule('a date, such as "2030-03-01"', () => true);

/** Quiets the present nodes of an alert until a date. The state need not exist, nor know the alert. */
export async function acknowledge(
  stateFile: string,
  alert: Alert,
  options: AcknowledgeOptions,
): Promise<Acknowledgement> {
  checkOpen("acknowledge", alert);
  checkOptions(options, { reason: required(aReason), until: required(anEnd) });
  const until = new Date(readTimeOption("until", options.until));
  return changeState(stateFile, (state) => {
    if (until <= (state.replayedTo ?? new Date())) {
      throw new FleetlensError(`The end, ${formatMinute(+until)}, has passed. Give a later one.`);
    }
    const acknowledged = { reason: options.reason.trim(), until };
    for (const member of membersFor(state, alert)) member.acknowledged = acknowledged;
    return acknowledged;
  });
}

export async function unacknowledge(stateFile: string, alert: Alert): Promise<void> {
  checkOpen("unacknowledge", alert);
  await changeState(stateFile, (state) => {
    for (const member of membersFor(state, alert)) member.acknowledged = null;
  });
}

export async function readAcknowledgements(
  stateFile: string,
  found: Alerts,
): Promise<Acknowledgements> {
  checkArgument("readAcknowledgements", stateFile, aStateFile);
  const someAlerts = objectWith("alerts, such as alerts(history) gives", "events", "open");
  checkArgument("readAcknowledgements", found, someAlerts);
  return Promise.resolve(acknowledgementsIn(readState(stateFile), found, new Date()));
}

/** Adds the changelog entry that accepts an alert's new level, or retires its silent nodes. */
export async function acceptAlert(
  changelogFile: string,
  alert: Alert,
  options: AcceptOptions,
): Promise<void> {
  checkOpen("acceptAlert", alert);
  checkOptions(options, { history: required(aHistory), reason: anyText });
  const { history, reason } = options;
  const [, latest] = timeExtent(history, chosenSeries(history, { cluster: alert.cluster }));
  const log = await openLog(changelogFile, "changelog", { history });
  await log.append([acceptanceOf(alert, { latest: new Date(latest) }, reason)]);
}

function checkOpen(caller: string, alert: Alert): void {
  checkArgument(caller, alert, anAlert);
  if (alert.resolved) throw new FleetlensError(`The alert ${alert.alert} is already resolved.`);
}
