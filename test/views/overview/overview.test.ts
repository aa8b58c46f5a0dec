import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { detect, evolution, overview, type History } from "../../../kernel-lib/src";
import { historyFromRows } from "../../../kernel-lib/src/fleet/history/from-rows";
import { toSvg } from "../../../kernel-lib/src/io/picture";
import { drawPicture } from "../../../kernel-lib/src/views/explanation/picture";
import { traceRow } from "../../../kernel-lib/src/browser";
import { fleetCsv } from "../../../kernel-lib/src/views/overview/export";
import { DEFAULT_LOOK } from "../../../kernel-lib/src/views/overview/overview";
import { paintCells } from "../../../kernel-lib/src/views/shared/fleet/cells";
import { changeLabels } from "../../../kernel-lib/src/views/shared/fleet/change-labels";
import { cursorAt } from "../../../kernel-lib/src/views/shared/fleet/cursor";
import { detailsOf } from "../../../kernel-lib/src/views/shared/fleet/details";
import { drawFleet, type FleetFigure } from "../../../kernel-lib/src/views/shared/fleet/figure";
import { buildModel } from "../../../kernel-lib/src/views/shared/fleet/model";
import { moveCursor, zoomWithin } from "../../../kernel-lib/src/views/shared/fleet/navigation";
import { nodeMatcher } from "../../../kernel-lib/src/views/shared/fleet/node-filter";
import { paletteOf } from "../../../kernel-lib/src/views/shared/fleet/palette";
import { initialState, type FleetState } from "../../../kernel-lib/src/views/shared/fleet/state";
import { inksOf, LIGHT_THEME } from "../../../kernel-lib/src/views/shared/theme";
import { gpuRows } from "../../support/gpu-fleet";
import { day, smallFleet, surface } from "../../support/small-fleet";

const inks = inksOf(LIGHT_THEME);

function figureOf(history: History, change: Partial<FleetState> = {}) {
  const { settings } = detect(history, { metric: "temperature" });
  const state = initialState(history, { kind: "overview", settings, look: DEFAULT_LOOK });
  return drawFleet(buildModel(history, { ...state, ...change }), surface);
}

/** The colours down the middle of a cell; "none" where it is transparent. */
function coloursAt({ heatmap, model, timeline }: FleetFigure, band: number, dayIndex: number) {
  const { cells, box } = heatmap!;
  const { pixels, width } = paintCells(cells, paletteOf(model, LIGHT_THEME), LIGHT_THEME);
  const x = Math.floor(timeline.x(day(dayIndex) + 43_200_000) - box.left);
  const colours = Array.from({ length: cells.bandHeight }, (_, offset) => {
    const at = ((band * cells.bandHeight + offset) * width + x) * 4;
    return pixels[at + 3] ? `#${Buffer.from(pixels.slice(at, at + 3)).toString("hex")}` : "none";
  });
  return [...new Set(colours)].sort();
}

function factsAt(figure: FleetFigure, band: number, time: number) {
  const { box, cells } = figure.heatmap!;
  const cursor = cursorAt(
    figure,
    figure.timeline.x(time),
    box.top + (band + 0.5) * cells.bandHeight,
  );
  return Object.fromEntries(detailsOf(figure, cursor!).facts);
}

const rowsOf = (nodes: number, days: number, value: (node: number, index: number) => number) =>
  Array.from({ length: nodes * days }, (_, at) => {
    const [node, index] = [Math.floor(at / days), at % days];
    return { node, time: new Date(day(index)), temperature: value(node, index) };
  });

