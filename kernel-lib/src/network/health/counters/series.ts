import { group } from "d3-array";
import { FleetlensError } from "../../../core/error";
import { countOf } from "../../../core/format";
import type { PortField } from "../../counters/infiniband";
import { someOf } from "../../counters/notes";
import type { PortCounters, PortTotals } from "../../counters/port-counters";
import type { PortIndex } from "../../counters/port-index";
import { MOST_ADAPTER_PORTS } from "../../topology/formats/device-names";
import { listOf } from "./rules";

/** Readings that may be compared with each other, in the order of time. */
export type Series = readonly PortCounters[];

/**
 * Tools differ in which of a port's registers they read, and when. So each tool's readings are
 * compared among themselves, unless no tool has two.
 */
export function seriesOf(readings: readonly PortCounters[], notes: string[]): Series[] {
  const isTimed = readings.every(({ time }) => time !== undefined);
  const sorted = isTimed ? readings.toSorted((a, b) => (a.time ?? 0) - (b.time ?? 0)) : readings;
  const distinct = withoutCopies(sorted, notes);
  const byTool = [...group(distinct, ({ format }) => format).values()];
  if (byTool.length < 2) return byTool;
  const lone = byTool.filter(({ length }) => length === 1).map(([{ format }]) => format);
  if (lone.length === byTool.length) {
    notes.push(
      `The readings come from different tools, ${listOf(lone)}, which may read different ` +
        "registers of a port. Take both with one tool to be sure of the growth.",
    );
    return [distinct];
  }
  if (lone.length > 0) {
    notes.push(
      `There is only one reading of ${listOf(lone)}, so it was not compared with the others.`,
    );
  }
  return byTool;
}

/** Some total always grows on a fabric that is in use. Only two times can show that none did. */
function withoutCopies(readings: readonly PortCounters[], notes: string[]): PortCounters[] {
  const latest = new Map<string | undefined, PortCounters>();
  const copies: string[] = [];
  const frozen: string[] = [];
  const distinct = readings.filter((reading) => {
    const before = latest.get(reading.ports.at(0)?.node);
    latest.set(reading.ports.at(0)?.node, reading);
    if (!before) return true;
    const list = before.time === reading.time ? copies : mustGrow(reading) ? frozen : undefined;
    if (!list || !areAlike(before, reading)) return true;
    list.push(reading.source);
    return false;
  });
  if (copies.length > 0) {
    notes.push(
      `The totals in ${someOf(copies)} are all the same as in the reading before, as in a copy, so ` +
        'they were left out. If nothing did grow, start each file with the line that "date -Is" prints.',
    );
  }
  if (frozen.length > 0) {
    notes.push(
      `Left out ${countOf(frozen.length, "reading")} of ${someOf(frozen)} in which not even the ` +
        "data counters grew. If infiniband_exporter writes a file, check that it still runs.",
    );
  }
  return distinct;
}

/** infiniband_exporter's own queries cross the fabric, and are counted as data. */
function mustGrow({ format, ports }: PortCounters): boolean {
  return format === "infiniband_exporter" && ports.some(({ totals }) => totals.PortXmitData);
}

function areAlike(a: PortCounters, b: PortCounters): boolean {
  const isSame = ({ node, port, totals }: PortTotals, other: PortTotals): boolean =>
    node === other.node &&
    port === other.port &&
    (Object.keys({ ...totals, ...other.totals }) as PortField[]).every(
      (field) => totals[field] === other.totals[field],
    );
  return (
    a.ports.length === b.ports.length &&
    a.ports.every((port, at) => isSame(port, b.ports[at])) &&
    a.ports.some(({ totals }) => Object.values(totals).some((total) => total > 0))
  );
}

/** Refuses the counters of another fabric, and notes the odd port that the topology lacks. */
export function checkFabric(
  readings: readonly PortCounters[],
  index: PortIndex,
  notes: string[],
): void {
  const strangers = new Map<string, PortTotals>();
  const scopes = index.scopesOf(readings);
  let isOurs = false;
  for (const reading of readings) {
    const { ports, sweep, source } = reading;
    const numbers = index.numbersOf(ports);
    const hasOtherSize = scopes.get(reading)?.fit === "listed" && sweep?.nodes !== 1;
    const own = ports.filter(
      (port, at) => numbers[at] === undefined || index.isMisnamed(numbers[at], port, hasOtherSize),
    );
    // The adapters that were asked beyond the topology's may be the very ones that have errors.
    const extra = (sweep?.nodes ?? 0) - index.topology.nodes.length;
    const areExtra =
      extra > 0 &&
      own.every(({ port }) => Number(port) <= MOST_ADAPTER_PORTS) &&
      new Set(own.map(({ node }) => node)).size === extra;
    // An exporter may serve several fabrics, but a run of ibqueryerrors sees only one.
    if (sweep && own.length > ports.length / 2 && !areExtra) throw otherFabric(own, index, source);
    isOurs ||= areExtra || own.length < ports.length;
    for (const port of own) strangers.set(`${nameOf(port)} ${port.port}`, port);
  }
  if (strangers.size === 0) return;
  const all = [...strangers.values()];
  if (!isOurs) throw otherFabric(all, index, readings[0].source);
  notes.push(
    `The topology does not have ${countOf(all.length, "port")} as the counters name them, on ` +
      `${someOf(all.map(nameOf))}. It may be from another time than they are.`,
  );
}

function nameOf({ node, device, description }: PortTotals): string {
  return [description, node, device].filter(Boolean).join(" ");
}

function otherFabric(
  ports: readonly PortTotals[],
  { topology }: PortIndex,
  file: string,
): FleetlensError {
  return new FleetlensError(
    `These counters seem to be of another fabric, since ${topology.name} does not have ` +
      `${someOf(ports.map(nameOf))}. Give this fabric's ibnetdiscover output, or the topology's ` +
      "names for these in the option nodes.",
    { file },
  );
}
