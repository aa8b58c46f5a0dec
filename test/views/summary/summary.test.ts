import { readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { detect, overview, show } from "../../../kernel-lib/src";
import { scoresOf } from "../../../kernel-lib/src/fleet/detect/detect";
import { savedSize } from "../../../kernel-lib/src/notebook/show";
import { DEFAULT_LOOK } from "../../../kernel-lib/src/views/overview/overview";
import { drawStill, parsePayload } from "../../../kernel-lib/src/views/registry";
import { unpackHistory } from "../../../kernel-lib/src/views/shared/fleet/history-codec";
import { MIME_TYPE } from "../../../kernel-lib/src/views/shared/view";
import { cellDetails, moveOnGrid, summaryCsv } from "../../../kernel-lib/src/views/summary/cursor";
import { Explorer, LIMITS } from "../../../kernel-lib/src/views/summary/explorer";
import { drawSummary } from "../../../kernel-lib/src/views/summary/figure";
import { openSummary, unpackGrid } from "../../../kernel-lib/src/views/summary/grid-codec";
import { VIEW_METHOD } from "../../../kernel-lib/src/views/summary/protocol";
import { Navigator } from "../../../lab-extension/src/widgets/summary/navigator";
import { DAY, largeFleet } from "../../support/large-fleet";
import { loopbackKernel } from "../../support/loopback-kernel";
import { smallFleet, surface } from "../../support/small-fleet";

const history = largeFleet();
const result = detect(history, { metric: "m0" });
const explorerWith = (limits = {}) =>
  new Explorer(result, result.settings, DEFAULT_LOOK, { ...LIMITS, detailValues: 2000, ...limits });
const explorer = explorerWith();
const home = openSummary(explorer.summary());
const ask = (change) => explorer.answer({ ...home.state, ...change });

test("each cell is the most extreme score of its series and its time", () => {
  const { cells, bands, columns, period, counts, changes } = home.grid;
  const { score } = scoresOf(result);
  const worst = new Float64Array(bands.length * columns);
  history.series.forEach(({ start, end }, index) => {
    const band = bands.findLastIndex(({ from }) => from <= index);
    for (let row = start; row < end; row++) {
      const column = Math.floor(
        (history.time[row] - period[0]) * (columns / (period[1] - period[0])),
      );
      worst[band * columns + column] = Math.max(
        worst[band * columns + column],
        Math.abs(score[row]),
      );
    }
  });
  expect(cells.score.map(Math.abs)).toEqual(
    Array.from(worst, (size) => Number(size.toPrecision(4))),
  );
  const { series, measurements, scored, abnormal } = result.summary();
  expect(counts).toEqual({ series, measurements, scored, abnormal });
  expect(changes).toEqual([
    {
      time: 450 * DAY,
      description: "new fans",
      bands: [
        [4, 5],
        [274, 275],
      ],
    },
  ]);
});

test("the one bad cell keeps a pixel in a narrow figure, and names its node and time", () => {
  const figure = drawSummary(home, { ...surface, width: 240 });
  const cell = home.grid.cells.score.indexOf(
    home.grid.cells.score.reduce((a, b) => Math.max(a, b)),
  );
  expect(figure.pixels.owners.includes(cell)).toBe(true);
  const { box } = moveOnGrid(figure, undefined, { along: "time", steps: 1 })!;
  const { title, facts } = cellDetails(figure, { cell, box });
  expect(title).toBe("gauss · node 421, CPU 0");
  expect(Object.fromEntries(facts)).toMatchObject({
    time: "1970-11-30 00:00 UTC",
    verdict: "high (worse)",
  });
  expect(summaryCsv(home)).toContain("gauss,421,0,1970-11-30T00:00:00.000Z");
});

test("a filter, an order, a zoom and another test each give their own grid", () => {
  const gridOf = (change) => unpackGrid(ask(change).grid);
  expect(gridOf({ nodes: "70-79", zoom: [90 * DAY, 110 * DAY] }).counts).toMatchObject({
    series: 10,
    measurements: 200,
  });
  expect(gridOf({ nodes: "nowhere" }).bands).toEqual([]);
  const ranked = gridOf({
    worstFirst: true,
    rows: { from: 0, to: 5, rankedOver: [100 * DAY, 101 * DAY] },
  });
  expect(ranked.bands[0].node).toBe("77");
  const retested = gridOf({ metrics: ["m1"], mode: "long-term", confidence: 0.99 });
  const { abnormal } = detect(history, { metric: "m1", window: 5, confidence: 0.99 }).summary();
  expect(retested.counts.abnormal).toBe(abnormal);
  expect(gridOf({ mode: "raw" }).cells.value.some((value) => value > 90)).toBe(true);
});

test("a small selection arrives as measurements that give the same verdicts", () => {
  const detail = unpackHistory(
    ask({ rows: { from: 420, to: 423 }, zoom: [300 * DAY, 400 * DAY] }).history,
  );
  expect(detail.series.map(({ node }) => node)).toEqual(["420", "421", "422"]);
  expect(detail.metrics[0].better).toBe("lower");
  const rows = (from) => from.rows({ abnormal: true }).filter(({ node }) => node === "421");
  expect(rows(detect(detail, { metric: "m0" }))).toEqual(rows(result));
});

test("answers are bounded", () => {
  const { grid } = explorerWith({ gridBytes: 50_000 }).summary();
  expect(grid.deflated.length).toBeLessThanOrEqual(50_000);
  expect(unpackGrid(grid).cells.value.some((value) => value > 90)).toBe(true);
  expect(() => explorerWith({ nodeValues: 100 }).answer({ ...home.state, opened: "7" })).toThrow(
    /520 values.*at most 100/,
  );
});

test("the latest request wins, a failure changes nothing, and the way back needs no kernel", async () => {
  const asked: string[] = [];
  const navigator = new Navigator(home, () => undefined);
  navigator.ask = async (query) => (asked.push(query.nodes), explorer.answer(query));
  await Promise.all(["5", "42", "421"].map((nodes) => navigator.request({ nodes })));
  expect(asked).toEqual(["5", "421"]);
  expect(navigator.place.history.series).toMatchObject([{ node: "421" }]);
  await navigator.request({ confidence: 2 });
  expect(navigator.failure).toMatch(/confidence takes a number strictly between/);
  expect(navigator.wanted).toMatchObject({ nodes: "421", confidence: 0.9999 });
  navigator.ask = undefined;
  navigator.back();
  expect(navigator.isHome).toBe(true);
});

test("past 5 MB an overview is a summary, which its kernel serves until the cell runs again", async () => {
  expect(overview(detect(smallFleet(), { metric: "temperature" })).payload.kind).toBe("overview");
  const kernel = loopbackKernel();
  await show(overview(detect(largeFleet(1500), { metric: "m0" })));
  const [output] = kernel.outputs;
  expect(savedSize(output)).toBeLessThan(5e6);
  expect(output.data["text/plain"]).toContain("Summary of 780,000 measurements in 1,500 series");
  const line = kernel.connect(output.data[MIME_TYPE].endpoint.id);
  const request = (change) => line.request(VIEW_METHOD, { ...home.state, ...change });
  expect(unpackHistory((await request({ opened: "1499" })).value.history).length).toBe(520);
  await expect(request({ zoom: [5, 5] })).rejects.toThrow(/must end after/);
  await expect(request({ metrics: ["m9"] })).rejects.toThrow(/m9/);
  await expect(request({ cluster: "other" })).rejects.toThrow(/other/);
  kernel.runCell();
  await expect(request({})).rejects.toThrow(/run again/);
}, 60_000);

// Users' notebooks hold outputs like this one. The file is never regenerated.
const saved = JSON.parse(readFileSync(path.join(__dirname, "../fixtures/summary-v1.json"), "utf8"));

test("a summary saved in format 1 opens whole", () => {
  expect(parsePayload(saved)).toEqual(saved);
  expect(drawStill(saved, surface).description).toMatch(
    /Summary of 119 measurements.*\n2 of 79 scored/,
  );
});
