import { FleetlensError, type Place } from "../../core/error";
import { rejectUnknownOptions } from "../../core/options";
import type { TableOptions } from "../../core/table/options";
import { readObjects } from "../../core/table/read-objects";
import { Roles } from "../../core/table/roles";
import type { ColumnKind, Layout, Table } from "../../core/table/table";
import { Matrix } from "./matrix";
import type { Traffic } from "./traffic";

export type TrafficOptions = Pick<TableOptions, "decimalMark" | "encoding" | "skipBadRows"> & {
  /** The sheet of a workbook, if several could be the table. */
  readonly sheet?: string;
};

export const TRAFFIC_OPTIONS: readonly string[] = [
  "decimalMark",
  "encoding",
  "skipBadRows",
  "sheet",
];

const ofRanks = (words: string[]): string[] => words.flatMap((word) => [word, `${word}_rank`]);

const NAMES = {
  source: ofRanks(["source", "src", "from", "sender"]),
  target: ofRanks(["target", "dst", "dest", "destination", "to", "receiver"]),
  bytes: ["bytes", "bytes_sent", "sent_bytes", "total_bytes", "volume", "size", "weight", "value"],
  messages: ["messages", "msgs", "count"],
};

const roles = new Roles({
  names: NAMES,
  remedy: () => "Name the columns source, target and bytes.",
});

/** The columns of source, target and volume. Messages are the volume only where bytes are not given. */
function columnsOf(header: readonly string[], place: Place): { columns: number[]; unit: string } {
  const has = (role: keyof typeof NAMES): boolean =>
    roles.candidates(role, header, place).length > 0;
  const unit = has("messages") && !has("bytes") ? "messages" : "bytes";
  const columns = (["source", "target", unit] as const).map((role) =>
    header.includes(role) ? header.indexOf(role) : roles.require(role, header, place),
  );
  return { columns, unit };
}

/** A table with a row for each pair of ranks, or for each message. */
export const PAIR_LAYOUT: Layout = {
  recognises: (name) => roles.recognises(name),
  plan(header, place): ColumnKind[] {
    const { columns } = columnsOf(header, place);
    return header.map((_, column) => (columns.includes(column) ? "count" : "skip"));
  },
};

export function addPairTable(matrix: Matrix, table: Table): void {
  const place = { file: table.name };
  const { columns, unit } = columnsOf(table.header, place);
  const [sources, targets, volumes] = columns.map((column) => numbersIn(table, column));
  matrix.measureIn(unit, place);
  matrix.warnings.push(...table.warnings);
  for (let row = 0; row < table.length; row++) {
    matrix.add(sources[row], targets[row], volumes[row], () => table.placeOf(row));
  }
}

function numbersIn({ columns }: Table, index: number): Float64Array {
  const column = columns[index];
  if (column.kind !== "number") throw new Error("The layout did not ask for numbers.");
  return column.values;
}

/** Traffic from an object for each pair, such as `{ source: 0, target: 1, bytes: 4096 }`. */
export function trafficFromRows(rows: readonly object[], options: TrafficOptions = {}): Traffic {
  rejectUnknownOptions(options, TRAFFIC_OPTIONS);
  const given: unknown = rows;
  if (!Array.isArray(given) || rows.length === 0) {
    throw new FleetlensError(
      "Give the traffic as an array of rows, such as { source: 0, target: 1, bytes: 4096 }.",
    );
  }
  const matrix = new Matrix("traffic");
  addPairTable(matrix, readObjects("traffic", rows, PAIR_LAYOUT, options));
  return matrix.finish();
}
