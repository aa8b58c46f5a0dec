import { checkOptions, filledText, numberFrom } from "../../core/options";
import { DAY } from "../../core/time/zones";
import { fabricHealth, type FabricHealthOptions } from "../../network/health/fabric-health";
import { ALERT_NAME, alertmanagerAlert, fabricPrometheusText } from "../../network/told/outlets";
import type { Run } from "../../network/told/reconcile";
import type { FabricStanding } from "../../network/told/standing";
import type { CableEvent } from "../../network/told/state";
import { standingWithoutState, takeStock } from "../../network/told/take-stock";
import { itemsOf } from "../../network/told/wording";
import type { Topology } from "../../network/topology/topology";
import { fabricStates } from "../network/fabric-state";
import { sendFaults } from "./alertmanager";
import { OUTLET_OPTIONS, Outlets, type Delivery, type OutletOptions } from "./outlets";

export interface TellFabricOptions extends FabricHealthOptions, OutletOptions<FabricStanding> {
  /** What the outlets call the fabric. By default it is the topology's name on the state's first run. */
  readonly name?: string;
  /** How long a cable's counters must be seen to stand still before it is mended. Default: 24. */
  readonly quietHours?: number;
}

export interface ToldFabric extends FabricStanding, Delivery {}

const RULES = { name: filledText("a name"), quietHours: numberFrom(0) };

/**
 * Judges a fabric as `fabricHealth` does, and tells each outlet what it has not been told.
 *
 * @example
 * await tellFabric(await readTopology("today.ibnetdiscover"), { state: "fabric-state.json" });
 */
export async function tellFabric(
  topology: Topology,
  options: TellFabricOptions = {},
): Promise<ToldFabric> {
  checkOptions(options, RULES, ["before", "counters", "routes", ...OUTLET_OPTIONS]);
  const outlets = new Outlets<CableEvent, FabricStanding>(options, fabricPrometheusText);
  const { before, counters, routes, name, quietHours = 24, state: file } = options;
  const health = fabricHealth(topology, { before, counters, routes });
  const runOf = (usualName = health.fabric): Run => ({
    topology,
    health,
    given: { before: Boolean(before), counters: Boolean(counters), routes: Boolean(routes) },
    read: periodOf(counters),
    quiet: (quietHours * DAY) / 24,
    fabric: name ?? usualName,
    now: new Date(),
  });
  if (file === undefined) return outlets.show(standingWithoutState(runOf()));

  return fabricStates.change(file, (state, save) => {
    const run = runOf(state.lastRun?.fabric);
    const interval = +run.now - +(state.lastRun?.time ?? run.now);
    const stock = takeStock(state, run, file);
    const faults = stock.standing.findings.filter(({ severity }) => severity === "fault");
    const bodyOf = (ids: ReadonlySet<string>, clock: Date): object[] =>
      state.findings
        .filter(({ alert }) => ids.has(alert))
        .map((told) => alertmanagerAlert(told, interval, clock));
    return outlets.tell(
      {
        ...stock,
        title: "fleetlens fabric",
        itemsOf: (events) => itemsOf(events, run.fabric),
        toAlertmanager: (api) =>
          sendFaults(api, { name: ALERT_NAME, faults, bodyOf }, state.outlets, save),
      },
      state.outlets,
      save,
    );
  });
}

function periodOf(readings: FabricHealthOptions["counters"] = []): Run["read"] {
  const [from, to] = [readings.at(0)?.time, readings.at(-1)?.time];
  return from === undefined || to === undefined
    ? undefined
    : { from: new Date(from), to: new Date(to) };
}
