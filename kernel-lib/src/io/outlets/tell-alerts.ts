import { checkArgument } from "../../core/arguments";
import { FleetlensError } from "../../core/error";
import { unknownName } from "../../core/names";
import { namesGiven } from "../../core/options";
import { readTimeOption, type TimeOption } from "../../core/time/option";
import { alerts, type AlertOptions } from "../../diagnose/alerts";
import { checkWatchOptions } from "../../fleet/account/watched";
import type { Alerts } from "../../fleet/alerts/alert";
import { mergeAlerts } from "../../fleet/alerts/find";
import { aHistory, type History } from "../../fleet/history/history";
import { itemsOf, SYNTHETIC } from "../../fleet/outlets/news";
import { prometheusText } from "../../fleet/outlets/prometheus";
import { readingOf, type Reading } from "../../fleet/told/reading";
import type { Standing } from "../../fleet/told/standing";
import type { ToldEvent } from "../../fleet/told/state";
import { backlogOf, standingWithoutState, takeStock, type Run } from "../../fleet/told/take-stock";
import { alertStates } from "../fleet/alert-state";
import { sendAlerts } from "./fleet-alertmanager";
import { OUTLET_OPTIONS, Outlets, type Delivery, type OutletOptions } from "./outlets";

export interface TellOptions extends AlertOptions, OutletOptions<Standing> {
  /** For a replay: the time in the past by which acknowledgements end and data is overdue. */
  readonly now?: TimeOption;
}

export interface Told extends Standing, Delivery {}

const OWN = [...OUTLET_OPTIONS, "now"];

/**
 * Finds alerts, and tells each outlet what it has not been told. It takes one history, or one for
 * each cluster as `readClusters` gives them.
 */
export async function tellAlerts(
  histories: History | AsyncIterable<History>,
  options: TellOptions = {},
): Promise<Told> {
  checkWatchOptions(options, ["site", ...OWN]);
  // Whatever is mistyped or damaged is refused before the long read.
  const outlets = new Outlets<ToldEvent, Standing>(options, prometheusText);
  const { state: file } = options;
  if (file !== undefined) alertStates.read(file);
  const past = options.now === undefined ? Infinity : readTimeOption("now", options.now);
  const replayedTo = past < Date.now() ? new Date(past) : null;
  const run = await runOn(histories, options, replayedTo ?? new Date());
  if (file === undefined) return outlets.show(standingWithoutState(run));

  return alertStates.change(file, (state, save) => {
    const stock = takeStock(state, run);
    const { standing, allOpen, stoppages } = stock;
    state.replayedTo = replayedTo;
    return outlets.tell(
      {
        standing,
        urgentNotes: stoppages,
        backlog: backlogOf(stock),
        title: `fleetlens alerts${standing.synthetic ? `. ${SYNTHETIC}` : ""}`,
        itemsOf: (events) => itemsOf(events, allOpen),
        toAlertmanager: (api) => sendAlerts(api, state, stock, save),
      },
      state.outlets,
      save,
    );
  });
}

async function runOn(
  histories: History | AsyncIterable<History>,
  options: TellOptions,
  now: Date,
): Promise<Run> {
  const subjects = Object.fromEntries(
    Object.entries(options).filter(([name]) => !OWN.includes(name)),
  ) as AlertOptions;
  const isSeveral = Symbol.asyncIterator in Object(histories);
  const chosen = namesGiven(options, "cluster");
  const offered: string[] = [];
  const parts: Alerts[] = [];
  const readings = new Map<string, Reading>();
  for await (const history of isSeveral
    ? (histories as AsyncIterable<History>)
    : [histories as History]) {
    checkArgument("tellAlerts", history, aHistory);
    const clusters = history.clusters.filter((name) => chosen?.includes(name) ?? true);
    offered.push(...history.clusters);
    if (clusters.length === 0) continue;
    const found = alerts(history, { ...subjects, cluster: undefined, clusters });
    parts.push(found);
    for (const coverage of found.clusters)
      readings.set(coverage.cluster, readingOf(history, coverage, now));
  }
  if (offered.length === 0) throw new FleetlensError("There are no measurements to judge.");
  const unknown = chosen?.find((name) => !offered.includes(name));
  if (unknown !== undefined) throw unknownName("cluster", unknown, offered);
  return { found: mergeAlerts(parts), readings, now, subjects };
}
