import type { Place } from "../../core/error";
import { doubled, FIRST_CAPACITY } from "../../core/table/growing";
import {
  isTextKind,
  type Column,
  type ColumnKind,
  type Layout,
  type Table,
} from "../../core/table/table";
import { TableBuilder } from "../../core/table/table-builder";
import { zoneNamed, type Zone } from "../../core/time/zones";
import type { SourceOptions } from "../tables/format";
import { ChunkRow, type Fetch } from "./cells";
import type { Database } from "./duckdb";
import {
  codedFetch,
  distinctTexts,
  hasText,
  hasZone,
  isInPeriod,
  isTime,
  plainFetch,
  titleOf,
  type SqlColumn,
} from "./query";

/** Something to select from. */
export interface Relation {
  readonly format: string;
  readonly from: string;
  readonly columns: readonly SqlColumn[];
  /** Whether two scans give the same rows, as files do and a query need not. */
  readonly isRepeatable: boolean;
  /** An expression for a number that tells where a row is from, and the place it stands for. */
  readonly origin: string;
  readonly placeOf: (origin: number) => Place;
}

const RAW_ROWS_CHECKED = 10_000;
const LAST_TIME = 8.64e15;

/** Reads the columns and rows that the layout asks for, with the checks that text goes through. */
export async function readRelation(
  database: Database,
  relation: Relation,
  layout: Layout,
  options: SourceOptions,
): Promise<Table> {
  const { name } = database;
  const { columns } = relation;
  const header = columns.map(titleOf);
  const headerPlace = { file: name };
  const narrowing = layout.narrow?.(header, headerPlace);
  const kinds = layout
    .plan(header, headerPlace)
    .map((kind, column) => (narrowing?.unwanted.includes(column) ? "skip" : kind));

  const isRaw = layout.isRaw?.(header) ?? false;
  if (isRaw && relation.isRepeatable) {
    const first = `(SELECT *, ${relation.origin} AS "first origin" FROM ${relation.from} LIMIT ${RAW_ROWS_CHECKED})`;
    const sample = { ...relation, from: first, origin: '"first origin"', isRepeatable: false };
    layout.checkRaw?.(await readRelation(database, sample, layout, options));
  }

  const conditions = ["true", ...isInPeriod(columns, narrowing?.period)];
  const allTexts = new Map<number, string[]>();
  for (const { column, accepts } of narrowing?.names ?? []) {
    const texts = await distinctTexts(database, columns[column], relation.from);
    const accepted = texts.filter((text) => accepts(text.trim()));
    conditions.push(hasText(columns[column], accepted));
    allTexts.set(column, texts);
  }
  const from = `(SELECT *, ${relation.origin} AS "fleetlens origin" FROM ${relation.from} WHERE ${conditions.join(" AND ")})`;

  const fetches: Fetch[] = [];
  for (const [index, column] of columns.entries()) {
    const isCoded = relation.isRepeatable && isTextKind(kinds[index]);
    fetches.push(
      isCoded ? await codedFetch(database, column, from) : plainFetch(column, kinds[index]),
    );
  }

  // Typed times need no parsing, so they are collected as numbers.
  const times = columns.flatMap((column, at) => (kinds[at] === "time" && isTime(column) ? at : []));
  const plan = (): ColumnKind[] => kinds.map((kind, at) => (times.includes(at) ? "number" : kind));
  let origins = new Float64Array(FIRST_CAPACITY);
  const placeAt = (position: number): Place => relation.placeOf(origins[position]);
  const start = { name, header, headerPlace, placeAt };
  const builder = new TableBuilder(
    start,
    {
      recognises: () => false,
      plan,
      plainNumbers: layout.plainNumbers,
      isRaw: () => isRaw,
      isSpare: (column) => layout.isSpare?.(column) ?? false,
    },
    options,
  );
  const row = new ChunkRow(fetches);
  const lacksTime = (column: number): boolean =>
    !(Math.abs(Number(row.cell(column) ?? NaN)) < LAST_TIME);

  const selected = [...fetches.map(({ expression }) => expression), '"fleetlens origin"::DOUBLE'];
  let count = 0;
  for await (const chunk of database.chunks(`SELECT ${selected.join(", ")} FROM ${from}`)) {
    const { rowCount } = chunk;
    while (origins.length < count + rowCount) origins = doubled(origins);
    row.moveTo(chunk);
    for (row.index = 0; row.index < rowCount; row.index++, count++) {
      origins[count] = row.cell(fetches.length) as number;
      if (times.some(lacksTime)) builder.reject("The time is missing.", count);
      else builder.add(row, count);
    }
    options.onProgress?.({ file: name, bytesRead: 0, rowsRead: count });
  }

  const table = builder.finish();
  const finished = table.columns.map((column, at): Column => {
    if (column.kind === "text") return withTexts(column, allTexts.get(at));
    if (column.kind === "skip" || !times.includes(at)) return column;
    if (!hasZone(columns[at])) moveToZone(column.values, zoneNamed(options.timeZone));
    return { kind: "time", values: column.values, format: columns[at].type };
  });
  return { ...table, columns: finished, origin: { format: relation.format } };
}

/** The names of the rows that were not read stay known, to offer for a misspelt one. */
function withTexts(column: Column & { kind: "text" }, others?: readonly string[]): Column {
  if (!others) return column;
  return { ...column, texts: [...new Set([...column.texts, ...others.map((one) => one.trim())])] };
}

function moveToZone(times: Float64Array, zone: Zone): void {
  for (let row = 0; row < times.length; row++) times[row] = zone(times[row]);
}
