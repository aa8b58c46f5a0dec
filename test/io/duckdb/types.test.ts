import path from "node:path";
import { expect, test } from "vitest";
import { readHistory } from "../../../kernel-lib/src/io/fleet/read-history";
import { writeParquet } from "../../support/duckdb";
import { folderOf } from "../../support/table-files";

/** What pyarrow writes for a column `wall` of durations, in each unit. */
const SCHEMAS = {
  ns: "/////3gAAAAQAAAAAAAKAAwABgAFAAgACgAAAAABBAAMAAAACAAIAAAABAAIAAAABAAAAAEAAAAUAAAAEAAUAAgABgAHAAwAAAAQABAAAAAAAAESEAAAABwAAAAEAAAAAAAAAAQAAAB3YWxsAAAGAAgABgAGAAAAAAADAAAAAAA=",
  ms: "/////3AAAAAQAAAAAAAKAAwABgAFAAgACgAAAAABBAAMAAAACAAIAAAABAAIAAAABAAAAAEAAAAUAAAAEAAUAAgABgAHAAwAAAAQABAAAAAAAAESEAAAABwAAAAEAAAAAAAAAAQAAAB3YWxsAAAAAAQABAAEAAAA",
};

test("pandas' durations are seconds in any unit, and its index of times is the time", async () => {
  const folder = folderOf({});
  for (const [unit, ticks] of [
    ["ms", 60_500],
    ["ns", -1_500_000_000],
  ] as const) {
    await writeParquet(
      `SELECT '${unit}' AS node, ${ticks}::BIGINT AS wall, TIMESTAMP_NS '2024-03-01' AS __index_level_0__`,
      path.join(folder, `${unit}.parquet`),
      `KV_METADATA {'ARROW:schema': '${SCHEMAS[unit]}'}`,
    );
  }
  const { time, metrics } = await readHistory(folder);
  expect([...time]).toEqual([Date.UTC(2024, 2, 1), Date.UTC(2024, 2, 1)]);
  expect(metrics).toMatchObject([{ name: "wall", unit: "s", values: Float64Array.of(60.5, -1.5) }]);
});

test("an interval is seconds, and a time may be zoned nanoseconds", async () => {
  const { time, metrics } = await readHistory({
    sql: `SELECT 'a' AS node, '2024-03-01 15:00:00+01'::TIMESTAMPTZ_NS AS time, INTERVAL 90 SECOND AS wall`,
  });
  expect([...time]).toEqual([Date.UTC(2024, 2, 1, 14)]);
  expect(metrics).toMatchObject([{ unit: "s", values: Float64Array.of(90) }]);
});

test("asking for a column that is no metric gives the reason", async () => {
  const sql = `SELECT 'a' AS node, DATE '2024-03-01' AS time, 1 AS x, 'ok' AS state`;
  const folder = folderOf({ "m.csv": "node,time,x,state\na,2024-03-01,1,ok\n" });
  for (const source of [{ sql }, folder]) {
    const ask = (metric: string) => readHistory(source, { metrics: [metric] });
    await expect(ask("state")).rejects.toThrow(
      'no metric, since most of its cells are text such as "ok"',
    );
    await expect(ask("node")).rejects.toThrow("since it is the node column");
  }
});
