import { range, sum } from "d3-array";
import type { PortCounters } from "../../network/counters/port-counters";
import { footprinter } from "../../network/routes/footprint";
import type { Routes } from "../../network/routes/routes";
import type { Topology } from "../../network/topology/topology";
import { FAULTS, JOBS, MINUTE, MINUTES, START } from "./site";

/** What each link did in one minute, per second. */
export interface Minute {
  readonly bytes: Float64Array;
  readonly stalls: Float64Array;
}

/** Headers take the rest of a link's capacity. */
const MOST_SHARE = 0.97;
/** A port starts to wait when it is offered this share of its capacity. */
const CROWDED_SHARE = 0.8;
const TICKS_PER_EXCESS = 1e8;
const ERRORS_PER_MINUTE = 140;

/** Each job's nodes send to each other along the routes, in waves. A port waits with what it cannot send. */
export function simulateTraffic(
  topology: Topology,
  routes: Routes,
  random: () => number,
): Minute[] {
  const footprintOf = footprinter(topology, routes);
  const shares = JOBS.map(({ nodes }) => footprintOf(nodes).shares);
  const capacities = Float64Array.from(
    topology.links.rates ?? [],
    (rate) => rate?.bytesPerSecond ?? NaN,
  );
  return range(MINUTES).map((minute) => {
    const volumes = JOBS.map(({ nodes, appetite, period }) => {
      const wave = 0.8 + 0.2 * Math.cos((2 * Math.PI * (MINUTES - 1 - minute)) / period);
      return nodes.length * appetite * wave;
    });
    const offered = capacities.map((capacity, link) => {
      const bytes = sum(volumes, (volume, job) => volume * shares[job][link]);
      return (bytes / capacity) * (0.95 + 0.1 * random());
    });
    return {
      bytes: offered.map((share, link) =>
        Math.round(Math.min(share, MOST_SHARE) * capacities[link]),
      ),
      stalls: offered.map((share) =>
        Math.round(Math.max(share - CROWDED_SHARE, 0) * TICKS_PER_EXCESS),
      ),
    };
  });
}

/** The totals of every port, once these minutes have passed. */
export function readingAfter({ nodes, links }: Topology, minutes: readonly Minute[]): PortCounters {
  const ports = Array.from(links.from, (node, link) => {
    const total = (counter: keyof Minute): number =>
      sum(minutes, (minute) => (minute[counter][link] * MINUTE) / 1000);
    const isNoisy = nodes[links.to[link]].id === FAULTS.noisyHost;
    return {
      node: nodes[node].id,
      port: links.portNames[links.port[link]],
      totals: {
        PortXmitData: total("bytes") / 4,
        PortXmitWait: total("stalls"),
        SymbolErrorCounter: isNoisy ? ERRORS_PER_MINUTE * minutes.length : 0,
        PortRcvErrors: 0,
        LinkDownedCounter: 0,
      },
    };
  });
  const source = `synthetic counters of minute ${minutes.length}`;
  return { source, format: "perfquery", time: START + minutes.length * MINUTE, ports, notes: [] };
}
