import { SWEPT_FIELDS } from "../../counters/ibqueryerrors";
import type { PortIndex } from "../../counters/port-index";
import type { Growth } from "./growth";
import { GROUNDS, type CounterKind } from "./rules";

/** What can be said of each link's sending port. The last that applies counts. */
export const Sight = { unread: 0, clear: 1, impaired: 2 } as const;

/** For each link, whether growth at its port that makes a finding of this kind would have been seen. */
export function sightOf(kind: CounterKind, growth: Growth, index: PortIndex): Uint8Array {
  const { length, rates } = index.topology.links;
  const sight = new Uint8Array(length);
  const mark = (port: number, value: number): void => {
    const link = index.linkOf(port);
    if (link !== undefined && value > sight[link]) sight[link] = value;
  };
  const isCompared = new Uint8Array(index.size);
  const counters = GROUNDS[kind].flatMap(([field, least]) => {
    const counter = growth.counters.get(field);
    return counter ? { counter, least, field } : [];
  });
  for (const { counter, least } of counters) {
    for (let port = 0; port < index.size; port++) {
      if (counter.readings[port] > 1) isCompared[port] = 1;
      if (counter.hidden[port] >= least) mark(port, Sight.impaired);
      else if (counter.readings[port] > 1) mark(port, Sight.clear);
    }
  }
  for (const { counter, field } of counters) {
    if (!SWEPT_FIELDS.includes(field)) continue;
    for (let port = 0; port < index.size; port++) {
      if (isCompared[port] && counter.readings[port] === 1) mark(port, Sight.impaired);
    }
  }
  for (const [port, steps] of kind === "congested"
    ? (growth.counters.get("PortXmitData")?.steps ?? [])
    : []) {
    if (rates?.[port] && steps.some(({ from, to }) => to > from)) mark(port, Sight.clear);
  }
  return sight;
}

/** 1 at both links of each cable that was seen clearly from an end, and poorly from neither. */
export function judgedCables(sight: Uint8Array, { topology }: PortIndex): Uint8Array {
  const { reverse } = topology.links;
  return sight.map((own, link) => Number(Math.max(own, sight[reverse[link]]) === Sight.clear));
}
