import { fromEpoch, parseTime } from "../time/parse";
import { DAY, MINUTE, parseOffset, zoneNamed, type Zone } from "../time/zones";
import type { TableOptions } from "./options";

/** Writes a time. With `isRough`, the day is enough where the column has only days. */
export type TimeWriter = (time: number, isRough?: boolean) => string;

type DateOrder = TableOptions["dateOrder"];

const CLOCK = /([T ])\d\d?:\d\d(:\d\d)?(\.\d+)?( ?(?:Z|UTC|[+-]\d\d:?\d\d))?$/;

/**
 * Writes times as the last of a column's cells is written. Where that style cannot say a time
 * exactly, or would leave day and month in doubt, it gives way to ISO 8601.
 */
export function timeWriter(cells: readonly string[], options: TableOptions): TimeWriter {
  const sample = cells.findLast((cell) => cell !== "") ?? "2000-01-01";
  const ownZone = zoneNamed(options.timeZone);
  const order = options.dateOrder ?? orderOf(cells, ownZone);
  const clock = CLOCK.exec(sample);
  const suffix = clock?.at(4) ?? "";
  const offset = parseOffset(suffix.trim());
  const zone: Zone = offset === undefined ? ownZone : (reading) => reading - offset * MINUTE;

  return (exact, isRough = false) => {
    if (/^(?:\d{9,10}|\d{13})$/.test(sample)) {
      const count = sample.length === 13 ? exact : exact / 1000;
      if (Number.isInteger(count) && fromEpoch(count) === exact) return String(count);
    }
    let reading = exact + (exact - zone(exact));
    reading += exact - zone(reading);
    if (isRough && !clock) reading = Math.floor(reading / DAY) * DAY;
    const time = isRough && !clock ? zone(reading) : exact;

    const iso = new Date(reading).toISOString();
    const length =
      reading % 1000 !== 0 || clock?.[3] ? 12 : reading % MINUTE !== 0 || clock?.[2] ? 8 : 5;
    const hour =
      clock || reading % DAY !== 0 ? (clock?.[1] ?? " ") + iso.slice(11, 11 + length) + suffix : "";
    const days = [dayLike(sample, new Date(reading), order), iso.slice(0, 10)];
    const meansTime = (text: string): boolean => {
      const read = parseTime(text, ownZone);
      return order ? read[order] === time : read.dmy === time && read.mdy === time;
    };
    return days.map((day) => day + hour).find(meansTime) ?? new Date(time).toISOString();
  };
}

function orderOf(cells: readonly string[], zone: Zone): DateOrder {
  const readings = cells.map((cell) => parseTime(cell, zone));
  const lead = readings.reduce(
    (sum, { dmy, mdy }) => sum + Number(isNaN(mdy)) - Number(isNaN(dmy)),
    0,
  );
  if (lead === 0) return undefined;
  return lead > 0 ? "dmy" : "mdy";
}

function dayLike(sample: string, date: Date, order: DateOrder): string {
  const [year, month, day] = date.toISOString().slice(0, 10).split("-");
  const yearLike = (other: string): string => year.slice(-other.length);
  const monthLike = (other: string): string =>
    date.toLocaleString("en-US", { month: other.length > 3 ? "long" : "short", timeZone: "UTC" });

  if (/^\d{8}$/.test(sample)) return year + month + day;
  let match = /^(\d\d?)([-/.])(\d\d?)[-/.](\d{4}|\d\d)/.exec(sample);
  if (match) {
    const pair = order === "mdy" ? [month, day] : [day, month];
    const isPadded = match[1].length + match[3].length === 4;
    return [...(isPadded ? pair : pair.map(Number)), yearLike(match[4])].join(match[2]);
  }
  if ((match = /^(\d\d?)([ /-])([a-z]{3,9})[ /-](\d{4}|\d\d)/i.exec(sample))) {
    const number = match[1].startsWith("0") ? day : Number(day);
    return [number, monthLike(match[3]), yearLike(match[4])].join(match[2]);
  }
  if ((match = /^([a-z]{3,9}) \d\d?(,?) \d{4}/i.exec(sample))) {
    return `${monthLike(match[1])} ${Number(day)}${match[2]} ${year}`;
  }
  return [year, month, day].join(/^\d{4}([/.])\d\d?\1/.exec(sample)?.[1] ?? "-");
}
