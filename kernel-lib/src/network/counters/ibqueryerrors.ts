import { atPlace, FleetlensError, quote, type Place } from "../../core/error";
import { countOf, formatCount } from "../../core/format";
import type { TimeSpelling } from "../../core/time/option";
import type { Line, TextFile } from "../topology/formats/text-file";
import { isPortField, type PortField } from "./infiniband";
import {
  setTotal,
  withWholeGuid,
  type OpenTotals,
  type PortAddress,
  type PortCounters,
  type Sweep,
} from "./port-counters";
import { complaintNotes, refuseLine, timeOn, toolLines } from "./tool-output";

/** The counters that ibqueryerrors lists wherever they pass their thresholds. */
export const SWEPT_FIELDS: readonly PortField[] = [
  "SymbolErrorCounter",
  "LinkErrorRecoveryCounter",
  "LinkDownedCounter",
  "PortRcvErrors",
  "PortXmitDiscards",
  "LocalLinkIntegrityErrors",
  "ExcessiveBufferOverrunErrors",
  "PortXmitWait",
];

const NODE = /^(Errors|Data Counters) for\s+(?:0x[\da-f]+\s+)?"(.*)"$/i;
const PORT = /^GUID\s+(0x[\da-f]{1,16})\s+port\s+(\d{1,3}|ALL):/i;
const TOTAL = /\s*\[(\w+)\s*==\s*(\d{1,20})(\s*\([^()[\]]*\))?\]/y;
const SUMMARY = /^##\s+Summary:\s+(\d+) nodes checked/;
const SUMMARY_LINE = /^##(?:$|\s+(?:\d+ (?:ports|PMA)|Thresholds:|Suppressed:|\(null\)))/;
const FAILED_QUERY = /query failed on .*, (Lid \d+) port (\d+)/;