describe("the heatmap", () => {
  const figure = figureOf(smallFleet());

  test("tells high, low, normal, unscored and missing apart", () => {
    expect(coloursAt(figure, 1, 20)).toEqual([inks.high]);
    expect(coloursAt(figure, 1, 25)).toEqual([inks.low]);
    expect(coloursAt(figure, 0, 19)).toEqual([inks.quiet]);
    expect(coloursAt(figure, 0, 3)).toEqual([inks.hatch, "none"]);
    expect(coloursAt(figure, 2, 15)).toEqual(["none"]);
  });

  test("marks a change on its own nodes only, and dots the outlier", async () => {
    const svg = await toSvg(figure);
    const group = (name: string) => new RegExp(`fl-${name}"[^>]*>(.*?)</g>`).exec(svg)![1];
    const { box, cells } = figure.heatmap!;
    const strokes = [...group("change").matchAll(/,([\d.]+)\)" x2="0" y2="(\d+)"/g)];
    expect(strokes.map(([, top, length]) => [+top - box.top, +length])).toEqual([
      [0, cells.bandHeight],
      [2 * cells.bandHeight, cells.bandHeight],
    ]);
    expect(group("outlier").match(/<path/g)).toHaveLength(1);
    expect(svg).toContain("Synthetic data");
  });

  test("explains each kind of cell", () => {
    const noon = (index: number) => day(index) + 43_200_000;
    expect(factsAt(figure, 1, noon(20))).toMatchObject({
      job: "job20",
      temperature: "82 °C",
      reference: "n = 20",
      verdict: "high",
    });
    expect(factsAt(figure, 1, noon(25)).outlier).toBe("door open");
    expect(factsAt(figure, 0, noon(3)).unscored).toMatch(/needs 10 measurements and has 3/);
    expect(factsAt(figure, 2, noon(15)).missing).toContain("2024-01-16");
    expect(factsAt(figure, 0, day(30) + 3_600_000).change).toBe("2024-01-31: new fans");
    expect(factsAt(figure, 1, day(30) + 3_600_000).change).toBeUndefined();
  });

  test.each([
    ["rows", 2000, 20],
    ["columns", 1, 5000],
  ])("keeps one bad cell in sight when there are more %s than pixels", (_, nodes, days) => {
    const isBad = (node: number, index: number) => node === nodes >> 1 && index === days - 5;
    const rows = rowsOf(nodes, days, (node, index) => (isBad(node, index) ? 99 : 60 + (index % 3)));
    const { heatmap, model } = figureOf(historyFromRows(rows));
    const bad = model.metrics[0].values.indexOf(99);
    expect(heatmap!.cells.owners.filter((row) => row === bad).length).toBeGreaterThanOrEqual(3);
    expect(heatmap!.box.height).toBeLessThan(1000);
  });

  test.each<[string, Partial<FleetState>]>([
    ["brutal", { selected: "0" }],
    ["raw", { mode: "raw", selected: "0" }],
    ["long-term", { mode: "long-term", bands: true, selected: "0" }],
    ["filtered to nothing", { nodes: "zzz" }],
  ])("draws one row and constant series, %s", async (_, change) => {
    for (const rows of [rowsOf(1, 1, () => 5), rowsOf(2, 30, () => 0)]) {
      expect(await toSvg(figureOf(historyFromRows(rows), change))).not.toMatch(/NaN|undefined/);
    }
  });
});

test("worst first ranks by alarms on screen that the outlier log does not explain", () => {
  const order = (change: Partial<FleetState>) =>
    figureOf(smallFleet(), { worstFirst: true, ...change }).model.tracks.map((t) => t.series.node);
  expect(order({})[0]).toBe("b");
  expect(order({ zoom: [day(24), day(27)] })[2]).toBe("b");
});

test("the CSV has the rows on screen, and says that they are synthetic", () => {
  const { model } = figureOf(smallFleet(), { nodes: "b", zoom: [day(20), day(22)] });
  const lines = fleetCsv(model).trim().split("\n");
  expect(lines).toHaveLength(3);
  expect(lines[0]).toMatch(/verdict,measured temperature,synthetic$/);
  expect(lines[1]).toMatch(/^tiny,b,0,job20,2024-01-21T00:00:00.000Z,false,82,20,.*,high,82,true$/);
});

test("a zoomed figure counts what is on screen, as its CSV does", () => {
  const zoomed = (from: number, to: number, change: Partial<FleetState> = {}) =>
    figureOf(smallFleet(), { zoom: [day(from), day(to)], ...change });
  // Three nodes on four days, with b's hot one among them.
  expect(zoomed(19, 23).description).toContain(
    "From 2024-01-20 00:00 UTC to 2024-01-24 00:00 UTC: 1 of 12 scored measurements",
  );
  expect(fleetCsv(zoomed(19, 23).model).trim().split("\n")).toHaveLength(1 + 12);
  expect(zoomed(19, 23, { mode: "raw" }).description).toContain("UTC: 12 measurements");
  expect(zoomed(0, 2).description).toContain("UTC: No measurement here has a verdict.");
});

describe("a logged outlier far from the rest", () => {
  const rows = rowsOf(1, 40, (_, index) => ({ 20: 6000, 39: 70 })[index] ?? 60 + (index % 3));
  const history = historyFromRows(
    rows.map((row, jobid) => ({ ...row, jobid })),
    { outliers: [{ date: "2024-01-21", cluster: "all", node: "0", jobid: 20, description: "" }] },
  );
  const NOTE = "1 outlier off the scale, drawn at its edge";

  test("leaves an evolution its scale, and is drawn at the edge", async () => {
    const figure = figureOf(history, { selected: "0" });
    const [{ box, pointOf }] = figure.panels;
    expect(pointOf(0).y - pointOf(39).y).toBeGreaterThan(box.height / 3);
    expect(pointOf(20).y).toBe(box.top);
    expect(await toSvg(figure)).toContain(NOTE);
    const later = figureOf(history, { selected: "0", zoom: [day(25), day(40)] });
    expect(await toSvg(later)).not.toContain("off the scale");
  });

  test("leaves an explanation its scale", async () => {
    const { settings } = detect(history, { metric: "temperature" });
    const trace = traceRow(history, settings, history.series[0], 39);
    expect(await toSvg(drawPicture(trace, surface))).toContain(NOTE);
  });
});

test("no change's label is crossed by a stem or by another label", () => {
  const change = fc.tuple(fc.integer({ min: 0, max: 39 * 24 }), fc.integer({ min: 1, max: 90 }));
  const fleet = figureOf(smallFleet(), { selected: "a" });
  const property = fc.property(fc.array(change, { minLength: 1, maxLength: 12 }), (given) => {
    const changes = given.map(([hour, length]) => ({
      ...fleet.model.history.changes[0],
      time: day(hour / 24) + (hour % 24) * 3_600_000,
      description: "x".repeat(length),
    }));
    const model = { ...fleet.model, history: { ...fleet.model.history, changes } };
    const drawn = changeLabels(model, fleet.timeline, 0, LIGHT_THEME).marks as {
      data: { values }[];
    }[];
    const [stems, labels] = drawn.map(({ data }) => data[0].values);
    if (changes.length === 1) expect(labels).toHaveLength(1);
    // As far as each may reach, whatever the font.
    for (const { x, y, align, limit } of labels) {
      const [from, to] = align === "left" ? [x, x + limit] : [x - limit, x];
      expect(stems.filter((stem) => stem.x > from && stem.x < to && stem.y < y)).toEqual([]);
      expect(labels.filter((other) => other.y === y && other.x > from && other.x < to)).toEqual([]);
    }
  });
  fc.assert(property, { seed: 1 });
});

test("the keyboard's cursor walks over rows, time and anomalies", () => {
  const figure = figureOf(smallFleet());
  let cursor: ReturnType<typeof moveCursor>;
  const go = (along: "time" | "tracks" | "alarms", steps: number) => {
    cursor = moveCursor(figure, cursor, { along, steps });
    return [cursor!.track.series.node, cursor!.time];
  };
  expect(go("tracks", 1)).toEqual(["a", day(39)]);
  expect(go("alarms", 1)).toEqual(["b", day(20)]);
  expect(go("alarms", -1)).toEqual(["b", day(25)]);
  expect(go("tracks", 10)).toEqual(["c", day(25)]);
  expect(go("time", -Infinity)).toEqual(["c", day(0)]);
});

test("a zoom stays within the data", () => {
  expect(zoomWithin([0, 1e6], [-5e5, 1e5])).toEqual([0, 6e5]);
  expect(zoomWithin([0, 1e6], [-5e5, 9e5])).toBeUndefined();
});

test.each([
  ["", "2 10 13 14 login-1"],
  ["2", "2"],
  ["10-13", "10 13"],
  ["2, 14", "2 14"],
  ["dahu-[13-14,2]", "2 13 14"],
  ["LOG", "login-1"],
  ["n[0-999999999]", ""],
  ["(.*", ""],
])("the node filter %j keeps %j", (filter, kept) => {
  const nodes = ["2", "10", "13", "14", "login-1"];
  expect(nodes.filter(nodeMatcher(filter, "dahu", new Set(nodes))).join(" ")).toBe(kept);
});

test("a misspelt node or option gets the nearest names", () => {
  const result = detect(smallFleet(), { metric: "temperature" });
  expect(() => evolution(result, "bb")).toThrow(/no node "bb".*"b"/);
  expect(() => overview(result, { worstfirst: true } as never)).toThrow(/"worstFirst"/);
});

test("a node's many series are drawn worst first, in their own words and with their tags", () => {
  const rows = gpuRows().map(({ gflops, ...row }) => ({ ...row, temperature: gflops }));
  const figure = figureOf(historyFromRows(rows), { selected: "g2" });
  const [{ track }] = figure.panels;
  const row = track.rows[0];
  const { title, facts } = detailsOf(figure, { track, row, time: figure.model.history.time[row] });
  expect(title).toMatch(/^default · node g2, GPU 3, gemm_fp\d\d, \d+$/);
  expect(facts).toContainEqual(["driver", "535.20"]);
  // Only the nodes' names are written beside so many rows.
  expect(figure.timeline.left).toBe(54);
});
