import { hashOf } from "../../core/hash";
import { DAY } from "../../core/time/zones";
import {
  cablesNamedBy,
  type CableFinding,
  type FabricHealth,
  type FindingKind,
} from "../health/finding";
import type { CableEnds } from "../topology/cable-ends";
import type { Topology } from "../topology/topology";
import { CableFinder, isKnown, mayBeAt, portKey } from "./cable-finder";
import { match, portsOf } from "./match";
import type { Calm, Ending, FabricState, Hold, ToldFinding, Trouble } from "./state";

export interface Run {
  readonly topology: Topology;
  readonly health: FabricHealth;
  /** What it was given besides the cabling. */
  readonly given: Readonly<Record<"before" | "counters" | "routes", boolean>>;
  /** The times of the first and the last reading of the counters, if they have any. */
  readonly read?: { readonly from: Date; readonly to: Date };
  /** How long counters must stand still before their cable is mended, in milliseconds. */
  readonly quiet: number;
  readonly fabric: string;
  readonly now: Date;
}

/** What becomes of a finding that a run did not find. */
type Verdict = { readonly cause: Ending } | { readonly hold: Hold };

/** These come in bursts, so one run without them proves little. */
export const COUNTED_KINDS: readonly FindingKind[] = ["errors", "flapping", "congested"];
export const ROUTE_KINDS: readonly FindingKind[] = ["loop", "no-route"];

/** How long a finding that has ended is remembered, in case it comes back. */
const MEMORY = 30 * DAY;
const LONGEST_WAIT = 14 * DAY;

/** Brings a state's findings up to date with a run. Gives the one that stands for each of the run's. */
export function reconcile(state: FabricState, run: Run): Map<ToldFinding, CableFinding> {
  const { topology, health, now } = run;
  const finder = new CableFinder(topology);
  const { told, cables } = match(state.findings, health.findings, finder);
  // Readings with no times are taken to cover the time since the last run.
  const span = run.read ?? { from: state.lastRun?.time ?? now, to: now };
  const ids = new Set(state.findings.map(({ alert }) => alert));
  const found = new Map<ToldFinding, CableFinding>();
  for (const finding of health.findings) {
    const before = told.get(finding);
    if (!before && isTraceOfOutage(finding, state)) continue;
    const one = before ?? enrolled(finding, ids, run);
    if (!before) state.findings.push(one);
    confirm(one, finding, run, span.to);
    found.set(one, finding);
  }

  const reported = new Set(
    health.findings.filter(({ kind }) => kind === "missing").flatMap(portsOf),
  );
  for (const one of state.findings) {
    if (one.ended) continue;
    const link = found.get(one)?.link;
    const cable = typeof link === "number" ? finder.cableOf(link) : cables.get(one);
    const others = finder.between(one.trouble.ends).filter((other) => other !== cable);
    one.beside = [...new Set([...one.beside, ...others.flatMap((other) => finder.portsOf(other))])];
    if (found.has(one)) continue;
    const verdict = one.trouble.alsoGone
      ? verdictOnOutage(one.trouble, finder, reported)
      : verdictOn(one, cable, finder, run, span);
    one.hold = "hold" in verdict ? verdict.hold : null;
    if ("cause" in verdict) one.ended = { time: now, cause: verdict.cause };
  }

  const firing = new Set(state.outlets.alertmanager?.firing);
  state.findings = state.findings.filter(
    ({ alert, ended }) => !ended || +now - +ended.time < MEMORY || firing.has(alert),
  );
  return found;
}

/** Once the earlier file lacks a lost switch too, its hosts still have a cable fewer than their peers. */
function isTraceOfOutage({ kind, ends }: CableFinding, { findings }: FabricState): boolean {
  if (kind !== "missing" || ends[0].port !== null || isKnown(ends[1])) return false;
  return findings.some(
    ({ trouble, ended }) =>
      !ended &&
      trouble.alsoGone &&
      cablesNamedBy(trouble)
        .flat()
        .some((end) => mayBeAt(ends[0], end)),
  );
}

function enrolled(finding: CableFinding, ids: Set<string>, { fabric, now }: Run): ToldFinding {
  const key = [finding.kind, ...finding.ends.map(portKey).sort()].join("\n");
  let alert = hashOf(key);
  for (let n = 2; ids.has(alert); n++) alert = hashOf(`${key}\n${n}`);
  ids.add(alert);
  const calm = { since: now, watched: 0, until: now, longest: 0 };
  return { alert, fabric, trouble: finding, bytesPerSecond: null, calm, ...opening(now) };
}

/** How a finding starts, whether it is new, has come back or has got worse. */
function opening(
  now: Date,
): Omit<ToldFinding, "alert" | "fabric" | "trouble" | "bytesPerSecond" | "calm"> {
  const untold = { told: false, acknowledged: null, accepted: null };
  return { since: now, beside: [], hold: null, doubted: [], ended: null, ...untold };
}

