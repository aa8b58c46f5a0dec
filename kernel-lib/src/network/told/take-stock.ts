import { group, sort } from "d3-array";
import { FleetlensError, quote } from "../../core/error";
import { countOf, formatCount } from "../../core/format";
import { theOption } from "../../core/options";
import type { News } from "../../core/telling/news";
import { DAY } from "../../core/time/zones";
import type { FindingKind } from "../health/finding";
import { listSome } from "../topology/builder";
import { describeCable } from "../topology/cable-ends";
import type { Topology } from "../topology/topology";
import { COUNTED_KINDS, reconcile, ROUTE_KINDS, type Run } from "./reconcile";
import { isAnyJudged, openFinding, type FabricStanding, type OpenFinding } from "./standing";
import {
  emptyState,
  isOpen,
  type CableEvent,
  type FabricState,
  type Hold,
  type ToldFinding,
} from "./state";
import { HOLD_WORDS } from "./wording";

export interface Stock {
  readonly standing: FabricStanding;
  /** The new notes that say that something can no longer be seen. */
  readonly urgentNotes: readonly string[];
  /** What is open and was news before. */
  readonly backlog: News<CableEvent>;
}

type LastRun = NonNullable<FabricState["lastRun"]>;

/** A nightly scan may fail once. */
const STALE_AFTER = 2 * DAY;
/** A missing cable that stays away and counters that are calm are as expected. */
const DOUBTS: readonly (Hold | null)[] = ["unchecked", "gone", "no-faster"];

export function standingWithoutState(run: Run): FabricStanding {
  return { ...takeStock(emptyState(), run).standing, events: [], newNotes: [] };
}

/** Records a run in the state, and says how things stand and what is news. */
export function takeStock(state: FabricState, run: Run, file?: string): Stock {
  const { topology, health, fabric, now } = run;
  const { lastRun } = state;
  const switches = switchesOf(topology);
  if (lastRun) checkSameFabric(lastRun, switches, file);
  const found = reconcile(state, run);
  const inOrder = sort(new Set([...found.keys(), ...state.findings]), ({ trouble }) =>
    Number(trouble.severity === "notice"),
  );
  const toldBefore = inOrder.filter((one) => isOpen(one) && one.told);
  const events = inOrder.flatMap((one) => newsOf(one, now) ?? []);
  const isNews = new Set(events.map(({ alert }) => alert));
  const backlog = toldBefore
    .filter(({ alert, acknowledged }) => !acknowledged && !isNews.has(alert))
    .map((one): CableEvent => ({
      alert: one.alert,
      time: one.since,
      type: "opened",
      ...one.trouble,
    }));

  const scan = scanOf(topology, lastRun, now);
  const lapses = lapsesOf(run, scan);
  const newLapses = [...lapses].flatMap(([name, note]) =>
    lastRun?.lapses.includes(name) ? [] : note,
  );
  state.lastRun = { time: now, fabric, switches, scan, lapses: [...lapses.keys()] };
  const urgentNotes = [
    ...newLapses,
    ...lostSwitchNotes(run, lastRun?.switches ?? [], switches),
    ...newDoubts(inOrder.filter(isOpen)),
  ];
  const first = lastRun ? [] : [`${fabric} is new to this state.`];
  const shown = (holds: (one: ToldFinding) => boolean): OpenFinding[] =>
    inOrder.filter(holds).map((one) => openFinding(one, found.get(one)));
  const { cables, checked } = health;
  const stale = lapses.get("stale");
  return {
    standing: {
      fabric,
      cables,
      checked,
      findings: shown(isOpen),
      notes: stale === undefined ? health.notes : [...health.notes, stale],
      accepted: shown(({ ended, accepted }) => !ended && accepted !== null),
      events,
      newNotes: [...first, ...urgentNotes],
      now,
    },
    urgentNotes,
    backlog: { events: backlog, notes: [...lapses.values()] },
  };
}

