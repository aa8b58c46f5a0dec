import { greatest, max, sum } from "d3-array";
import { countOf, formatCount, formatPercent } from "../../../core/format";
import { quantiles } from "../../../core/stats/quantile";
import type { PortField } from "../../counters/infiniband";
import type { PortIndex } from "../../counters/port-index";
import { describeEnd } from "../../topology/cable-ends";
import { describeRate } from "../../topology/rate";
import type { Growth, Step } from "./growth";

export type CounterKind = "flapping" | "errors" | "congested";

/** What one counter of one port shows. */
export interface Symptom {
  readonly kind: CounterKind;
  readonly field: PortField;
  readonly port: number;
  readonly steps: readonly Step[];
  /** How many times its threshold it is. Under 1 it makes no finding. */
  readonly weight: number;
  /** Completes a sentence whose subject is the port. Most symptoms are never put into words. */
  readonly words: () => string;
}

/** A counter that a kind of finding rests on, and the least growth that could make one. */
interface Ground {
  readonly field: PortField;
  readonly least: number;
}

/** 10 is what the sample threshold file of ibqueryerrors has. */
const ERRORS: readonly (Ground & { readonly noun: string })[] = [
  { field: "SymbolErrorCounter", least: 10, noun: "symbol error" },
  { field: "PortRcvErrors", least: 10, noun: "receive error" },
  { field: "LinkErrorRecoveryCounter", least: 10, noun: "link retraining" },
  { field: "PortLocalPhysicalErrors", least: 10, noun: "physical error" },
  { field: "PortMalformedPktErrors", least: 10, noun: "malformed packet" },
  // These count runs of errors, and stop at 15.
  { field: "LocalLinkIntegrityErrors", least: 2, noun: "link integrity error" },
  { field: "ExcessiveBufferOverrunErrors", least: 2, noun: "buffer overrun" },
];
/** Over more than a day the thresholds grow with the time, up to so many days' worth. */
const MOST_DAYS = 10;
const DAY = 86_400_000;

/** A host that reboots may take its link down twice: as it stops, and as its driver loads. */
export const FLAPS = { ofHost: 3, ofSwitches: 2 };

const LEAST_DISCARDS = 100;
const FULL_SHARE = 0.9;
/** A tick's length depends on the hardware, so waiting is judged in ticks, and against other ports. */
const WAIT = { ticks: 1e7, alwaysPerSecond: 1e7, neverPerSecond: 1e5, timesUsual: 10, peers: 20 };

export const GROUNDS: Readonly<Record<CounterKind, readonly Ground[]>> = {
  flapping: [{ field: "LinkDownedCounter", least: FLAPS.ofSwitches }],
  errors: ERRORS,
  congested: [{ field: "PortXmitWait", least: WAIT.ticks }],
};

export const COUNTER_KINDS = Object.keys(GROUNDS) as readonly CounterKind[];

export const gainOf = (steps: readonly Step[]): number => sum(steps, ({ by }) => by);

const perSecond = ({ by, from, to }: Step): number => (to > from ? (by * 1000) / (to - from) : NaN);

const atLeast = (steps: readonly Step[]): string =>
  steps.some(({ isLeast }) => isLeast) ? "at least " : "";

const more = (steps: readonly Step[], noun: string): string =>
  atLeast(steps) + countOf(gainOf(steps), `more ${noun}`);

const grown = (growth: Growth, field: PortField): [number, Step[]][] => [
  ...(growth.counters.get(field)?.steps ?? []),
];

export function symptomsOf(growth: Growth, index: PortIndex): Symptom[] {
  return [
    ...flaps(growth, index),
    ...errors(growth),
    ...waits(growth),
    ...fullLinks(growth, index),
    ...discards(growth, index),
  ];
}

export function joinsHost({ topology: { nodes, links } }: PortIndex, link: number): boolean {
  return [links.from[link], links.to[link]].some((node) => nodes[node].kind !== "switch");
}

function flaps(growth: Growth, index: PortIndex): Symptom[] {
  const field = "LinkDownedCounter";
  return grown(growth, field).map(([port, steps]) => {
    const link = index.linkOf(port);
    const least = link === undefined || joinsHost(index, link) ? FLAPS.ofHost : FLAPS.ofSwitches;
    const words = (): string => `went down ${more(steps, "time")}`;
    return { kind: "flapping", field, port, steps, weight: gainOf(steps) / least, words };
  });
}

