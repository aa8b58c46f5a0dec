import { SWEPT_FIELDS } from "../../counters/ibqueryerrors";
import type { PortIndex } from "../../counters/port-index";
import type { Growth } from "./growth";
import { GROUNDS, type CounterKind } from "./rules";

/** What can be said of a port. Of several, the later one here counts. */
export const Sight = { unread: 0, clear: 1, impaired: 2 } as const;

/** For each link, whether growth at its port that makes a finding of this kind would have been seen. */
export function sightOf(kind: CounterKind, growth: Growth, index: PortIndex): Uint8Array {
  const grounds = GROUNDS[kind].map(({ field, least }) => ({
    least,
    counter: growth.counters.get(field),
    isSuppressed: growth.suppressed.has(field),
    isDetail: !SWEPT_FIELDS.includes(field),
  }));
  const sightAt = (port: number): number => {
    let [isCompared, hasGap] = [false, false];
    for (const { counter, least, isSuppressed, isDetail } of grounds) {
      if (counter && counter.hidden[port] >= least) return Sight.impaired;
      const readings = counter?.readings[port] ?? 0;
      // The details of receive errors leave out most of what a bad cable causes.
      if (isDetail) continue;
      if (readings > 1) isCompared = true;
      else hasGap ||= isSuppressed || readings === 1;
    }
    if (isCompared) return hasGap ? Sight.impaired : Sight.clear;
    return kind === "congested" && hasShare(growth, index, port) ? Sight.clear : Sight.unread;
  };
  const sight = new Uint8Array(index.topology.links.length);
  for (let port = 0; port < index.size; port++) {
    const link = index.linkOf(port);
    if (link !== undefined) sight[link] = Math.max(sight[link], sightAt(port));
  }
  return sight;
}

/** Whether the share of its capacity that a port used is known. */
function hasShare(growth: Growth, { topology }: PortIndex, port: number): boolean {
  const steps = growth.stepsOf("PortXmitData", port);
  return topology.links.rates?.[port] !== undefined && steps.some(({ from, to }) => to > from);
}

/** 1 at both links of each cable that was seen clearly from an end, and poorly from neither. */
export function judgedCables(sight: Uint8Array, { topology }: PortIndex): Uint8Array {
  const { reverse } = topology.links;
  return sight.map((own, link) => Number(Math.max(own, sight[reverse[link]]) === Sight.clear));
}
