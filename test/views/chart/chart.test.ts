import { expect, test } from "vitest";
import { abnormalShare, chart, detect, histogram, show, type View } from "../../../kernel-lib/src";
import { toPng, toSvg } from "../../../kernel-lib/src/io/picture";
import { chartCsv } from "../../../kernel-lib/src/views/chart/csv";
import type { ChartPayload } from "../../../kernel-lib/src/views/chart/kind";
import { chartPoints, drawChart } from "../../../kernel-lib/src/views/chart/spec";
import { day, smallFleet, surface } from "../../support/small-fleet";

const payloadOf = ({ payload }: View) => payload as ChartPayload;

test("columns are typed by their values, and rows with a gap are left out", () => {
  const frame = {
    columns: ["when", "speed"],
    values: [
      ["2024-01-01T00:00:00.000Z", 1],
      ["2024-01-02", NaN],
      ["2024-01-03", 3],
    ],
  };
  const payload = payloadOf(chart(frame, { x: "when", y: "speed" }));
  expect([payload.x.type, payload.y.type]).toEqual(["time", "number"]);
  expect(chartPoints(payload)).toEqual([
    [day(0), 1, ""],
    [day(2), 3, ""],
  ]);
});

test.each(["bar", "line", "point", "area"] as const)(
  "names stay text in a %s chart",
  async (mark) => {
    const [x, y] = ['a.b[0]"\\', "=1+1"];
    const rows = [{ [x]: "</script>", [y]: 2, kind: "<b>" }];
    const payload = payloadOf(chart(rows, { mark, x, y, group: "kind", title: "<i>" }));
    const svg = await toSvg(drawChart(payload, surface));
    for (const text of ["&lt;/script&gt;", "&lt;b&gt;", "&lt;i&gt;", "=1+1", "a.b[0]"]) {
      expect(svg).toContain(text);
    }
    expect(chartCsv(payload)).toContain("'=1+1");
  },
);

test("a mistake is named", () => {
  const rows = [{ node: "a", speed: 1 }];
  expect(() => chart(rows, { x: "node", y: "sped" })).toThrow(/no column "sped".*"speed"/);
  expect(() => chart(rows, { x: "node" })).toThrow(/needs a column as y/);
  expect(() => chart(rows, { mark: "histogram", x: "node" })).toThrow(/needs numbers/);
});

test("the histogram takes each CPU's latest measurement", () => {
  const history = smallFleet();
  const { values } = history.metrics[0];
  history.series.forEach(({ end }, index) => (values[end - 1] = 50 + 2 * index));
  const payload = payloadOf(histogram(history, { metric: "temperature" }));
  expect(payload.subtitle).toBe("3 CPUs · mean 52 °C · standard deviation 2 °C");
  expect(payload.guides.map(({ at, to }) => [at, to])).toEqual([
    [52, undefined],
    [50, 54],
  ]);
  expect(payload.synthetic).toBe(true);
});

test("the abnormal share is by day, with logged outliers apart", () => {
  const payload = payloadOf(abnormalShare(detect(smallFleet(), { metric: "temperature" })));
  expect(chartPoints(payload).filter(([, share]) => share !== 0)).toEqual([
    [day(20), 100 / 3, "not in the outlier log"],
    [day(25), 100 / 3, "logged outlier"],
  ]);
});

test("the abnormal share has a picture even when nothing is scored", async () => {
  const { payload } = abnormalShare(
    detect(smallFleet(), { metric: "temperature", minHistory: 999 }),
  );
  const drawing = drawChart(payload as ChartPayload, surface);
  expect(drawing.description).toContain("No verdict yet for 3 of 3 series");
  expect((await toPng(drawing)).readUInt32BE(16)).toBeGreaterThanOrEqual(surface.width);
});

test("show says where it works", async () => {
  await expect(show(chart([], { x: "a", y: "b" }))).rejects.toThrow(/fleetlens lab/);
});
