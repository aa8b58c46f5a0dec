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
