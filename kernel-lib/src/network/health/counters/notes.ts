import { extent, group } from "d3-array";
import { countOf, formatCount } from "../../../core/format";
import { SWEPT_FIELDS } from "../../counters/ibqueryerrors";
import { countsWords, limitOf, type PortField } from "../../counters/infiniband";
import type { PortCounters } from "../../counters/port-counters";
import type { PortIndex, Scope } from "../../counters/port-index";
import { describeEnd } from "../../topology/cable-ends";
import { Sight } from "./coverage";
import type { CounterGrowth, Growth } from "./growth";
import { COUNTER_KINDS, describeSymptoms, listOf, type CounterKind, type Symptom } from "./rules";

const EXAMPLES = 5;

/** `a, b and 12 more`. Only the first few are put into words. */
function some<Item>(items: readonly Item[], describe: (item: Item) => string): string {
  const rest = items.length - EXAMPLES;
  const shown = items.slice(0, EXAMPLES).map(describe);
  return listOf(rest > 0 ? [...shown, `${formatCount(rest)} more`] : shown);
}

/** What the runs of ibqueryerrors did not read, or did not print. */
export function sweepNotes(scopes: ReadonlyMap<PortCounters, Scope>, index: PortIndex): string[] {
  const unfit = [...scopes].filter(([, { fit }]) => fit !== "exact");
  const alike = group(unfit, ([, { fit, nodes }]) => (fit === "near" ? nodes : undefined));
  const sizes = [...alike].map(([expected, runs]) => {
    const [fewest = 0, most = 0] = extent(runs, ([{ sweep }]) => sweep?.nodes);
    const asked = (fewest < most ? `${formatCount(fewest)} to ` : "") + countOf(most, "node");
    const all = index.topology.nodes.length;
    const size = expected?.size ?? all;
    const cause = `ibqueryerrors asked ${asked}, and the topology has ${formatCount(size)}${size < all ? " of that kind" : ""}.`;
    return expected
      ? `${cause} A node that it did not reach looks clean.`
      : `${cause} Only the nodes that it lists were checked.`;
  });
  return [...sizes, ...[...scopes.keys()].flatMap(thresholdNotes)];
}

function thresholdNotes({ sweep }: PortCounters): string[] {
  const hidden = SWEPT_FIELDS.flatMap((field) => {
    const threshold = sweep?.thresholds[field];
    if (!threshold) return [];
    return threshold === Infinity ? `all of ${field}` : `${field} up to ${formatCount(threshold)}`;
  });
  if (hidden.length === 0) return [];
  return [
    `ibqueryerrors hid ${listOf(hidden)}, so growth there cannot be seen. Run it with ` +
      "--threshold-file /dev/null and without --suppress.",
  ];
}

/** The counters that are stuck, were reset, or were read only once. */
export function counterNotes(growth: Growth, index: PortIndex, isTimed: boolean): string[] {
  const named = (port: number): string => describeEnd(index.endOf(port));
  const counters = [...growth.counters].filter(([field]) => !field.endsWith("Pkts"));
  const notes = counters.flatMap(([field, { stuck }]) => {
    if (stuck.size === 0) return [];
    const remedy = countsWords(field)
      ? "Read it with perfquery -x."
      : "Clear it with perfquery -R, and read it twice more.";
    return (
      `${field} is stuck at its limit of ${formatCount(limitOf(field))} on ` +
      `${some([...stuck], named)}, so its growth cannot be seen. ${remedy}`
    );
  });
  const reset = [...new Set(counters.flatMap(([, counter]) => [...counter.reset]))];
  if (reset.length > 0) {
    notes.push(
      `Counters were reset on ${some(reset, named)}` +
        `${isTimed ? "" : ", or else the readings are in the wrong order"}. ` +
        "What they gained before the reset is not known.",
    );
  }
  const vanished = [...new Set(counters.flatMap(([, counter]) => [...counter.vanished]))];
  if (vanished.length > 0) {
    notes.push(
      `A later run of ibqueryerrors lacks totals that ${some(vanished, named)} had before. Either ` +
        "it did not reach them, or they were reset.",
    );
  }
  const once = readOnce(counters);
  if (once.length > 0 && hasComparison(growth)) {
    notes.push(
      `The readings cover different ports or counters. Those of ${some(once, named)} are in only one of them.`,
    );
  }
  return notes;
}

export const hasComparison = ({ counters }: Growth): boolean =>
  [...counters.values()].some(({ readings }) => readings.some((count) => count > 1));

function readOnce(counters: readonly [PortField, CounterGrowth][]): number[] {
  const ports = new Set<number>();
  for (const [field, { readings }] of counters) {
    if (!SWEPT_FIELDS.includes(field)) continue;
    readings.forEach((count, port) => count === 1 && ports.add(port));
  }
  return [...ports];
}

/** Growth that made no finding, for want of a cable or of size. */
export function leftoverNotes(symptoms: readonly Symptom[], index: PortIndex): string[] {
  const described = (chosen: readonly Symptom[]): string => {
    const ports = new Set(chosen.toSorted((a, b) => b.weight - a.weight).map(({ port }) => port));
    const rest = ports.size - EXAMPLES;
    const shown = [...ports].slice(0, EXAMPLES).map((port) =>
      describeSymptoms(
        index,
        chosen.filter((one) => one.port === port),
      ),
    );
    return [...shown, ...(rest > 0 ? [`likewise on ${countOf(rest, "more port")}`] : [])].join(
      "; ",
    );
  };
  const loose = symptoms.filter(({ weight }) => weight >= 1);
  const slight = symptoms.filter(({ weight, field }) => weight < 1 && field !== "PortXmitWait");
  const usual = symptoms.filter(({ weight, field }) => weight < 1 && field === "PortXmitWait");
  return [
    loose.length > 0 &&
      `Counters grew at a port that has no cable, or in a sum over ports: ${described(loose)}.`,
    slight.length > 0 && `Too little grew to make a finding: ${described(slight)}.`,
    usual.length > 0 &&
      `Waiting is common on this fabric, and these ports do not stand out: ${described(usual)}.`,
  ].filter((note) => note !== false);
}

/** A port counts only the errors that arrive at it. */
export function oneEndNotes(sights: readonly Uint8Array[], { topology }: PortIndex): string[] {
  const isRead = (link: number): boolean => sights.some((sight) => sight[link] !== Sight.unread);
  const halves = topology.links.reverse.filter((other, link) => isRead(link) && !isRead(other));
  if (halves.length === 0) return [];
  return [
    `${countOf(halves.length, "cable")} had counters at one end only, so errors and waiting at the other end would not show.`,
  ];
}

export function uncheckedNotes(
  checked: Partial<Record<CounterKind, number>>,
  cables: number,
): string[] {
  const short = COUNTER_KINDS.filter((kind) => (checked[kind] ?? 0) < cables);
  const words = { flapping: "flapping", errors: "errors", congested: "congestion" };
  return [...group(short, (kind) => cables - (checked[kind] ?? 0))].map(
    ([count, own]) =>
      `The counters do not tell of ${listOf(own.map((kind) => words[kind]))} on ${formatCount(count)} of ${countOf(cables, "cable")}.`,
  );
}
