import fc from "fast-check";
import { expect, test } from "vitest";
import { parseTime } from "../../../kernel-lib/src/core/time/parse";
import { zoneNamed } from "../../../kernel-lib/src/core/time/zones";
import { readText, withTimes } from "../../fleet/history/read-text";
import { mutationsOf } from "../../support/mutations";

const timesOf = (cells: string[], options = {}) =>
  Array.from(readText(withTimes(cells), options).time, (time) =>
    new Date(time).toISOString().slice(0, 16),
  );

test.each([
  "1583071200",
  "1583071200.0",
  "1583071200000",
  "1583071200000000000",
  "2020-03-01T14:00:00Z",
  "2020-03-01T14:00:00",
  "2020-03-01 14:00",
  "2020-03-01 15:00:00.000000+01:00",
  "2020-03-01 15:00:00 +0100 CET",
  "2020/3/1 2:00 PM",
  "20200301T140000Z",
  "20200301140000",
  "1 Mar 2020 14:00",
  "March 1st, 2020 at 2pm",
  "Sun, 01 Mar 2020 14:00:00 GMT",
  "Sun Mar  1 15:00:00 CET 2020",
  "43891.583333333",
  "2020-03-01_14-00",
  "2020-03-01T14-00-00-000Z",
  "2020_03_01_14_00_00",
  "2020-03-01 14.00.00",
  "2020-03-01 14h00m00s",
  "2020030114",
  "01/Mar/2020:15:00:00 +0100",
  "Sun  1 Mar 15:00:00 CET 2020",
  "Sun 01 Mar 2020 09:00:00 AM EST",
  "2020/03/01 14:00:00.120",
])("reads %s", (cell) => {
  expect(timesOf([cell])).toEqual(["2020-03-01T14:00"]);
});

test.each([
  "2021-02-29",
  "2020-13-01",
  "2020-03-01 25:00",
  "2020-03-01 14:00 IST",
  "soon",
  "14:00",
  "2020-03-01_2",
  "2020-03-01 14:05:30-200",
  "2020-03-01_14-05-30-12",
  "20200301-1405-03",
  "2020-03-01 14:05:30-123",
  "1 Mar 14-05",
  "Mar 1 1405",
  "Mar  1 14:05:00",
  "03/01-14:05:00",
  "Unknown",
])("refuses %s", (cell) => {
  expect(() => timesOf([cell])).toThrow(`line 2, column "time": "${cell}" is not a time`);
});

test("the date order comes from other rows or the option, and is never guessed", () => {
  expect(timesOf(["03/04/2020", "13/04/2020"])[0]).toBe("2020-04-03T00:00");
  expect(timesOf(["03/04/2020", "04/13/2020"])[0]).toBe("2020-03-04T00:00");
  expect(timesOf(["03/04/2020"], { dateOrder: "mdy" })).toEqual(["2020-03-04T00:00"]);
  expect(() => timesOf(["03/04/2020"], { skipBadRows: true })).toThrow(/line 2.*--date-order/);
  expect(() => timesOf(["13/04/2020", "04/13/2020"])).toThrow(/line 3.*day first/);
});

test("a zone applies to times that name none, across changes of the clocks", () => {
  const cells = ["2020-01-15 12:00", "2020-03-29 02:30", "2020-03-29 03:00", "2020-10-25 02:30"];
  expect(timesOf([...cells, "2020-07-01T12:00Z"], { timeZone: "Europe/Paris" })).toEqual([
    "2020-01-15T11:00",
    "2020-03-29T01:30",
    "2020-03-29T01:00",
    "2020-10-25T00:30",
    "2020-07-01T12:00",
  ]);
  expect(() => timesOf(cells, { timeZone: "Paris" })).toThrow('not "Paris"');
});

const utc = zoneNamed();