export function isIbqueryerrors(text: string): boolean {
  return /^[ \t]*(?:(?:Errors|Data Counters) for ["0]|## Summary: \d+ nodes|GUID 0x\w+ port )/m.test(
    text,
  );
}

/** Reads the output of one run of ibqueryerrors or more. A line with a time dates the next run. */
export function readIbqueryerrors(file: TextFile, spelling: TimeSpelling): PortCounters[] {
  if (!file.text.includes("## Summary")) throw cutShort({ file: file.name });
  const runs = [new Run()];
  const current = (): Run => runs[runs.length - 1];
  const unfinished = (): Run => {
    if (current().summary) runs.push(new Run());
    return current();
  };
  for (const line of toolLines(file)) {
    const { text, place } = line;
    if (line.isComplaint) unfinished().complaints.push(text);
    else if (PORT.test(text)) unfinished().addPort(line);
    else if (NODE.test(text)) unfinished().startNode(text);
    else if (SUMMARY.test(text)) unfinished().summary = text;
    else if (current().summary && SUMMARY_LINE.test(text)) current().summary += `\n${text}`;
    else if (!text.startsWith("Link info:")) {
      const time = timeOn(line, spelling);
      if (time !== undefined) unfinished().date(time, place);
    }
  }
  const last = current();
  if (last.hasBegun || !runs[0].summary) throw cutShort({ file: file.name });
  const readings = runs.filter(({ summary }) => summary).map((run) => run.finish(file.name));
  if (last.summary) return readings;
  // Warnings that were written apart may come last, and so may the date of a run that failed.
  const notes = complaintNotes("ibqueryerrors", last.complaints);
  if (last.time !== undefined) {
    notes.push(atPlace({ file: file.name }, "No output follows the last time in it."));
  }
  return readings.map((one) => ({ ...one, notes: [...one.notes, ...notes] }));
}

function cutShort(place: Place): FleetlensError {
  return new FleetlensError(
    'A run of ibqueryerrors ends without its "## Summary", so it was cut short, and the ports ' +
      "that it leaves out may have errors. Run it again, and keep all of its output.",
    place,
  );
}

class Run {
  readonly complaints: string[] = [];
  time?: number;
  summary = "";
  private readonly ports: OpenTotals[] = [];
  /** Each GUID as it is written, with its whole form and the ports seen so far. */
  private readonly nodes = new Map<string, { node: string; numbers: string[] }>();
  private description?: string;
  /** As with `--counters`, which prints every port and none of its errors. */
  private isDataOnly = false;

  get hasBegun(): boolean {
    return !this.summary && (this.description !== undefined || this.ports.length > 0);
  }

  date(time: number, place: Place): void {
    if (this.hasBegun) throw cutShort(place);
    this.time = time;
  }

  startNode(heading: string): void {
    const [, kind, description] = NODE.exec(heading) ?? [];
    this.description = description;
    this.isDataOnly = kind === "Data Counters";
  }

  addPort({ text, place }: Line): void {
    const [start = "", guid, number] = PORT.exec(text) ?? [];
    // The ports that it sums follow one by one.
    if (number === "ALL") return;
    const known = this.nodes.get(guid) ?? { node: withWholeGuid(guid), numbers: [] };
    const { node, numbers } = known;
    // Another run has begun, and this one never ended.
    if (numbers.includes(number)) throw cutShort(place);
    if (numbers.push(number) === 1) this.nodes.set(guid, known);
    const port: OpenTotals = { node, port: number, description: this.description, totals: {} };
    let end = (TOTAL.lastIndex = start.length);
    for (let match; (match = TOTAL.exec(text)); end = TOTAL.lastIndex) {
      const [, field, digits] = match;
      if (!isPortField(field)) continue;
      // An error counter of 64 bits is followed by its rounded value, as all data counters are.
      const isExtended = match.at(3) !== undefined && SWEPT_FIELDS.includes(field);
      setTotal(port, field, digits.length > 15 ? BigInt(digits) : Number(digits), isExtended);
    }
    if (end < text.length || end === start.length) {
      const cause = `${quote(text.slice(end).trim())} lacks the form "[SymbolErrorCounter == 5]".`;
      refuseLine(`${cause} The file may be cut short.`, place);
    }
    this.ports.push(port);
  }

  finish(source: string): PortCounters {
    const { time, ports, complaints } = this;
    const notes = complaintNotes("ibqueryerrors", complaints);
    const reading = { source, format: "ibqueryerrors", time, ports, notes } as const;
    if (this.isDataOnly) return reading;
    const sweep = this.sweep();
    const doubts = this.doubtsAbout(sweep).map((note) => atPlace({ file: source }, note));
    return { ...reading, sweep, notes: [...notes, ...doubts] };
  }

  private count(noun: string): number {
    return Number(new RegExp(`(\\d+) ${noun}`).exec(this.summary)?.[1] ?? 0);
  }

  private sweep(): Sweep {
    const thresholds: Partial<Record<PortField, number>> = {};
    for (const [, field, digits] of this.summary.matchAll(/\[(\w+) = (\d+)\]/g)) {
      if (isPortField(field) && Number(digits) > 0) thresholds[field] = Number(digits);
    }
    for (const field of /Suppressed:(.*)/.exec(this.summary)?.[1].split(" ") ?? []) {
      if (isPortField(field)) thresholds[field] = Infinity;
    }
    const unread = this.complaints.flatMap((complaint): PortAddress[] => {
      const [, node, port] = FAILED_QUERY.exec(complaint) ?? [];
      // Counters are still read after a failed query for details, or for what a port can count.
      if (!node || /Details query|classportinfo/.test(complaint)) return [];
      return [port === "255" ? { node } : { node, port }];
    });
    const named = this.complaints.filter((one) => FAILED_QUERY.test(one)).length;
    return {
      nodes: this.count("nodes checked"),
      ports: this.count("ports checked"),
      thresholds,
      unread,
      unnamedFailures: Math.max(0, this.count("PMA query failures") - named),
      isWhole: this.ports.length >= this.count("ports have errors"),
    };
  }

  private doubtsAbout({ unnamedFailures, isWhole }: Sweep): string[] {
    const doubts: string[] = [];
    if (!isWhole) {
      doubts.push(
        `It lists ${formatCount(this.ports.length)} of the ${this.count("ports have errors")} ports ` +
          "with errors that its summary counts. Lines were lost, so the ports that it leaves out " +
          "were not checked.",
      );
    }
    if (unnamedFailures > 0) {
      doubts.push(
        `${countOf(unnamedFailures, "request")} for counters failed, so some ports that look clean were not ` +
          "read. Save the warnings too, with 2>&1, to learn which.",
      );
    }
    if (!this.summary.includes("Suppressed:")) {
      doubts.push("Its summary is cut short, so thresholds may have hidden errors.");
    }
    return doubts;
  }
}
