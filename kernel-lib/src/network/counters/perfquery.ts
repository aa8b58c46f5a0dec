import { quote } from "../../core/error";
import type { TimeSpelling } from "../../core/time/option";
import type { TextFile } from "../topology/formats/text-file";
import { isPortField } from "./infiniband";
import { setTotal, type OpenTotals, type PortCounters } from "./port-counters";
import { complaintNotes, cutNotes, refuseLine, timeOn, toolLines } from "./tool-output";

const HEADING = /^# (Port[\w -]{0,60}?) counters: (.{1,200}?) port (\d{1,3})(?: |$)/;
const FIELD = /^([a-z]\w*):\.*(.*)$/i;
/** `perfquery -a` gives the sum over a node's ports this number. */
const ALL_PORTS = "255";

/** The outputs up to the first that repeats one of them. */
class Round {
  readonly headings = new Set<string>();
  readonly ports = new Map<string, OpenTotals>();
  readonly complaints: string[] = [];

  portAt(node: string, number: string, time: number | undefined): OpenTotals {
    const key = `${number} ${node}`;
    const port = number === ALL_PORTS ? undefined : number;
    const totals = this.ports.get(key) ?? { node, port, time, totals: {} };
    this.ports.set(key, totals);
    return totals;
  }
}

export function isPerfquery(text: string): boolean {
  return /^[ \t]*# Port[\w -]{0,60} counters: /m.test(text);
}

/**
 * Reads `perfquery` output, in which nodes are named like `Lid 12`. A port that comes again starts
 * the next reading, and a line with a time dates what follows it.
 */
export function readPerfquery(file: TextFile, spelling: TimeSpelling): PortCounters[] {
  let round = new Round();
  const rounds = [round];
  let block: { port: OpenTotals; isExtended: boolean } | undefined;
  let time: number | undefined;
  for (const line of toolLines(file)) {
    const { text, place } = line;
    const [heading, field] = [HEADING.exec(text), FIELD.exec(text)];
    if (line.isComplaint) round.complaints.push(text);
    else if (heading) {
      const [key, kind, node, port] = heading;
      if (round.headings.has(key.trim())) rounds.push((round = new Round()));
      round.headings.add(key.trim());
      block = { port: round.portAt(node, port, time), isExtended: kind === "Port extended" };
    } else if (text.startsWith("# Port ")) {
      refuseLine('This heading lacks the form "# Port counters: Lid 1 port 1".', place);
    } else if (field) {
      const [, name, digits] = field;
      if (!block) refuseLine('This counter comes before any "# Port counters" heading.', place);
      if (!isPortField(name)) continue;
      if (!/^\d{1,20}$/.test(digits)) {
        refuseLine(`${name} is ${quote(digits)}, not a whole number.`, place);
      }
      // Where both were queried, the 64-bit counters stand for the narrow ones.
      if (block.isExtended || !(name in block.port.totals)) {
        setTotal(block.port, name, BigInt(digits), block.isExtended);
      }
    } else time = timeOn(line, spelling) ?? time;
  }
  return rounds.map((one) => {
    const ports = [...one.ports.values()];
    const cut = one === round ? cutNotes(file) : [];
    const notes = [...complaintNotes("perfquery", one.complaints), ...cut];
    return { source: file.name, format: "perfquery", time: ports.at(0)?.time, ports, notes };
  });
}
