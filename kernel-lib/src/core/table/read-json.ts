import { FleetlensError, quote, type Place } from "../error";
import { ChunkDecoder } from "./decode";
import { rowsOfDocuments } from "./json-documents";
import { NESTED_LIST, parseJsonRow, withLabelsQuoted } from "./json-row";
import {
  JSON_SAMPLE_CHARACTERS,
  splitterFor,
  type JsonPiece,
  type JsonSplitter,
} from "./json-splitters";
import type { TableOptions } from "./options";
import { isReadAsItStands } from "./raw-table";
import { ObjectRow, readObjects } from "./read-objects";
import type { Layout, Table } from "./table";
import { checkWidth, TableBuilder } from "./table-builder";

const CHUNK_BYTES = 1 << 16;
const MOST_BYTES = 4e9;
/** Of JSON that is no list of rows, and so must be parsed whole. */
const MOST_WHOLE_BYTES = 200e6;

/** Whether these first bytes of a file, in any encoding, open an object or an array of rows. */
export function isJson(start: Uint8Array): boolean {
  const ascii = start.subarray(0, 1000).filter((byte) => byte > 0 && byte < 0x80);
  return /^\s*(?:\{\s*["}]|\[\s*[{[\]])/.test(String.fromCharCode(...ascii));
}

/** What the first pass learns of one array. */
interface Survey {
  readonly keys: Set<string>;
  readonly lines: number[];
  /** The fields that hold a list of objects in some row. */
  readonly lists: Set<string>;
  hasMetrics?: boolean;
}

/**
 * Reads JSON and JSON Lines. Any row may bring a new column, so the bytes are kept and read
 * twice, which takes far less memory than keeping the objects.
 */
export class JsonReader {
  private readonly chunks: Uint8Array[] = [];
  private size = 0;
  private readonly surveys = new Map<number, Survey>();
  private readonly firstPass: Pass;
  /** Why the text could not be cut into rows. It may yet be read whole. */
  private failure?: FleetlensError;
  private firstFault?: [cause: string, place: Place];

  constructor(
    private readonly name: string,
    private readonly layout: Layout,
    private readonly options: TableOptions,
  ) {
    this.firstPass = new Pass(name, options, (piece) => this.survey(piece));
  }

  push(bytes: Uint8Array): void {
    if ((this.size += bytes.length) > MOST_BYTES) {
      const cause = `The JSON is past the limit of ${MOST_BYTES / 1e9} GB. Split it, or save it as CSV.`;
      throw new FleetlensError(cause, { file: this.name });
    }
    this.chunks.push(bytes);
    this.attempt(() => this.firstPass.push(bytes));
    if (this.failure && this.size > MOST_WHOLE_BYTES) throw this.failure;
  }

  /** An empty array gives no table, since it names no columns. */
  finish(): Table | undefined {
    this.attempt(() => this.firstPass.finish());
    const chosen = this.attempt(() => this.chooseArray());
    const whole = chosen && this.isComplete(chosen) ? undefined : this.readWhole();
    if (whole) return whole;
    if (this.failure) throw this.failure;
    if (!chosen) return undefined;
    const [array, { keys, lines, lists }] = chosen;
    const { name } = this;
    const header = [...keys].map((key) => key.trim());
    const start = { name, header, headerPlace: { file: name }, placeAt: placeAmong(name, lines) };
    const builder = new TableBuilder(start, this.layout, this.options);
    for (const key of this.layout.isRaw ? lists : [])
      builder.warn(
        `The list ${quote(key)} is not read, here or in a later row, since it is not one value for each name.`,
        0,
      );
    const cursor = new ObjectRow([...keys]);
    const labels = [...keys].filter((_, column) => builder.kinds[column] === "label");
    let position = 0;
    const secondPass = new Pass(name, this.options, (piece) => {
      if (piece.array !== array) return;
      const cells = parseJsonRow(withLabelsQuoted(piece.text, labels));
      if (typeof cells !== "string") {
        cursor.cells = cells;
        if (Object.keys(cells).length > 0) builder.add(cursor, position);
      } else if (piece.isUnended) {
        builder.leaveOutCutLine(position);
      } else builder.reject(cells, position);
      position++;
    });
    for (const bytes of this.chunks.splice(0)) secondPass.push(bytes);
    secondPass.finish();
    return {
      ...builder.finish(),
      origin: { format: "JSON", encoding: secondPass.decoder.encoding },
    };
  }

  private attempt<Result>(step: () => Result): Result | undefined {
    try {
      return this.failure ? undefined : step();
    } catch (error) {
      if (!(error instanceof FleetlensError)) throw error;
      this.failure = error;
      return undefined;
    }
  }

  /** Whether the rows hold all that is needed, with nothing to fetch from above or below them. */
  private isComplete([array, { keys, lines, lists, hasMetrics }]: [number, Survey]): boolean {
    // A lone object may have a list for each column.
    if (array === 0 && lines.length === 1) return false;
    const wantsMetrics = this.layout.isRaw !== undefined && lists.size > 0 && !hasMetrics;
    return (
      !wantsMetrics &&
      isReadAsItStands(
        this.layout,
        [...keys].map((key) => key.trim()),
      )
    );
  }

  private readWhole(): Table | undefined {
    if (this.size > MOST_WHOLE_BYTES) return undefined;
    const { name, layout, options } = this;
    const decoder = new ChunkDecoder(name, options.encoding);
    const text = this.chunks.map((bytes) => decoder.decode(bytes)).join("") + decoder.decode();
    const rows = rowsOfDocuments(name, text.replace(/^\ufeff/, ""), layout);
    const origin = { format: "JSON", encoding: decoder.encoding };
    return rows && { ...readObjects(name, rows, layout, options), origin };
  }

  private survey({ text, line, array }: JsonPiece): void {
    const survey: Survey = this.surveys.get(array) ?? {
      keys: new Set(),
      lines: [],
      lists: new Set(),
    };
    this.surveys.set(array, survey);
    survey.lines.push(line);
    const cells = parseJsonRow(text);
    if (typeof cells === "string") this.firstFault ??= [cells, { file: this.name, line }];
    else {
      for (const key of Object.keys(cells)) {
        survey.keys.add(key);
        if (cells[key] === NESTED_LIST) survey.lists.add(key);
        survey.hasMetrics ||= typeof cells[key] === "number" && !this.layout.recognises(key);
      }
    }
    checkWidth(survey.keys.size, { file: this.name, line });
  }

  private chooseArray(): [number, Survey] | undefined {
    const withRows = [...this.surveys].filter(([, { keys }]) => keys.size > 0);
    if (withRows.length === 0 && this.firstFault) throw new FleetlensError(...this.firstFault);
    const known = withRows.filter(([, { keys }]) =>
      [...keys].some((key) => this.layout.recognises(key)),
    );
    if (known.length <= 1) return known.at(0) ?? withRows.at(0);
    const cause = "This is a second array of rows. Put each table in a file of its own.";
    throw new FleetlensError(cause, { file: this.name, line: known[1][1].lines[0] });
  }
}

/** Where rows share a line, its number would not tell them apart. */
function placeAmong(file: string, lines: readonly number[]): (position: number) => Place {
  const shareLines = lines.some((line, position) => line === lines[position + 1]);
  return (position) =>
    shareLines ? { file: `${file}, row ${position + 1}` } : { file, line: lines[position] };
}

/** One reading of the bytes, from start to end. */
class Pass {
  readonly decoder: ChunkDecoder;
  private sample = "";
  private splitter?: JsonSplitter;

  constructor(
    private readonly file: string,
    { encoding }: TableOptions,
    private readonly take: (piece: JsonPiece) => void,
  ) {
    this.decoder = new ChunkDecoder(file, encoding);
  }

  push(bytes: Uint8Array): void {
    for (let start = 0; start < bytes.length; start += CHUNK_BYTES) {
      this.add(this.decoder.decode(bytes.subarray(start, start + CHUNK_BYTES)), false);
    }
  }

  finish(): void {
    this.add(this.decoder.decode(), true);
    const line = this.splitter?.finish();
    if (line === undefined) return;
    const cause = "The JSON ends with a bracket or a quote still open. Check that it is whole.";
    throw new FleetlensError(cause, { file: this.file, line });
  }

  private add(text: string, isLast: boolean): void {
    if (this.splitter) return this.splitter.push(text);
    this.sample += text;
    if (this.sample.length < JSON_SAMPLE_CHARACTERS && !isLast) return;
    const sample = this.sample.replace(/^\ufeff/, "");
    this.splitter = splitterFor(this.file, sample, this.take);
    this.splitter.push(sample);
  }
}
