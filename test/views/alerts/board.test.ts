import { expect, test } from "vitest";
import { alerts, historyFromRows } from "../../../kernel-lib/src";
import { NO_ACKNOWLEDGEMENTS } from "../../../kernel-lib/src/fleet/told/acknowledgements";
import { toSvg } from "../../../kernel-lib/src/io/picture";
import { buildBoard } from "../../../kernel-lib/src/views/alerts/build-board";
import { Plotter } from "../../../kernel-lib/src/views/alerts/build-plots";
import { standingOf } from "../../../kernel-lib/src/views/alerts/standing";
import { factsOf } from "../../../kernel-lib/src/views/alerts/words";
import { drawStill } from "../../../kernel-lib/src/views/registry";
import { pack } from "../../../kernel-lib/src/views/shared/pack";
import { speedRows } from "../../support/alert-board";
import { day, surface } from "../../support/small-fleet";

function boardOn(rows, alter = (found) => found) {
  const history = historyFromRows(rows);
  const found = alter(alerts(history));
  const board = buildBoard(found, NO_ACKNOWLEDGEMENTS);
  const plots = new Plotter(history, found).storedPlots(board);
  const payload = { kind: "alert-board", board: pack(board), plots: pack(plots) };
  return { found, board, plots, payload, still: drawStill(payload, surface) };
}

test("a halved node is drawn against its frozen level and the other nodes", async () => {
  const { found, board, plots, still } = boardOn(speedRows());
  expect(board.alerts.map(({ who, resolved }) => [who, resolved === null])).toEqual([
    ["node cn3", true],
    ["node cn5", false],
  ]);
  const [{ lines, peers, since, period }] = plots;
  expect([since, period]).toEqual([day(50), [day(20), day(59)]]);
  expect(lines).toMatchObject([{ node: "cn3", expected: found.open[0].series[0].expected }]);
  const own = speedRows().filter(({ node }) => node === "cn3");
  expect(lines[0].points.map(([, value]) => value)).toEqual(own.slice(20).map((row) => row.gflops));
  expect(peers.nodes).toBe(11);
  expect(Math.min(...peers.points.map(([, low]) => low))).toBeGreaterThan(2900);
  expect(still.description).toContain(found.open[0].reason);
  expect(await toSvg(still)).toMatch(/>began<.*>opened<.*>11 peers.*>frozen level, /s);
});

test("a logged outlier is left out of a plot, which it would flatten", () => {
  const rows = speedRows().map((row) => ({ ...row, jobid: String(+new Date(row.time)) }));
  const outliers = [{ date: "2024-02-10", cluster: "all", node: "cn3", jobid: String(day(40)) }];
  const history = historyFromRows(rows, { outliers });
  const found = alerts(history);
  const [{ lines }] = new Plotter(history, found).storedPlots(
    buildBoard(found, NO_ACKNOWLEDGEMENTS),
  );
  const times = lines[0].points.map(([time]) => time);
  expect(times.filter((time) => time >= day(39) && time <= day(41))).toEqual([day(39), day(41)]);
});

test("failed runs are marked, and are no values", () => {
  const fate = (node, index) => (node === 2 && index >= 54 ? [0, null][index % 2] : 1);
  const [{ failed, lines }] = boardOn(speedRows(fate)).plots;
  expect(failed).toEqual([54, 55, 56, 57, 58, 59].map(day));
  expect(lines[0].points.at(-1)[0]).toBe(day(53));
});

test("a silent node's plot ends at its last run, while its peers go on", () => {
  const rows = speedRows((node, index) => (node === 2 && index >= 40 ? undefined : 1));
  const [{ lines, peers }] = boardOn(rows).plots;
  expect([lines[0].points.at(-1)[0], peers.points.at(-1)[0]]).toEqual([day(39), day(59)]);
});

test("64 nodes are one band, and each can be seen by itself", () => {
  const { plots, still } = boardOn(speedRows((_, index) => (index >= 50 ? 0.7 : 1), { nodes: 64 }));
  expect(plots[0]).toMatchObject({ lines: [], own: { nodes: 64 }, peers: null });
  expect(plots[0].own.points.at(-1)[2]).toBeCloseTo(2100, -1.5);
  expect(plots.slice(1).map(({ lines }) => lines.length)).toEqual(Array(64).fill(1));
  expect(still.description).toContain("no peers");
});

test("a long series is thinned, and keeps its worst run", () => {
  const fate = (node, index) => (node > 1 || index < 100 ? 1 : index === 777 ? 0.2 : 0.5);
  const [{ lines }] = boardOn(speedRows(fate, { nodes: 6, days: 1500 })).plots;
  expect(lines[0].points.length).toBeLessThan(410);
  expect(lines[0].points.filter(([, value]) => value < 1000).map(([time]) => time)).toEqual([
    day(777),
  ]);
});

test("with thousands of alerts it stays small, and says what it left out", () => {
  const many = (found) => ({
    ...found,
    open: Array.from({ length: 3000 }, (_, index) => ({ ...found.open[0], alert: `${index}` })),
  });
  const { board, plots, still } = boardOn(speedRows(), many);
  expect([board.alerts.length, plots.length]).toEqual([1000, 300]);
  expect(still.description).toMatch(
    /^3,000 open faults.*leaves out 2,000 open alerts and 1 resolved/s,
  );
});

test("with no alert it says what was judged, and what was not is no good news", () => {
  const { found, still } = boardOn(
    speedRows(() => 1),
    (found) => ({ ...found, notes: ["A note."] }),
  );
  expect(still.description).toMatch(
    /^No open fault on the 12 nodes judged.\n.*gflops, from 2024-01-01.*\nA note.$/,
  );
  const standing = (judged, notes = []) =>
    standingOf(
      { ...found, notes, clusters: [{ ...found.clusters[0], judged }] },
      NO_ACKNOWLEDGEMENTS,
    );
  expect(standing(12).tone).toBe("good");
  expect(standing(12, ["A note."]).tone).toBe("unsure");
  expect(standing(9)).toMatchObject({
    headline: expect.stringContaining("3 nodes could not"),
    tone: "unsure",
  });
  expect(standing(0)).toEqual({ headline: "No node could be judged yet.", tone: "unsure" });
});

test("it names a fault that only the state has, and the nodes of a partial acknowledgement", () => {
  const found = alerts(historyFromRows(speedRows()));
  const [open] = found.open;
  const partly = new Map([[open.alert, ["cn3"]]]);
  const [alert] = buildBoard(found, { ...NO_ACKNOWLEDGEMENTS, partly }).alerts;
  expect(factsOf(alert)).toContainEqual(["Acknowledged", "for node cn3 only"]);
  const known = { ...NO_ACKNOWLEDGEMENTS, remembered: [open] };
  expect(buildBoard({ ...found, open: [], notes: [] }, known)).toMatchObject({
    tone: "unsure",
    headline: expect.stringContaining("The state has 1 open fault"),
    notes: [expect.stringContaining("node cn3")],
  });
});
