import { FleetlensError, quote, type Place } from "../../core/error";
import { fromEpoch, parseTime } from "../../core/time/parse";
import type { Zone } from "../../core/time/zones";
import { PORT_COUNTERS, portTotal } from "./infiniband";
import type { Reading, Sample } from "./source";

const HEADING = /^# Port (extended )?counters: (.{1,200}?) port (\d{1,3})(?: |$)/;
const FIELD = /^(\w+):\.*(.*)$/;
const COMPLAINT = /^(?:ibwarn|perfquery|iberror):/;
/** `perfquery -a` gives the sum over a node's ports this number. */
const ALL_PORTS = "255";

interface Block {
  readonly node: string;
  readonly port?: string;
  readonly isExtended: boolean;
}

export function isPerfquery(text: string): boolean {
  return /^\s?# Port (?:extended )?counters: /m.test(text);
}

/**
 * Reads `perfquery` output, in which nodes are named like `Lid 12`. A port that comes again starts
 * the next sample, and a line with a time dates what follows it.
 */
export function readPerfquery(text: string, file: string, zone: Zone): Sample[] {
  const rounds = [newRound()];
  let block: Block | undefined;
  let time: number | undefined;
  for (const [index, raw] of text.split("\n").entries()) {
    const line = raw.trim();
    const place = { file, line: index + 1 };
    const round = rounds[rounds.length - 1];
    const [heading, field] = [HEADING.exec(line), FIELD.exec(line)];
    if (heading) {
      const port = heading[3] === ALL_PORTS ? undefined : heading[3];
      block = { node: heading[2], port, isExtended: heading.at(1) !== undefined };
      const key = JSON.stringify(block);
      if (round.blocks.has(key)) rounds.push(newRound());
      rounds[rounds.length - 1].blocks.add(key);
    } else if (COMPLAINT.test(line)) {
      if (round.notes.length < 3) round.notes.push(`perfquery reported ${quote(line)}.`);
    } else if (line.startsWith("# Port ")) {
      refuse('This heading lacks the form "# Port counters: Lid 1 port 1".', place);
    } else if (field && /^[a-z]/i.test(line)) {
      if (!block) refuse('This counter comes before any "# Port counters" heading.', place);
      const reading = readField(field[1], field[2], block, place);
      const key = JSON.stringify([field[1], block.node, block.port]);
      // Where both were queried, the 64-bit counters stand for the 32-bit ones.
      const isWanted = block.isExtended || !round.readings.has(key);
      if (reading && isWanted) round.readings.set(key, { ...reading, time });
    } else if (line !== "") {
      const stamp = timeIn(line.replace(/^#\s*/, ""), zone);
      if (!Number.isNaN(stamp)) time = stamp;
      else if (!line.startsWith("#")) refuse(`${quote(line)} is not a counter or a time.`, place);
    }
  }
  return rounds.map((round) => {
    const readings = [...round.readings.values()];
    return { time: readings.at(0)?.time, readings, notes: round.notes };
  });
}

function newRound(): { blocks: Set<string>; readings: Map<string, Reading>; notes: string[] } {
  return { blocks: new Set(), readings: new Map(), notes: [] };
}

function readField(name: string, digits: string, block: Block, place: Place): Reading | undefined {
  const counter = PORT_COUNTERS.find(({ field }) => field === name);
  if (!counter || (block.port === undefined && counter.direction === "in")) return undefined;
  if (!/^\d{1,20}$/.test(digits)) refuse(`${name} is ${quote(digits)}, not a whole number.`, place);
  const { node, port, isExtended } = block;
  return { node, port, ...portTotal(counter, BigInt(digits), isExtended) };
}

function timeIn(text: string, zone: Zone): number {
  if (/^\d{9,}(?:\.\d+)?$/.test(text)) return fromEpoch(Number(text));
  const { dmy, mdy } = parseTime(text, zone);
  return dmy === mdy ? dmy : NaN;
}

function refuse(cause: string, place: Place): never {
  throw new FleetlensError(`${cause} Correct or remove the line.`, place);
}