/** The event that brings the outlets up to date on a finding, which then counts as told. */
function newsOf(one: ToldFinding, now: Date): CableEvent | undefined {
  const { alert, trouble, acknowledged, ended, told } = one;
  const event = { alert, time: now, ...trouble };
  const lapsed = acknowledged && acknowledged.until <= now ? acknowledged : null;
  one.told = isOpen(one);
  if (lapsed) one.acknowledged = null;
  if (!one.told)
    return told ? { ...event, type: "resolved", cause: ended?.cause ?? "accepted" } : undefined;
  if (lapsed) return { ...event, type: "opened", reminder: lapsed.reason };
  return told ? undefined : { ...event, type: "opened" };
}

/** Says once of each finding that it stays open for want of evidence. */
function newDoubts(open: readonly ToldFinding[]): string[] {
  const doubted = open.flatMap((one) => {
    const { hold } = one;
    if (hold === null || !DOUBTS.includes(hold) || one.doubted.includes(hold)) return [];
    one.doubted = [...one.doubted, hold];
    return { ...one, hold };
  });
  return [...group(doubted, ({ hold }) => hold)].map(([hold, [{ alert, trouble }, ...others]]) => {
    const more = others.length > 0 ? ` The same goes for ${formatCount(others.length)} more.` : "";
    const which = `${alert} (${trouble.kind}, ${describeCable(trouble.ends)})`;
    return `Finding ${which} stays open. ${HOLD_WORDS[hold]}${more}`;
  });
}

/** A run that has stopped seeing would otherwise be as silent as a healthy fabric. */
function lapsesOf({ health, given, fabric, now }: Run, scan: LastRun["scan"]): Map<string, string> {
  const isBlindTo = (kinds: readonly FindingKind[]): boolean =>
    !kinds.some((kind) => health.checked[kind]);
  const lapses = new Map<string, string>();
  if (!isAnyJudged(health)) lapses.set("cables", `No cable of ${fabric} could be judged.`);
  if (given.counters && isBlindTo(COUNTED_KINDS))
    lapses.set("counters", `No counters of ${fabric} could be judged, so new errors go unseen.`);
  if (given.routes && isBlindTo(ROUTE_KINDS))
    lapses.set("routes", `No route of ${fabric} could be judged, so a broken one goes unseen.`);
  if (scan && +now - +scan.since > STALE_AFTER) {
    const days = countOf(Math.floor((+now - +scan.since) / DAY), "day");
    lapses.set(
      "stale",
      `For ${days}, every run has been given the same scan of ${fabric}, from ${scan.time}. What became of the cables since then goes unseen.`,
    );
  }
  return lapses;
}

/** Without an earlier file, a switch that goes with all of its cables breaks no pattern. */
function lostSwitchNotes(
  { given, fabric }: Run,
  earlier: readonly string[],
  switches: readonly string[],
): string[] {
  const present = new Set(switches);
  const lost = earlier.filter((id) => !present.has(id));
  if (given.before || lost.length === 0) return [];
  const which = lost.length === 1 ? "the switch" : "the switches";
  return [
    `Since the last run, ${fabric} has lost ${which} ${listSome(lost)}. ` +
      `Give ${theOption("before")} to have such a loss told as a fault, with its hosts.`,
  ];
}

function scanOf({ survey }: Topology, lastRun: LastRun | null, now: Date): LastRun["scan"] {
  if (survey?.time === undefined) return null;
  return lastRun?.scan?.time === survey.time ? lastRun.scan : { time: survey.time, since: now };
}

const switchesOf = ({ nodes }: Topology): string[] =>
  nodes.flatMap(({ kind, id }) => (kind === "switch" ? id : []));

function checkSameFabric(lastRun: LastRun, switches: readonly string[], file?: string): void {
  const known = new Set(lastRun.switches);
  if (known.size === 0 || switches.some((id) => known.has(id))) return;
  throw new FleetlensError(
    `This state is that of ${quote(lastRun.fabric)}, and the topology has none of its switches. It was left as it is. Give each fabric a state of its own. If it is the same fabric, the scan did not reach it.`,
    { file },
  );
}
