import { range } from "d3-array";
import { randomExponential, randomLcg } from "d3-random";
import { expect, test } from "vitest";
import { silentTracks, tracksOf } from "../../../kernel-lib/src/fleet/account/cadence";
import { historyFromRows } from "../../../kernel-lib/src/fleet/history/from-rows";

/** The silent nodes, given the days on which each ran. Day 0 is a Monday. */
function silent(daysByNode: Record<string, number[]>) {
  const history = historyFromRows(
    Object.entries(daysByNode).flatMap(([node, days]) =>
      days.map((day) => ({ node, time: new Date(Date.UTC(2024, 0) + day * 864e5), speed: 1 })),
    ),
  );
  const tracks = tracksOf(history.series, () => true);
  return silentTracks(history, tracks).map(({ series }) => series.node);
}

const nightly = (last: number) => ({ a: range(last + 1), b: range(last + 1), c: range(last + 1) });
const weekdays = range(61).filter((day) => day % 7 < 5);
const bursts = range(31).flatMap((day) => range(10).map((run) => day + run / 1000));

test.each([
  ["nightly", range(31), 33, 34],
  ["monthly", [0, 30, 60], 150, 151],
  ["on weekdays, with a Monday off", weekdays, 64, 65],
  ["ten times in a row each night", bursts, 31, 32],
  ["nightly, but for one outage", [...range(10), ...range(40, 46)], 48, 49],
  ["monthly at first and now nightly", [0, 30, 60, 90, ...range(120, 190)], 192, 193],
  ["once", [20], 23, 24],
  ["twice, which is no cadence", [0, 20], 23, 24],
  ["three times in a few minutes", [20, 20.001, 20.002], 23, 24],
])("a node that ran %s is silent by its own cadence", (_, days, stillDue, overdue) => {
  expect(silent({ ...nightly(stillDue), days })).toEqual([]);
  expect(silent({ ...nightly(overdue), days })).toEqual(["days"]);
});

test("an hourly node among nightly ones is missed within the day", () => {
  expect(silent({ ...nightly(5), hourly: range(0, 4.5, 1 / 24) })).toEqual(["hourly"]);
});

test("nodes that run at random times are seldom taken for silent, and one that stopped is", () => {
  const gap = randomExponential.source(randomLcg(1))(1);
  const until = (last: number) => {
    const days = [];
    for (let day = gap(); day < last; day += gap()) days.push(day);
    return days;
  };
  const healthy = Object.fromEntries(range(500).map((node) => [`n${node}`, until(60)]));
  const found = silent({ ...healthy, stopped: until(40) });
  expect(found).toContain("stopped");
  // Three median gaps would name one in eight.
  expect(found.length - 1).toBeLessThan(500 / 100);
});
