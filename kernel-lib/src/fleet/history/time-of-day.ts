import { atPlace, FleetlensError, quote } from "../../core/error";
import { theOption } from "../../core/options";
import { isMissing } from "../../core/table/cell-looks";
import { withNumbersIn } from "../../core/table/labels";
import type { Table, TextColumn, ValueColumn } from "../../core/table/table";
import { wordsIn } from "../../core/table/text-or-measure";
import { parseClock } from "../../core/time/clock";
import { parseDuration } from "../../core/time/duration";
import { parseTime } from "../../core/time/parse";
import { DAY, zoneNamed, type Zone } from "../../core/time/zones";
import type { MeasurementLayout } from "./measurement-layout";
import type { HistoryOptions } from "./options";

/** The reason of a column that has become part of the time. */
export const JOINED = "it is the time of day of the time column";

/** Runs that all start before this hour may as well have taken that long. */
const LONGEST_RUN = DAY / 4;

/** The column that may hold the time of day of a column named for a date, by its name. */
export function clockColumn(header: readonly string[], date?: number): number | undefined {
  const prefix = /^(.*?)(?:date|day)$/.exec(date === undefined ? "" : wordsIn(header[date]))?.[1];
  if (prefix === undefined) return undefined;
  const names = header.map(wordsIn);
  return ["time", "time of day", "start time", "clock", "hour"]
    .map((word) => names.indexOf(prefix + word))
    .find((column) => column >= 0);
}

/** Of two columns that could be the time, the one that has the dates of the other. */
export function dateBesideClock(
  header: readonly string[],
  candidates: readonly number[],
): number | undefined {
  if (candidates.length !== 2) return undefined;
  return candidates.find((date) => candidates.includes(clockColumn(header, date) ?? -1));
}

/** The table with each date moved to its time of day, if a column has that. It may be done twice. */
export function withWholeTimes(
  table: Table,
  layout: MeasurementLayout,
  options: HistoryOptions,
): Table {
  const place = { file: table.name };
  const [date, clock] = [
    layout.locate(table.header, place).time,
    layout.clockOf(table.header, place),
  ];
  if (date === undefined || clock === undefined || table.columns[clock].kind !== "text")
    return table;
  return table.length === 0 ? table : withTimeOfDay(table, date, clock, options);
}

/** A column that names each row's zone is not applied, which would otherwise go unseen. */
export function zoneColumnWarnings(
  { header, name: file }: Table,
  options: HistoryOptions,
): string[] {
  const column = header.find((name) =>
    /^(?:time ?zone|tz|(?:utc|gmt|tz) offset)$/.test(wordsIn(name)),
  );
  if (column === undefined || options.timeZone || options.ignoreColumns?.includes(column))
    return [];
  const message = `Not applied to the times, which are in UTC unless they name a zone. Set ${theOption("timeZone")}.`;
  return [atPlace({ file, column }, message)];
}

/** Adds the times of day in the column `clockAt` to the dates. If they are none, it may be a metric. */
function withTimeOfDay(
  table: Table,
  dateAt: number,
  clockAt: number,
  options: HistoryOptions,
): Table {
  const { header, columns, name: file } = table;
  const [dates, clocks] = [columns[dateAt] as ValueColumn, columns[clockAt] as TextColumn];
  const zone = zoneNamed(options.timeZone);
  const warnings = [...table.warnings];
  const isHour = wordsIn(header[clockAt]).endsWith("hour");
  const readings = clocks.texts.flatMap((text) =>
    isHour || /[:h_-]|m$/i.test(text) ? (parseClock(text) ?? []) : [],
  );
  const days = dates.values.map((time) => dayStartingAt(time, zone));
  const filled = clocks.texts.filter((text) => text !== "");
  if (holdsDurations(table, dateAt, clockAt, options))
    return { ...withNumbersIn(table, [clockAt], options, warnings), warnings };
  if (2 * readings.length <= filled.length || days.some(Number.isNaN)) {
    if (
      options.columns?.time === undefined &&
      /^(?:start ?)?time$/.test(wordsIn(header[clockAt]))
    ) {
      const names = [dateAt, clockAt].sort((a, b) => a - b).map((at) => quote(header[at]));
      throw new FleetlensError(
        `Both ${names.join(" and ")} could be the time column. Name the right one with ` +
          `${theOption("columns.time", "--column time=NAME")}.`,
        { file },
      );
    }
    if (!wordsIn(header[clockAt]).endsWith("start time"))
      return { ...withNumbersIn(table, [clockAt], options, warnings), warnings };
    return {
      ...table,
      columns: columns.with(clockAt, { kind: "skip", reason: "another column is the time" }),
    };
  }

  const values = days.map((day, row) => {
    const text = clocks.texts[clocks.codes[row]];
    const time = parseTime(`${new Date(day).toISOString().slice(0, 10)} ${text}`, zone).dmy;
    if (!Number.isNaN(time)) return time;
    throw new FleetlensError(
      `${quote(text)} is not a time of day, as the rest of this column is. Correct it or, to use the ` +
        `dates alone, leave the column out with ${theOption("ignoreColumns", "--ignore-column")}.`,
      { ...table.placeOf(row), column: header[clockAt] },
    );
  });
  if (!isHour && readings.every(({ sinceMidnight }) => sinceMidnight < LONGEST_RUN)) {
    const message = `Read as the time of day of ${quote(header[dateAt])}. If it is a duration, ask for it with ${theOption("metric")}.`;
    warnings.push(atPlace({ file, column: header[clockAt] }, message));
  }
  const format = `${dates.format ?? "dates"}, with the time of day in ${quote(header[clockAt])}`;
  return {
    ...table,
    warnings,
    columns: columns
      .with(dateAt, { kind: "time", values, format })
      .with(clockAt, { kind: "skip", reason: JOINED }),
  };
}

/** Whether a column `time` holds durations such as `1h05m`. Throws if all could be times of day. */
function holdsDurations(
  table: Table,
  dateAt: number,
  clockAt: number,
  options: HistoryOptions,
): boolean {
  const column = table.header[clockAt];
  if (!/(?<!start )time$/.test(wordsIn(column))) return false;
  const { texts, codes } = table.columns[clockAt] as TextColumn;
  const filled = texts.filter((text) => !isMissing(text));
  const durations = filled.filter((text) => /^[^:]*[a-z]$/i.test(text) && parseDuration(text) >= 0);
  if (2 * durations.length <= filled.length) return false;
  const mayBeClocks = durations.every((text) => parseClock(text)?.suffix === "");
  if (!mayBeClocks || options.columns?.time !== undefined) return true;
  throw new FleetlensError(
    `${quote(durations[0])} may be a duration or a time of day. If it is a duration, name ` +
      `${quote(table.header[dateAt])} with ${theOption("columns.time", "--column time=NAME")}. ` +
      `If it is a time of day, write it as 14:05, or call the column "time of day".`,
    { ...table.placeOf(Math.max(codes.indexOf(texts.indexOf(durations[0])), 0)), column },
  );
}

/** The date whose first instant this is, as midnight in UTC; NaN for any other time. */
function dayStartingAt(time: number, zone: Zone): number {
  const before = Math.floor(time / DAY) * DAY;
  return [before, before + DAY].find((day) => zone(day) === time) ?? NaN;
}
