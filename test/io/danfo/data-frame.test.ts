import { describe, expect, it } from "vitest";
import { detect } from "../../../kernel-lib/src/fleet/detect/detect";
import { historyFromRows } from "../../../kernel-lib/src/fleet/history/from-rows";
import { fromDataFrame, toDataFrame } from "../../../kernel-lib/src/io/danfo/data-frame";

const history = historyFromRows(
  ["007", "7"].flatMap((node) =>
    [1, 2, 1, 50].map((step, run) => ({
      node,
      jobid: `0${run}`,
      time: new Date(Date.UTC(2024, 0, 1 + run, 0, 0, 0, 123)),
      score: 1e9 + step / 3,
      power: run === 1 ? null : 0.1 * step,
    })),
  ),
);
const result = detect(history, { metric: "score", minHistory: 3, sdFloor: 0, confidence: 0.99 });

describe("toDataFrame", () => {
  it("keeps names, every digit and missing values", async () => {
    const frame = await toDataFrame(history);
    const second = frame.query(frame.column("node").eq("007")).values[1];
    expect(Object.fromEntries(frame.columns.map((name, i) => [name, second[i]]))).toMatchObject({
      node: "007",
      jobid: "01",
      time: "2024-01-02T00:00:00.123Z",
      score: 1e9 + 2 / 3,
      power: NaN,
    });
  });

  it("gives a result's fields, and its measurements under a free name", async () => {
    const frame = await toDataFrame(result);
    expect(frame.column("verdict").values.slice(2, 4)).toEqual(["unscored", "high"]);
    expect(frame.column("score").values.slice(2, 4)).toEqual([NaN, result.rows()[3].score]);
    expect(frame.column("measured_score").values[0]).toBe(1e9 + 1 / 3);
    expect(frame.column("score").lt(1).values).not.toContain(true);
  });

  it("takes filtered rows, even when none is left", async () => {
    const alarms = await toDataFrame(result.rows({ abnormal: true }));
    expect(alarms.groupby(["node"]).agg({ score: "count" }).values.sort()).toEqual([
      ["007", 1],
      ["7", 1],
    ]);
    expect(alarms.column("reason").values).toEqual([null, null]);
    expect(alarms.describe().columns).not.toContain("reason");
    const none = await toDataFrame(result.rows({ verdict: "low" }));
    expect(none.shape[0]).toBe(0);
    expect(none.columns).toContain("verdict");
  });

  it("takes any objects", async () => {
    const frame = await toDataFrame([{ rack: "01" }, { watts: 3, seen: new Date(0) }]);
    expect(frame.values).toEqual([
      ["01", NaN, null],
      [null, 3, "1970-01-01T00:00:00.000Z"],
    ]);
  });

  it("refuses what danfo cannot hold", async () => {
    await expect(toDataFrame([{ values: 1 }])).rejects.toThrow('the column "values"');
    await expect(toDataFrame("stats.csv" as never)).rejects.toThrow("takes a history");
  });
});

describe("fromDataFrame", () => {
  it("gives back the history", async () => {
    expect(fromDataFrame(await toDataFrame(history))).toEqual(history);
  });

  it("reads a derived column as a metric, with the reader's options", async () => {
    const frame = await toDataFrame(history);
    const doubled = frame.column("power").values.map((power) => 2 * power);
    const { metrics, synthetic } = fromDataFrame(frame.addColumn("doubled", doubled), {
      synthetic: true,
    });
    expect([...metrics.find(({ name }) => name === "doubled")!.values]).toEqual(doubled);
    expect(synthetic).toBe(true);
  });

  it("refuses what is not a DataFrame", () => {
    expect(() => fromDataFrame([{ node: "1" }] as never)).toThrow("takes a DataFrame");
  });
});
