import { expect, test } from "vitest";
import { parseDuration } from "../../../kernel-lib/src/core/time/duration";

test.each([
  ["00:15:01", 901],
  ["2-03:04:05", 183_845],
  ["2-03:04", 183_840],
  ["120:00:00", 432_000],
  ["12:34.567", 754.567],
  ["0:01.23", 1.23],
  ["0 days 00:01:00", 60],
  ["0 days 00:00:00.000000250", 2.5e-7],
  ["-1 days +23:59:00", -60],
  ["1 day, 0:01:00.500000", 86_460.5],
  ["3 days", 259_200],
  ["1m30.1s", 90.1],
  ["0m1,234s", 1.234],
  ["1h 2m 3s 500ms", 3723.5],
  ["PT1M30.5S", 90.5],
  ["P1DT0H1M0S", 86_460],
])("%s is %d s", (text, seconds) => {
  expect(parseDuration(text)).toBe(seconds);
});

test.each([
  ...["", "12", "03:04", "00:61:00", "1-25:00:00", "0000:18:00.0", "00000000:07:00.0", "1-2"],
  ...["P", "PT", "P1M", "P100", "3s2m", "1a", "1,234s", "UNLIMITED", "2020-03-01"],
])("%j is no duration", (text) => {
  expect(parseDuration(text)).toBeNaN();
});

test("a bare pair is read as the caller says", () => {
  expect([parseDuration("03:04", "minutes"), parseDuration("03:04", "hours")]).toEqual([
    184, 11_040,
  ]);
});