function errors(growth: Growth): Symptom[] {
  return ERRORS.flatMap(({ field, least, noun }) =>
    grown(growth, field).map(([port, steps]): Symptom => {
      const days = (steps[steps.length - 1].to - steps[0].from) / DAY;
      const weight = gainOf(steps) / (least * (days > 1 ? Math.min(days, MOST_DAYS) : 1));
      return {
        kind: "errors",
        field,
        port,
        steps,
        weight,
        words: () => `counted ${more(steps, noun)}`,
      };
    }),
  );
}

function waits(growth: Growth): Symptom[] {
  const field = "PortXmitWait";
  const least = Math.max(WAIT.ticks, WAIT.timesUsual * usualWait(growth));
  return grown(growth, field).flatMap(([port, all]): Symptom | [] => {
    const heavy = all.filter((step) => perSecond(step) >= WAIT.alwaysPerSecond);
    const steps =
      heavy.length > 0 ? heavy : all.filter((step) => !(perSecond(step) < WAIT.neverPerSecond));
    const ticks = gainOf(steps);
    if (ticks < WAIT.ticks) return [];
    const peak = max(steps, perSecond) ?? NaN;
    const weight = heavy.length > 0 ? peak / WAIT.alwaysPerSecond : ticks / least;
    return { kind: "congested", field, port, steps, weight, words: () => waitWords(steps, peak) };
  });
}

function waitWords(steps: readonly Step[], peak: number): string {
  const rate = `, ${steps.length > 1 ? "up to " : ""}${formatCount(Math.round(peak))} a second`;
  return `waited to send for ${more(steps, "tick")}${peak > 0 ? rate : ""}`;
}

/** The upper quartile of what ports gained, if enough of them were read to tell. */
function usualWait(growth: Growth): number {
  const gains: number[] = [];
  growth.counters.get("PortXmitWait")?.readings.forEach((count, port) => {
    if (count > 1) gains.push(gainOf(growth.stepsOf("PortXmitWait", port)));
  });
  return gains.length < WAIT.peers ? 0 : quantiles(gains, [0.75])[0];
}

function fullLinks(growth: Growth, { topology: { links } }: PortIndex): Symptom[] {
  const full = new Map<number, Symptom>();
  for (const field of ["PortXmitData", "PortRcvData"] as const) {
    for (const [counting, all] of grown(growth, field)) {
      const port = field === "PortXmitData" ? counting : links.reverse[counting];
      const rate = links.rates?.[port];
      if (!rate || full.has(port)) continue;
      const shareOf = (step: Step): number => (4 * perSecond(step)) / rate.bytesPerSecond;
      const steps = all.filter((step) => shareOf(step) >= FULL_SHARE);
      const fullest = greatest(steps, shareOf);
      if (!fullest) continue;
      const share = shareOf(fullest);
      const doubt = share > 1.1 ? ", so the times of the readings or that rate must be off" : "";
      const words = (): string =>
        `sent at ${formatPercent(share, share < 1 ? 2 : 3)} of what ${describeRate(rate)} can carry${doubt}`;
      full.set(port, { kind: "congested", field, port, steps, weight: share / FULL_SHARE, words });
    }
  }
  return [...full.values()];
}

/** A port discards what has waited too long, and also whatever comes for it while it is down. */
function discards(growth: Growth, index: PortIndex): Symptom[] {
  const field = "PortXmitDiscards";
  return grown(growth, field).flatMap(([port, steps]): Symptom | [] => {
    if (index.linkOf(port) === undefined || downsAt(growth, index, port) > 0) return [];
    const excused = (["PortInactiveDiscards", "PortNeighborMTUDiscards"] as const).flatMap((one) =>
      growth.stepsOf(one, port),
    );
    const weight = (gainOf(steps) - gainOf(excused)) / LEAST_DISCARDS;
    return {
      kind: "congested",
      field,
      port,
      steps,
      weight,
      words: () => `discarded ${more(steps, "packet")}`,
    };
  });
}

/** How often a port's cable went down, by the end that counted more. */
export function downsAt(growth: Growth, index: PortIndex, port: number): number {
  const link = index.linkOf(port);
  const ports = link === undefined ? [port] : [port, index.topology.links.reverse[link]];
  return Math.max(...ports.map((one) => gainOf(growth.stepsOf("LinkDownedCounter", one))));
}

/** `leaf1[3] counted 12 more symbol errors and 1 more receive error.` */
export function describeSymptoms(index: PortIndex, symptoms: readonly Symptom[]): string {
  const parts = symptoms.map(({ words }, at) =>
    at > 0 ? words().replace(/^counted /, "") : words(),
  );
  return `${describeEnd(index.endOf(symptoms[0].port))} ${listOf(parts)}`;
}

let list: Intl.ListFormat | undefined;

export const listOf = (parts: readonly string[]): string =>
  (list ??= new Intl.ListFormat("en-GB")).format(parts);
