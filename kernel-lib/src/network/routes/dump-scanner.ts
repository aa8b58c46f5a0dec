import { FleetlensError, quote, type Place } from "../../core/error";
import { countOf, formatCount } from "../../core/format";
import { idOf } from "../topology/formats/device-names";
import { interruptionIn } from "../topology/formats/tool-messages";
import { LineMemory } from "./line-memory";
import { NO_PORT, UNREAD } from "./routes";

/** One switch's table as it is in the file, by LID. */
export interface DumpedTable {
  readonly guid: string;
  readonly name: string;
  readonly place: Place;
  /** It was asked for by directed route, as dump_fts always does. */
  readonly isDirected: boolean;
  /** `NO_PORT` where there is no entry, and `UNREAD` outside the range that was asked for. */
  readonly ports: Uint8Array;
}

export interface DumpListener {
  /** Whose a LID is, whenever a line says something new of it. With `-n`, no line has a GUID. */
  name(lid: number, guid: string | undefined, description: string | undefined): void;
  table(table: DumpedTable): void;
  /** The switch failed to answer, and dump_fts printed what it had last read. */
  distrust(guid: string): void;
  /** A line that is no part of a unicast table. */
  aside(kind: "multicast" | "warning" | "other", text: string): void;
}

const MOST_LID = 0xbfff;
const LIDS_IN_BLOCK = 64;
const LONGEST_LINE = 1 << 14;
const MOST_LINES_BEFORE_TABLE = 10_000;
const LINE_FEED = 10;

const HEADING =
  /^(Unicast|Multicast) m?lids \[(0x[\da-f]+|\d+)-(0x[\da-f]+|\d+)\] of switch (.*?) guid (0x[\da-f]{1,16}) \((.*)\):$/i;
