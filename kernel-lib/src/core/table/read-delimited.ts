import { FleetlensError } from "../error";
import { ChunkDecoder } from "./decode";
import { unpacked, type NamedBytes } from "./gzip";
import type { TableOptions } from "./options";
import type { Scanner } from "./plain-lines";
import { PlainPath } from "./plain-path";
import { LONGEST_RECORD, placeInFile, RecordSplitter, tooLong } from "./records";
import { RowFilter } from "./row-filter";
import { sniff } from "./sniff";
import type { Layout, Table } from "./table";
import { TableBuilder } from "./table-builder";

const CHUNK_BYTES = 1 << 16;
const SAMPLE_CHARACTERS = 1 << 16;
const SPARE_ROOM = 1.1;
/** Short lines at the start of a huge file must not reserve all memory. */
const MOST_EXPECTED_ROWS = 1 << 25;
const LINE_FEED = 0x0a;

/** What speeds up a large file, where the host has it. */
export interface ReadingAids {
  readonly scanner?: () => Scanner | undefined;
  /** The file's size as stored, from which its number of rows is foreseen. */
  readonly bytes?: number;
}

interface Body {
  readonly splitter: RecordSplitter;
  readonly builder: TableBuilder;
  readonly plain?: PlainPath;
}

/** Reads a file that is in memory, gzipped or not. */
export function readDelimited(
  { name, bytes }: NamedBytes,
  layout: Layout,
  options: TableOptions,
): Table {
  const reader = new DelimitedReader(name, layout, options);
  let start: Uint8Array | undefined;
  try {
    for (const piece of unpacked(name, bytes)) {
      start ??= piece;
      reader.push(piece);
    }
    return reader.finish();
  } catch (error) {
    if (start) layout.refuseKnown?.(name, start);
    throw error;
  }
}

/** Reads CSV and its relatives chunk by chunk, holding no more text than a chunk and a line. */
export class DelimitedReader {
  private readonly decoder: ChunkDecoder;
  private sample = "";
  private bytesRead = 0;
  private body?: Body;
  private builder?: TableBuilder;

  constructor(
    private readonly name: string,
    private readonly layout: Layout,
    private readonly options: TableOptions,
    private readonly aids: ReadingAids = {},
  ) {
    this.decoder = new ChunkDecoder(name, options.encoding);
  }

  push(bytes: Uint8Array): void {
    this.withFirstFault(() => this.take(bytes));
  }

  /** A line that stops the reading must not hide a ragged row above it. */
  private withFirstFault<T>(read: () => T): T {
    try {
      return read();
    } catch (error) {
      if (error instanceof FleetlensError && error.place.line) this.builder?.refuseBadRows();
      throw error;
    }
  }

  private take(bytes: Uint8Array): void {
    for (let start = 0; start < bytes.length;) {
      const plain = this.takePlainLines(bytes.subarray(start));
      start += plain;
      // Where plain lines are rare, it does not pay to look for them after each line.
      const least = plain >= CHUNK_BYTES || start === 0 ? 0 : CHUNK_BYTES / 2;
      const chunk = bytes.subarray(start, start + CHUNK_BYTES);
      const lineEnd = this.body?.plain ? chunk.indexOf(LINE_FEED, least) : -1;
      const piece = lineEnd < 0 ? chunk : chunk.subarray(0, lineEnd + 1);
      const text = this.decoder.decode(piece);
      if (this.body) this.body.splitter.push(text, false);
      else this.addToSample(text);
      start += piece.length;
      this.bytesRead += plain + piece.length;
    }
  }

  /** Returns the number of bytes that it took. */
  private takePlainLines(bytes: Uint8Array): number {
    const { body, decoder } = this;
    const line = body?.splitter.nextLine;
    if (!body?.plain || line === undefined || !decoder.awaitsAsciiLine) return 0;
    const taken = body.plain.take(bytes, line, this.expectedRows(line));
    body.splitter.skip(taken.lines);
    decoder.skip(taken.lines);
    return taken.bytes;
  }

  private expectedRows(lines: number): number {
    const times = (this.aids.bytes ?? 0) / this.bytesRead;
    return Math.min(Math.ceil(SPARE_ROOM * times * lines), MOST_EXPECTED_ROWS);
  }

  finish(): Table {
    const { splitter, builder } = this.withFirstFault(() => this.takeRest());
    const { encoding } = this.decoder;
    return {
      ...builder.finish(),
      origin: { format: "delimited text", separator: splitter.separator, encoding },
    };
  }

  private takeRest(): Body {
    const text = this.decoder.decode();
    if (!this.body) this.sample += text;
    const body = this.body ?? this.startBody();
    body.splitter.push(this.body ? text : "", true);
    return body;
  }

  private addToSample(text: string): void {
    this.sample += text;
    if (this.sample.length < SAMPLE_CHARACTERS) return;
    // The header must be whole, however long it is.
    if (this.sample.includes("\n", SAMPLE_CHARACTERS))
      this.body = this.startBody(this.aids.scanner?.());
    else if (this.sample.length > SAMPLE_CHARACTERS + LONGEST_RECORD) {
      throw tooLong(this.name, this.sample.split("\n").length);
    }
  }

  private startBody(scanner?: Scanner): Body {
    const { name, layout, sample } = this;
    const { separator, header, headerLine, bodyStart, bodyLine } = sniff(name, sample, layout);
    const placeAt = placeInFile(name);
    const suggestsDecimalComma = separator === ";";
    const start = { name, header, headerPlace: placeAt(headerLine), placeAt, suggestsDecimalComma };
    const builder = (this.builder = new TableBuilder(start, layout, this.options));
    const filter = new RowFilter(header, separator, builder);
    const splitter = new RecordSplitter(name, separator, (row) => filter.take(row), bodyLine);
    splitter.push(sample.slice(bodyStart), false);
    const plain = scanner && PlainPath.open(scanner, header, separator, builder.kinds, filter);
    return { splitter, builder, plain };
  }
}