test("any instant survives ISO 8601 and HTTP dates", () => {
  fc.assert(
    fc.property(fc.integer({ min: 0, max: 4e12 }), (time) => {
      expect(parseTime(new Date(time).toISOString(), utc).dmy).toBe(time);
      expect(parseTime(new Date(time).toUTCString(), utc).mdy).toBe(time - (time % 1000));
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test("a damaged time is no time, or a whole number of milliseconds", () => {
  const samples = ["2020-03-01T14:00:00.5+01:00", "1 Mar 2020 2:00 PM", "03/04/20 14:00"];
  fc.assert(
    fc.property(mutationsOf(samples, [..."0139-/.:+ TZ", "May"]), (cell) => {
      for (const time of Object.values(parseTime(cell, utc))) {
        expect(Number.isNaN(time) || Number.isSafeInteger(time)).toBe(true);
      }
    }),
    { seed: 1, numRuns: 5000 },
  );
});

test("a time is read rightly or refused, however its parts are joined", () => {
  const pad = (number: number) => String(number).padStart(2, "0");
  const spelling = fc.record({
    second: fc.integer({ min: 1e9, max: 2e9 }),
    dateMark: fc.constantFrom("-", "/", ".", "_", ""),
    joiner: fc.constantFrom("T", " ", "_", "-", ", ", "--", ":"),
    clockMark: fc.constantFrom(":", "-", "_", ".", ""),
    parts: fc.constantFrom(2, 3),
    fractionMark: fc.constantFrom(undefined, ".", ",", "-", "_", ":"),
    isTwelveHour: fc.boolean(),
    zone: fc.constantFrom<[string, number]>(
      ["", 0],
      ["Z", 0],
      [" CEST", 120],
      ["+05:30", 330],
      ["-0800", -480],
      [" -05", -300],
    ),
  });
  let read = 0;
  fc.assert(
    fc.property(
      spelling,
      ({ second, dateMark, joiner, clockMark, parts, fractionMark, isTwelveHour, zone }) => {
        const hasFraction = parts === 3 && fractionMark !== undefined;
        const time =
          (parts === 3 ? second : second - (second % 60)) * 1000 +
          (hasFraction ? 100 + (second % 900) : 0);
        const local = new Date(time + zone[1] * 60_000);
        const hour = local.getUTCHours();
        const clock = [
          isTwelveHour ? hour % 12 || 12 : hour,
          local.getUTCMinutes(),
          local.getUTCSeconds(),
        ];
        const cell = [
          local.toISOString().slice(0, 10).replaceAll("-", dateMark),
          joiner,
          clock.slice(0, parts).map(pad).join(clockMark),
          hasFraction ? `${fractionMark}${time % 1000}` : "",
          isTwelveHour ? (hour < 12 ? " AM" : " PM") : "",
          zone[0],
        ].join("");
        const { dmy } = parseTime(cell, utc);
        expect([time, NaN], cell).toContainEqual(dmy);
        if (dmy === time) read++;
      },
    ),
    { seed: 1, numRuns: 10_000 },
  );
  expect(read).toBeGreaterThan(7000);
});

test("a shared abbreviation is read in the zone that is given", () => {
  expect(() => timesOf(["2020-03-01 08:00 CST"])).toThrow(/several zones.*--time-zone/);
  expect(timesOf(["2020-03-01 08:00 CST"], { timeZone: "America/Chicago" })).toEqual([
    "2020-03-01T14:00",
  ]);
  expect(timesOf(["2020-03-01 22:00 CST"], { timeZone: "Asia/Shanghai" })).toEqual([
    "2020-03-01T14:00",
  ]);
});

test.each<[string[], RegExp]>([
  [["24-03-01", "24-03-02"], /line 2.*year first/],
  [["240301", "240302"], /line 2.*date in digits/],
  [["2403011405"], /date in digits/],
  [["20240301140500123"], /date in digits/],
  [["20240227", "20240228", "20240231"], /line 4.*"20240231" is not a time/],
  [["1583071200", "1583071300", "0"], /line 4.*"0" is not a time/],
  [["2020-03-01", "20"], /line 3.*"20" is not a time/],
])("the column %j is refused", (cells, message) => {
  expect(() => timesOf(cells)).toThrow(message);
});

test.each<[string[], RegExp]>([
  [["2020-03-29 02:30"], /skipped "2020-03-29 02:30"/],
  [["2020-10-25 02:30"], /twice/],
  [["1.58307E+09"], /rounded/],
  [["24-03-01"], /year last/],
])("the column %j is read with a warning", (cells, message) => {
  const { warnings } = readText(withTimes(cells), { timeZone: "Europe/Paris" });
  expect(warnings).toEqual([expect.stringMatching(message)]);
});

test("two-digit years that come last are read so", () => {
  const { time, warnings } = readText(withTimes(["13/04/20", "14/04/20"]));
  expect([...time, ...warnings]).toEqual([Date.UTC(2020, 3, 13), Date.UTC(2020, 3, 14)]);
});

test("a run on the 15th of each month is not taken for a year that comes first", () => {
  expect(timesOf(["15/11/23", "15/12/23", "15/01/24", "15/12/24"]).at(2)).toBe("2024-01-15T00:00");
});

test("a date takes its time of day from the column beside it", () => {
  const text = "node,Date,Time,x\na,2020-03-01,3:05 PM,1\na,2020-03-01,17:10:00,2\n";
  for (const columns of [{}, { time: "Date" }]) {
    const { time, metrics, warnings } = readText(text, { columns, timeZone: "Europe/Paris" });
    expect([...time]).toEqual([Date.UTC(2020, 2, 1, 14, 5), Date.UTC(2020, 2, 1, 16, 10)]);
    expect([metrics.length, warnings]).toEqual([1, []]);
  }
  const seconds = "node,date,time\na,2020-03-01,12.5\n";
  expect(() => readText(seconds)).toThrow('Both "date" and "time"');
  expect([...readText(seconds, { columns: { time: "date" } }).metrics[0].values]).toEqual([12.5]);
});

test("a column of zones is not passed over in silence", () => {
  const text = "node,time,TimeZone,x\na,2020-03-01 14:00,Europe/Paris,1\n";
  expect(readText(text).warnings).toEqual([expect.stringMatching(/"TimeZone".*--time-zone/)]);
  expect(readText(text, { timeZone: "Europe/Paris" }).warnings).toEqual([]);
});
