import { isTextKind, type ColumnKind, type Narrowing } from "../../core/table/table";
import { DAY } from "../../core/time/zones";
import type { Fetch } from "./cells";
import { sqlName, sqlText, type Database } from "./duckdb";

export interface SqlColumn {
  readonly name: string;
  readonly type: string;
  /** The name that it goes by in the table, if not its own. */
  readonly title?: string;
  /** For a duration that is stored as an integer, an expression for its seconds. */
  readonly seconds?: string;
}

const NUMERIC = /^(?:U?(?:TINY|SMALL|BIG|HUGE)INT|U?INTEGER|FLOAT|DOUBLE|DECIMAL\([\d, ]+\))$/;

export const isTime = ({ type }: SqlColumn): boolean => /^(?:DATE|TIMESTAMP[\w ]*)$/.test(type);
export const hasZone = ({ type }: SqlColumn): boolean => /TIME ZONE|TZ/.test(type);

export const titleOf = ({ name, title = name }: SqlColumn): string => title.trim();

const asText = ({ name }: SqlColumn): string => `CAST(${sqlName(name)} AS VARCHAR)`;

export async function columnsOf(database: Database, from: string): Promise<SqlColumn[]> {
  const rows = await database.rows(`DESCRIBE SELECT * FROM ${from}`);
  return rows.map(([name, type]) => ({ name, type }));
}

/** The texts that a column has, as they are stored. */
export async function distinctTexts(
  database: Database,
  column: SqlColumn,
  from: string,
): Promise<string[]> {
  const name = sqlName(column.name);
  const distinct = `(SELECT DISTINCT ${name} FROM ${from}) WHERE ${name} IS NOT NULL`;
  return (await database.rows(`SELECT DISTINCT ${asText(column)} FROM ${distinct}`)).flat();
}

/** Empty cells pass too, so that a row with no name is refused as it is in a text file. */
export function hasText(column: SqlColumn, texts: readonly string[]): string {
  const listed = ["", ...texts].map(sqlText).join(", ");
  return `(${asText(column)} IN (${listed}) OR ${sqlName(column.name)} IS NULL)`;
}

/** With a day to spare for the time zone. The exact cut is made on the table. */
export function isInPeriod(
  columns: readonly SqlColumn[],
  period: Narrowing["period"],
): readonly string[] {
  if (!period || !isTime(columns[period.column])) return [];
  const column = columns[period.column];
  const name = sqlName(column.name);
  const type = hasZone(column) ? "TIMESTAMPTZ" : "TIMESTAMP";
  const bound = (operator: string, time: number): string[] =>
    Number.isFinite(time)
      ? [`(${name} ${operator} ${type} '${new Date(time).toISOString()}' OR ${name} IS NULL)`]
      : [];
  return [...bound(">=", period.since - DAY), ...bound("<", period.until + DAY)];
}

/** Times and numbers come as doubles. Anything else comes as text, and is read as text is. */
export function plainFetch(column: SqlColumn, kind: ColumnKind): Fetch {
  const name = sqlName(column.name);
  if (kind === "skip") return { expression: "false" };
  if (kind === "time" && isTime(column)) {
    // pandas' zoned nanoseconds have a type that `epoch_ms` does not take.
    return { expression: `epoch_ms(${name}${hasZone(column) ? "::TIMESTAMPTZ" : ""})::DOUBLE` };
  }
  const seconds = column.type === "INTERVAL" ? `epoch(${name})` : column.seconds;
  // As ISO 8601, so that it has its unit, and meets that of the header as any duration does.
  if (seconds !== undefined && !isTextKind(kind)) {
    return { expression: `if(${seconds} < 0, '-', '') || printf('PT%.9fS', abs(${seconds}))` };
  }
  const isNumber = !isTextKind(kind) && NUMERIC.test(column.type);
  return { expression: isNumber ? `${name}::DOUBLE` : asText(column) };
}

/** Names repeat, and decoding each is the slowest part of a read. This sends each just once. */
export async function codedFetch(
  database: Database,
  column: SqlColumn,
  from: string,
): Promise<Fetch> {
  const texts = await distinctTexts(database, column, from);
  if (texts.length === 0) return { expression: asText(column) };
  const type = `ENUM(${texts.map(sqlText).join(", ")})`;
  return {
    expression: `enum_code(CAST(${asText(column)} AS ${type}))::INTEGER`,
    texts: texts.map((text) => text.trim()),
  };
}
