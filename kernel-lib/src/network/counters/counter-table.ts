import { atPlace, FleetlensError, quote, type Place } from "../../core/error";
import { countOf } from "../../core/format";
import { unknownName } from "../../core/names";
import { Roles } from "../../core/table/roles";
import type { ColumnKind, Layout, Table } from "../../core/table/table";
import { counterNamed } from "./counter-names";
import { parseExact } from "./exact";
import { seriesKey } from "./rates";
import type { Reading, Sample } from "./source";

const NAMES = {
  time: ["time", "timestamp", "date", "datetime"],
  frame: ["frame", "label", "step", "region"],
  node: ["node", "host", "hostname", "instance", "guid", "switch"],
  device: ["device", "adapter", "interface", "hca"],
  port: ["port"],
  direction: ["direction"],
  counter: ["counter", "metric"],
  value: ["value"],
  unit: ["unit"],
};
type Role = keyof typeof NAMES;

const roles = new Roles<Role>({ names: NAMES, remedy: () => "Rename a column." });
const KINDS: Partial<Record<Role, ColumnKind>> = {
  time: "time",
  node: "name",
  counter: "name",
  value: "number",
};
const DIRECTIONS = new Map<string, Reading["direction"]>([
  ...["", "out", "tx", "sent", "transmit"].map((word) => [word, "out"] as const),
  ...["in", "rx", "received", "receive"].map((word) => [word, "in"] as const),
]);

function rolesIn(header: readonly string[], place: Place): Partial<Record<Role, number>> {
  roles.require("node", header, place);
  if (roles.find("counter", header, place) !== undefined) roles.require("value", header, place);
  const all = Object.keys(NAMES) as Role[];
  return Object.fromEntries(all.map((role) => [role, roles.find(role, header, place)]));
}

export function counterLayout(asText: readonly number[] = []): Layout {
  return {
    plainNumbers: true,
    recognises: (name) => roles.recognises(name),
    plan(header, place) {
      const found = rolesIn(header, place);
      return header.map((name, column) => {
        if (asText.includes(column)) return "text";
        const role = (Object.keys(found) as Role[]).find((one) => found[one] === column);
        if (role) return KINDS[role] ?? "text";
        return found.counter === undefined && name !== "" ? "number?" : "skip";
      });
    },
  };
}

/** Reads a long table, which has a `counter` column, or a wide one. `totals` names cumulative counters. */
export function readCounterTable(
  read: (layout: Layout) => Table,
  totals: readonly string[] = [],
): Sample[] {
  const table = read(counterLayout());
  const large = largeColumns(table);
  return samplesOf(table, large.length > 0 ? read(counterLayout(large)) : undefined, totals);
}

/** The rare column that passes 2⁵³ is read again as text, for the digits that a number lacks. */
export function largeColumns({ columns }: Table): number[] {
  return columns.flatMap((column, index) =>
    column.kind === "number" && column.values.some(isLarge) ? [index] : [],
  );
}

const isLarge = (value: number): boolean => value > Number.MAX_SAFE_INTEGER;

/** `texts` is the table with its large columns as text, if it has any. */
export function samplesOf(
  table: Table,
  texts: Table | undefined,
  totals: readonly string[] = [],
): Sample[] {
  const place = { file: table.name };
  const at = rolesIn(table.header, place);
  const valueColumns = table.columns.flatMap(({ kind }, column) =>
    kind === "number" ? [column] : [],
  );
  if (valueColumns.length === 0 && table.length > 0) {
    throw new FleetlensError("No column holds numbers. Add one for each counter.", place);
  }
  const valueAt = exactValues(table, texts);
  const described = new Map<string, ReturnType<typeof counterNamed>>();
  const samples = new Map<string, Sample & { readings: Reading[] }>();
  const seen = new Map<string, { value: Reading["value"]; row: number }>();
  const notes = [...table.warnings];
  const repeats = new Set<number>();

  for (let row = 0; row < table.length; row++) {
    const text = (role: Role): string | undefined => textAt(table, at[role], row) || undefined;
    const time = at.time === undefined ? undefined : numberAt(table, at.time, row);
    const moment = JSON.stringify([time, text("frame")]);
    const sample = samples.get(moment) ?? {
      time,
      label: text("frame"),
      readings: [],
      notes,
    };
    samples.set(moment, sample);
    const direction = DIRECTIONS.get(text("direction")?.toLowerCase() ?? "");
    if (!direction)
      throw new FleetlensError('The direction must be "in" or "out".', table.placeOf(row));
    const address = {
      node: text("node") ?? "",
      device: text("device"),
      port: text("port"),
      direction,
      time,
    };
    for (const column of valueColumns) {
      const name = text("counter") ?? table.header[column];
      const describe = described.get(name) ?? counterNamed(name, totals.includes(name));
      described.set(name, describe);
      const reading = { ...address, ...describe(valueAt(column, row), text("unit")) };
      if (Number.isNaN(reading.value)) continue;
      const key = moment + seriesKey(reading);
      const first = seen.get(key);
      if (!first) {
        seen.set(key, { value: reading.value, row });
        sample.readings.push(reading);
      } else if (first.value === reading.value && time !== undefined) repeats.add(row);
      else throw repeated(reading, table.placeOf(row), table.placeOf(first.row));
    }
  }
  if (repeats.size > 0) {
    const [row] = repeats;
    notes.push(atPlace(table.placeOf(row), `Left out ${countOf(repeats.size, "repeated row")}.`));
  }
  const unknown = totals.find((name) => !described.has(name));
  if (unknown !== undefined) throw unknownName("counter", unknown, [...described.keys()], place);
  return [...samples.values()];
}

function repeated({ node, counter }: Reading, place: Place, first: Place): FleetlensError {
  return new FleetlensError(
    `${quote(node)} has a second value of ${quote(counter)} in one frame. Remove it, or tell ` +
      `the two apart with a column named time, frame, device or port. ${atPlace(first, "This is the first.")}`,
    place,
  );
}

function exactValues(
  table: Table,
  texts: Table | undefined,
): (column: number, row: number) => number | bigint {
  // The second reading may keep rows that the first left out, so rows are paired by their place.
  const placeKey = (of: Table, row: number): string => JSON.stringify(of.placeOf(row));
  const rows = new Map<string, number>();
  for (let row = 0; texts && row < texts.length; row++) rows.set(placeKey(texts, row), row);
  return (column, row) => {
    const value = numberAt(table, column, row);
    if (!texts || !isLarge(value)) return value;
    const text = textAt(texts, column, rows.get(placeKey(table, row)) ?? row);
    const exact = parseExact(text.replace(/[.,]0{1,2}$/, "").replace(/\D/g, ""));
    return exact !== undefined && Number(exact) === value ? exact : value;
  };
}

function textAt({ columns }: Table, index: number | undefined, row: number): string {
  const column = index === undefined ? undefined : columns[index];
  return column?.kind === "text" ? column.texts[column.codes[row]] : "";
}

function numberAt({ columns }: Table, index: number, row: number): number {
  const column = columns[index];
  return "values" in column ? column.values[row] : NaN;
}