function confirm(one: ToldFinding, finding: CableFinding, run: Run, readTo: Date): void {
  const { kind, severity, ends, alsoGone, hosts, evidence, remedy, link } = finding;
  const speed = link === null ? null : speedOf(run.topology, link);
  const isSlower = kind === "degraded" && speed !== null && speed < (one.bytesPerSecond ?? 0);
  const isWorse = severity === "fault" && one.trouble.severity === "notice";
  const knownPorts = new Set(portsOf(one.trouble));
  const isWider = alsoGone && portsOf(finding).some((port) => !knownPorts.has(port));
  const isQuieted = one.acknowledged !== null || one.accepted !== null;
  // A fault stays one until it ends.
  const isFault = severity === "fault" || (!one.ended && one.trouble.severity === "fault");
  if (one.ended || isWorse || isWider || (isSlower && isQuieted))
    Object.assign(one, opening(run.now));
  const known = (some: Trouble["ends"]): number => some.filter(({ port }) => port !== null).length;
  // A pattern only guesses at the ports of a missing cable, so it does not overrule what is known.
  const keepsEnds = link === null && !alsoGone && known(ends) <= known(one.trouble.ends);
  one.trouble = {
    kind,
    severity: isFault ? "fault" : "notice",
    ends: keepsEnds ? one.trouble.ends : ends,
    ...(alsoGone && { alsoGone }),
    hosts,
    evidence,
    remedy,
  };
  const { since, watched, longest } = one.calm;
  const pause = watched > 0 ? +readTo - +since : 0;
  one.calm = { since: readTo, watched: 0, until: readTo, longest: Math.max(longest, pause) };
  one.bytesPerSecond = speed;
  one.hold = null;
}

/** The loss of a switch, a rack or a host is over when each cable is back, or is a finding by itself. */
function verdictOnOutage(
  trouble: Trouble,
  finder: CableFinder,
  reported: ReadonlySet<string>,
): Verdict {
  const isBack = (ends: CableEnds): boolean =>
    finder.exactly(ends) !== undefined || finder.successors(ends).length > 0;
  const [all, absent] = [
    cablesNamedBy(trouble),
    cablesNamedBy(trouble).filter((ends) => !isBack(ends)),
  ];
  const isOver =
    absent.length < all.length &&
    absent.every((ends) => ends.some((end) => reported.has(portKey(end))));
  return isOver ? { cause: "mended" } : { hold: "absent" };
}

/** An all-clear is a claim, and needs evidence. */
function verdictOn(
  one: ToldFinding,
  cable: number | undefined,
  finder: CableFinder,
  { topology, health, quiet }: Run,
  span: NonNullable<Run["read"]>,
): Verdict {
  const { kind, ends } = one.trouble;
  const isJudged = (link: number): boolean => health.judged[kind]?.[link] === 1;
  if (kind === "missing") return cable === undefined ? { hold: "absent" } : { cause: "mended" };
  if (ROUTE_KINDS.includes(kind) && !isKnown(ends[1])) {
    // A table that sends to a port with no cable is mended in the table.
    return finder.between(ends).some(isJudged) ? { cause: "mended" } : { hold: "unchecked" };
  }
  if (cable === undefined)
    return kind === "moved" && health.checked.moved ? { cause: "settled" } : { hold: "gone" };
  if (!isJudged(cable)) return { hold: "unchecked" };
  if (kind === "moved") return { cause: "settled" };
  // It also stops standing out when its like slow down.
  if (kind === "degraded" && (speedOf(topology, cable) ?? 0) <= (one.bytesPerSecond ?? -1))
    return { hold: "no-faster" };
  if (!COUNTED_KINDS.includes(kind)) return { cause: "mended" };
  one.calm = extended(one.calm, span);
  return one.calm.watched < calmNeeded(one.calm, quiet) ? { hold: "quiet" } : { cause: "mended" };
}

/** Readings that overlap earlier ones, or are given again, count once. */
function extended(calm: Calm, { from, to }: NonNullable<Run["read"]>): Calm {
  if (to <= calm.until) return calm;
  return { ...calm, watched: calm.watched + +to - Math.max(+from, +calm.until), until: to };
}

/** A cable whose bursts lie far apart must be calm for twice as long as it has been between them. */
export function calmNeeded({ longest }: Calm, quiet: number): number {
  return quiet === 0 ? 0 : Math.max(quiet, Math.min(2 * longest, LONGEST_WAIT));
}

const speedOf = ({ links }: Topology, link: number): number | null =>
  links.rates?.[link]?.bytesPerSecond ?? null;
