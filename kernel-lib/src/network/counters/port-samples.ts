import type { Topology } from "../topology/topology";
import { SWEPT_FIELDS } from "./ibqueryerrors";
import { DETAILS, PORT_COUNTERS, portTotal } from "./infiniband";
import type { PortCounters, PortTotals, Sweep } from "./port-counters";
import { PortIndex, type Scope } from "./port-index";
import type { Reading, Sample } from "./source";

/** Samples for the viewer. The cabled ports that ibqueryerrors leaves out get their zeros. */
export function portSamples(topology: Topology, readings: readonly PortCounters[]): Sample[] {
  const index = new PortIndex(topology);
  const scopes = index.scopesOf(readings);
  return readings.map((reading) => {
    const scope = scopes.get(reading);
    const ports = scope ? sweptPorts(index, reading, scope) : reading.ports;
    const { time, notes } = reading;
    return { time, readings: ports.flatMap(readingsOf), notes };
  });
}

function sweptPorts(index: PortIndex, reading: PortCounters, scope: Scope): PortTotals[] {
  const zeros = zerosOf(reading.sweep);
  // A port has one name whether it is listed or not, so that its totals make one series.
  const named = (port: number): Pick<PortTotals, "node" | "port"> => {
    const { id, port: name } = index.endOf(port);
    return { node: id, port: name ?? undefined };
  };
  const numbers = index.numbersOf(reading.ports);
  const listed = reading.ports.map((port, at) => {
    const number = numbers[at];
    const totals = { ...zeros, ...port.totals };
    return { ...port, ...(number !== undefined && named(number)), totals };
  });
  // Counters of another fabric must not pass for a clean run on this one.
  if (numbers.length > 0 && numbers.every((number) => number === undefined)) return listed;
  const silent = index.silentPorts(reading, scope);
  return [...listed, ...silent.map((port) => ({ ...named(port), totals: zeros }))];
}

function zerosOf(sweep: Sweep | undefined): PortTotals["totals"] {
  const certain = SWEPT_FIELDS.filter((field) => !sweep?.thresholds[field]);
  return Object.fromEntries(certain.map((field) => [field, 0]));
}

function readingsOf({ node, port, time, totals, stuck = [] }: PortTotals): Reading[] {
  return PORT_COUNTERS.flatMap((counter) => {
    if (port === undefined && counter.direction === "in") return [];
    // Where only its details were read, they add up to the counter.
    const fields = counter.field in totals ? [counter.field] : (DETAILS[counter.field] ?? []);
    return fields.flatMap((field) => {
      const total = totals[field];
      if (total === undefined) return [];
      return { node, port, time, ...portTotal(counter, total, stuck.includes(field)) };
    });
  });
}
