// Counters that a view works out from a frame's own. They are never stored, so the frames of a
// recording or of an older output have them too.
import { quote } from "../../core/error";
import type { Counter, Frame, Values } from "../../network/counters/frame";
import type { Links, Topology } from "../../network/topology/topology";
import { UNKNOWN_RATE } from "./colours";
import type { Ends } from "./look";

const SHARE_OF_CAPACITY = "share of capacity";
const WAITING = "waiting";

export interface ShownCounter extends Counter {
  /** The ends of its scale, unless the look has a range. */
  readonly wholeRange?: Ends;
  /** How to read it, in sentences. */
  readonly meaning?: string;
}

/** The frame, and after its own counters those that follow from them. */
export function withDerivedCounters({ links }: Topology, frame: Frame): Frame {
  const derived = [shareOfCapacity(links, frame), waiting(links, frame)].flatMap((counter) =>
    counter && !frame.counters.some(({ name }) => name === counter.name) ? counter : [],
  );
  return derived.length > 0 ? { ...frame, counters: [...frame.counters, ...derived] } : frame;
}

/** What a derived counter needs, for a user who asks for one that no frame gives. */
export function needsOf(topology: Topology, name: string | undefined): string | undefined {
  const needs = (what: string): string => `The counter ${quote(name ?? "")} needs ${what}.`;
  if (name === WAITING) return needs('frames with the counter "stalls" (PortXmitWait) on links');
  if (name !== SHARE_OF_CAPACITY) return undefined;
  return topology.links.rates
    ? needs('frames with a counter of links in "bytes/s"')
    : `${needs(`the cables' rates, which ${quote(topology.name)} lacks`)} ibnetdiscover and iblinkinfo give them.`;
}

/** The bytes a second in one of a unit such as "MB/s" or "Gbit/s"; NaN for any other unit. */
function bytesPerSecondIn(unit: string): number {
  const [, prefix, word] = /^([kMGT]?)(B|bytes|b|bits?)\/s$/.exec(unit) ?? [];
  if (!word) return NaN;
  return 1000 ** ["", "k", "M", "G", "T"].indexOf(prefix) / (/^(B|bytes)$/.test(word) ? 1 : 8);
}

function shareOfCapacity(links: Links, { counters }: Frame): ShownCounter | undefined {
  const { rates } = links;
  const flows = counters.filter((one) => one.links && bytesPerSecondIn(one.unit) > 0);
  const flow = flows.find(({ name }) => name === "bytes") ?? flows.at(0);
  if (!rates || !flow?.links) return undefined;

  const percent = 100 * bytesPerSecondIn(flow.unit);
  const gaps = flow.links.gaps?.slice() ?? new Uint8Array(links.length);
  const values = flow.links.values.map((value, link) => {
    const rate = rates[link];
    if (!rate) gaps[link] = UNKNOWN_RATE;
    return rate ? (percent * value) / rate.bytesPerSecond : NaN;
  });
  return {
    name: SHARE_OF_CAPACITY,
    unit: "%",
    links: { values, gaps },
    nodes: worstPorts(links, { values, gaps }),
    wholeRange: [0, 100],
    meaning: `The counter ${quote(flow.name)} over what each cable can carry. A node shows its fullest port.`,
  };
}

function waiting(links: Links, { counters }: Frame): ShownCounter | undefined {
  const stalls = counters.find(({ name }) => name === "stalls");
  if (!stalls?.links) return undefined;
  return {
    name: WAITING,
    unit: stalls.unit,
    links: stalls.links,
    nodes: worstPorts(links, stalls.links),
    meaning:
      "Ticks in which a port had data and could not send it (PortXmitWait). A tick's length " +
      "depends on the hardware, so compare like ports. A node shows its worst port.",
  };
}

/** The largest value among each node's links. A sum would hide one full port among idle ones. */
function worstPorts({ from, starts }: Links, ports: Values): Values {
  const values = new Float64Array(starts.length - 1).fill(NaN);
  const gaps = new Uint8Array(values.length);
  for (let link = 0; link < from.length; link++) {
    const node = from[link];
    const value = ports.values[link];
    if (Number.isNaN(value)) gaps[node] ||= ports.gaps?.[link] ?? 0;
    else if (!(values[node] >= value)) values[node] = value;
  }
  return { values, gaps };
}