const COLUMNS = /^(?:Lid\s+Out\s+Destination|Port\s+Info)$/;
const ENTRY = /^(0x[\da-f]{4})\s+(\d{1,3})(?:\s*[:#](.*))?$/i;
const OWNER = /portguid (0x[\da-f]{1,16})(?:: '(.*)')?/i;
const FOOTER = /^(\d+) (?:valid )?m?lids dumped$/;
const UNANSWERED = /^SubnGet\(LFT\) failed .* Node GUID (0x[\da-f]+)/;

const AGAIN = "Save the tables again, unedited.";

interface OpenTable extends DumpedTable {
  readonly isMulticast: boolean;
  /** OpenSM's own dump, whose footer gives the highest LID and not a count. */
  readonly isOpenSm: boolean;
  entries: number;
}

const utf8 = new TextDecoder();

/** Reads dump_fts, ibroute and opensm-lfts.dump a chunk at a time, and one file after another. */
export class DumpScanner {
  private readonly memory = new LineMemory(MOST_LID + 1);
  private file = "";
  private line = 0;
  private hasTable = false;
  private table?: OpenTable;
  /** The bytes after the last chunk's last line break. */
  private rest: Uint8Array = new Uint8Array();
  /** The start of a line that a warning broke into. */
  private interrupted = "";

  constructor(private readonly listener: DumpListener) {}

  start(file: string): void {
    this.file = file;
    this.line = 0;
    this.hasTable = false;
  }

  push(chunk: Uint8Array): void {
    const firstEnd = chunk.indexOf(LINE_FEED) + 1;
    const lastEnd = chunk.lastIndexOf(LINE_FEED) + 1;
    if (firstEnd > 0) {
      this.readLines(joined(this.rest, chunk.subarray(0, firstEnd)));
      this.readLines(chunk.subarray(firstEnd, lastEnd));
    }
    this.rest = joined(firstEnd > 0 ? new Uint8Array() : this.rest, chunk.subarray(lastEnd));
    if (this.rest.length > LONGEST_LINE) throw this.notTables();
  }

  end(): void {
    const last = utf8.decode(this.rest).trim();
    this.rest = new Uint8Array();
    this.line++;
    if (this.table && !FOOTER.test(last)) throw this.cutShort(this.table);
    if (this.hasTable && last && "Unicast".startsWith(last.slice(0, 7))) {
      throw this.error(`The file is cut short, in the heading of a table. ${AGAIN}`);
    }
    this.readText(last);
    if (!this.hasTable) throw this.notTables();
  }

  private readLines(bytes: Uint8Array): void {
    const { memory } = this;
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    for (let at = 0; at < bytes.length;) {
      this.line++;
      const { table } = this;
      if (table && !this.interrupted && memory.recalls(view, at)) {
        this.enter(table, memory.lid, memory.port);
        at += memory.length;
        continue;
      }
      const line = bytes.subarray(at, bytes.indexOf(LINE_FEED, at) + 1);
      const isWhole = !this.interrupted;
      const lid = this.readText(utf8.decode(line));
      if (lid !== undefined) memory.keep(lid, isWhole ? line : undefined);
      at += line.length;
    }
  }

  /** Returns the LID, if the line is an entry. */
  private readText(raw: string): number | undefined {
    const warningAt = interruptionIn(raw);
    if (warningAt >= 0) {
      this.interrupted += raw.slice(0, warningAt);
      this.readWarning(raw.slice(warningAt).trim());
      return undefined;
    }
    const text = (this.interrupted + raw).trim();
    this.interrupted = "";
    const { table } = this;
    const entry = table?.isMulticast ? null : ENTRY.exec(text);
    if (!table || !entry) {
      if (text && !text.startsWith("#")) this.readFrame(text);
      return undefined;
    }
    const [lid, owner] = [Number(entry[1]), OWNER.exec(entry.at(3) ?? "")];
    this.enter(table, lid, Number(entry[2]));
    this.listener.name(lid, owner ? idOf(owner[1]) : undefined, owner?.at(2));
    return lid;
  }

  private readWarning(text: string): void {
    const guid = UNANSWERED.exec(text)?.[1];
    if (guid) this.listener.distrust(idOf(guid));
    else this.listener.aside("warning", text);
  }

  /** What stands around the entries. */
  private readFrame(text: string): void {
    const { table } = this;
    const heading = HEADING.exec(text);
    const footer = FOOTER.exec(text);
    if (heading) {
      if (table) throw this.cutShort(table);
      this.open(heading);
    } else if (table) {
      if (footer) this.close(table, Number(footer[1]));
      else if (!table.isMulticast && !COLUMNS.test(text)) {
        throw this.error(`${quote(text)} is not an entry of a forwarding table. ${AGAIN}`);
      }
    } else if (footer || ENTRY.test(text)) {
      throw this.error(`The table that this line belongs to has lost its heading. ${AGAIN}`);
    } else if (!this.hasTable && this.line > MOST_LINES_BEFORE_TABLE) throw this.notTables();
    else this.listener.aside("other", text);
  }

  private open([text, cast, from, to, way, guid, name]: string[]): void {
    const isMulticast = cast.toLowerCase() === "multicast";
    const isOpenSm = !to.startsWith("0x");
    const [first, last] = isMulticast ? [0, -1] : [Number(from), Math.min(Number(to), MOST_LID)];
    const ports = new Uint8Array(last + 1).fill(UNREAD).fill(NO_PORT, first);
    // dump_fts and ibroute stop a block early if the last LID is the first of its block.
    if (!isOpenSm && last % LIDS_IN_BLOCK === 0) ports[last] = UNREAD;
    if (isMulticast) this.listener.aside("multicast", text);
    this.hasTable = true;
    this.table = {
      guid: idOf(guid),
      name: name.replace(/^'(.*)'$/, "$1"),
      place: { file: this.file, line: this.line },
      isDirected: way.startsWith("DR path"),
      ports,
      isMulticast,
      isOpenSm,
      entries: 0,
    };
  }

  private enter(table: OpenTable, lid: number, port: number): void {
    if (lid >= table.ports.length || port > NO_PORT) {
      throw this.error(`This LID or port is out of its table's range. ${AGAIN}`);
    }
    table.ports[lid] = port;
    table.entries++;
  }

  private close(table: OpenTable, count: number): void {
    this.table = undefined;
    if (table.isMulticast) return;
    if (!table.isOpenSm && count !== table.entries) {
      throw this.error(
        `The table of ${quote(table.name)} has ${countOf(table.entries, "line")}, but says that ` +
          `${formatCount(count)} were dumped, so a missing entry would prove nothing. ${AGAIN}`,
      );
    }
    this.listener.table(table);
  }

  private cutShort({ name }: OpenTable): FleetlensError {
    return this.error(
      `The table of ${quote(name)} is cut short: it does not end with "valid lids dumped". ${AGAIN}`,
    );
  }

  private notTables(): FleetlensError {
    return new FleetlensError(
      'There is no forwarding table in it, which would start with "Unicast lids". ' +
        "Give the output of dump_fts or ibroute, or OpenSM's opensm-lfts.dump.",
      { file: this.file },
    );
  }

  private error(message: string): FleetlensError {
    return new FleetlensError(message, { file: this.file, line: this.line });
  }
}

function joined(start: Uint8Array, end: Uint8Array): Uint8Array {
  const whole = new Uint8Array(start.length + end.length);
  whole.set(start);
  whole.set(end, start.length);
  return whole;
}
