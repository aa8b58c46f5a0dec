import { group, max, min } from "d3-array";
import { countOf, formatMinute } from "../../../core/format";
import type { PortIndex } from "../../counters/port-index";
import { describeEnd, endsOf, type CableEnds } from "../../topology/cable-ends";
import type { CableFinding } from "../finding";
import type { Growth } from "./growth";
import {
  COUNTER_KINDS,
  describeSymptoms,
  downsAt,
  FLAPS,
  gainOf,
  joinsHost,
  type CounterKind,
  type Symptom,
} from "./rules";

const QUIET_MILLISECONDS = 3_600_000;

export interface Weighed {
  readonly finding: Omit<CableFinding, "hosts"> & {
    readonly kind: CounterKind;
    readonly link: number;
  };
  readonly weight: number;
}

/** A finding for each cable and kind at which a symptom, at either end, reaches its threshold. */
export function findingsOf(
  symptoms: readonly Symptom[],
  growth: Growth,
  index: PortIndex,
): Weighed[] {
  const keyOf = ({ kind, port }: Symptom): number | undefined => findingKey(index, kind, port);
  const keys = new Set(symptoms.filter(({ weight }) => weight >= 1).map(keyOf));
  keys.delete(undefined);
  const relevant = symptoms
    .filter((one) => keys.has(keyOf(one)))
    .sort((a, b) => b.weight - a.weight);
  return [...group(relevant, keyOf).values()].map((own) => findingOf(own, growth, index));
}

/** A number for a kind of finding on a port's cable, the same at both ends. Undefined if it has none. */
export function findingKey(index: PortIndex, kind: CounterKind, port: number): number | undefined {
  const link = index.linkOf(port);
  if (link === undefined) return undefined;
  const cable = Math.min(link, index.topology.links.reverse[link]);
  return cable * COUNTER_KINDS.length + COUNTER_KINDS.indexOf(kind);
}

/** The worst symptom comes first. */
function findingOf(symptoms: readonly Symptom[], growth: Growth, index: PortIndex): Weighed {
  const { topology } = index;
  const [{ kind, port, weight }] = symptoms;
  const counting = index.linkOf(port) ?? port;
  const isSwitch = (node: number): boolean => topology.nodes[node].kind === "switch";
  const isBackwards =
    !isSwitch(topology.links.from[counting]) && isSwitch(topology.links.to[counting]);
  const link = isBackwards && kind !== "congested" ? topology.links.reverse[counting] : counting;
  const sentences = [...group(symptoms, (one) => one.port).values()].map((own) =>
    [`${describeSymptoms(index, own)}.`, ...own.flatMap((one) => caveatOf(one, growth))].join(" "),
  );

  const downs = kind === "errors" ? downsAt(growth, index, port) : 0;
  const isOfHost = joinsHost(index, link);
  const isLikeReboot =
    isOfHost &&
    downs > 0 &&
    downs < FLAPS.ofHost &&
    symptoms.every((one) => one.field === "SymbolErrorCounter" || one.weight < 1);
  if (downs > 0)
    sentences.push(`The link also went down ${downs === 1 ? "once" : countOf(downs, "time")}.`);

  const mayBeOld = symptoms.every((one) => certainWeight(one) < 1);
  if (mayBeOld) sentences.push(MAY_BE_OLD);
  sentences.push(...endOfGrowth(symptoms, growth));

  const steps = symptoms.flatMap((one) => (one.weight >= 1 ? one.steps : []));
  const [from, to] = [min(steps, (step) => step.from), max(steps, (step) => step.to)];
  const isTimed =
    from !== undefined && to !== undefined && steps.every((step) => step.to >= step.from);
  const finding = {
    kind,
    severity: kind === "congested" || isLikeReboot || mayBeOld ? "notice" : "fault",
    ends: endsOf(topology, link),
    link,
    evidence: sentences.join(" "),
    remedy: mayBeOld
      ? READ_AGAIN
      : isLikeReboot
        ? AFTER_REBOOT
        : REMEDIES[kind](endsOf(topology, counting), isOfHost, isBackwards),
    ...(isTimed && { during: { from: new Date(from), to: new Date(to) } }),
  } as const;
  return { finding, weight };
}

/** In a long series of readings, what stopped weeks ago must not read like today's news. */
function endOfGrowth(symptoms: readonly Symptom[], { counters }: Growth): string[] {
  const steps = symptoms.flatMap((one) => one.steps);
  const end = max(steps, ({ to }) => to) ?? NaN;
  const isQuiet = symptoms.every(({ field, port }) => {
    const counter = counters.get(field);
    return counter && !counter.stuck.has(port) && counter.time[port] - end > QUIET_MILLISECONDS;
  });
  return isQuiet ? [`The readings show no more of this after ${formatMinute(end)}.`] : [];
}

function certainWeight({ weight, steps }: Symptom): number {
  return weight * (gainOf(steps.filter(({ mayBeOld }) => !mayBeOld)) / gainOf(steps));
}

/** Why the growth is only a least figure. A finding may be read without the notes. */
function caveatOf({ field, port }: Symptom, growth: Growth): string[] {
  const counter = growth.counters.get(field);
  if (counter?.reset.has(port)) return [`Its ${field} was reset in between.`];
  return counter?.stuck.has(port) ? [`Its ${field} is stuck at its limit.`] : [];
}

const MAY_BE_OLD = "That may be old, since the earlier run of ibqueryerrors missed some nodes.";
const READ_AGAIN = "Read the counters again, and act only if they still grow.";

const AFTER_REBOOT =
  "A link that goes down, as at a reboot, causes a burst of symbol errors. Read the counters again, " +
  "and reseat the cable only if they still grow.";

/** The ends start with the one that counted. */
type Remedy = (ends: CableEnds, isOfHost: boolean, isCountedByHost: boolean) => string;

const REMEDIES: Record<CounterKind, Remedy> = {
  errors: ([counting, sending]) =>
    `The errors arise on the way from ${describeEnd(sending)} to ${describeEnd(counting)}. Reseat ` +
    "both ends, and clean them if they are optical. If the errors still grow, replace the cable, " +
    "and then try another port.",
  flapping: (_, isOfHost) =>
    isOfHost
      ? "Check that the host did not reboot that often. If it did not, drain it, reseat both ends, " +
        "and replace the cable if the link still drops."
      : "Each drop makes the subnet manager reroute the fabric. If there are other paths, disable " +
        "the port with ibportstate until the cable is reseated or replaced.",
  congested: ([, receiving], isOfHost, isCountedByHost) =>
    isOfHost && !isCountedByHost
      ? `${receiving.node} is sent as much as it can take. See whether many hosts send to it at ` +
        "once, and check its PCIe link."
      : "This is traffic, not damage. See which jobs cross this cable, and look for a slow or " +
        `missing cable at ${receiving.node} or beyond it, since waiting spreads back from its cause.`,
};
