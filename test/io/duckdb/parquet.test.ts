import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { detect } from "../../../kernel-lib/src/fleet/detect/detect";
import type { History } from "../../../kernel-lib/src/fleet/history/history";
import { sqlText, withDatabase } from "../../../kernel-lib/src/io/duckdb/duckdb";
import { readClusters } from "../../../kernel-lib/src/io/fleet/read-clusters";
import { readWatchedHistory as read } from "../../../kernel-lib/src/io/fleet/read-history";
import { fleetlens } from "../../support/cli";
import { writeParquet } from "../../support/duckdb";
import { dahu, hasShared } from "../../support/shared";

const folder = mkdtempSync(path.join(tmpdir(), "fleetlens-parquet-"));
const at = (name: string) => path.join(folder, name);
afterAll(() => rmSync(folder, { recursive: true }));

const contents = ({ series, time, jobids, job, metrics }: History) => ({
  series,
  time,
  jobs: Array.from(job, (code) => jobids[code]),
  metrics,
});

// In "c2" a node jumps at the end, "c10" has no fan, and "it's" is too young to be scored.
const FLEET = `
  SELECT cluster, lpad(n::VARCHAR, 3, '0') AS node, 100 + day AS jobid,
    TIMESTAMP '2020-03-01' + to_days(day::INTEGER) AS time,
    (50 + day * 7 % 5 + if(cluster = 'c2' AND n = 7 AND day = 29, 40, 0))::DOUBLE AS load,
    if(cluster = 'c10', NULL, 900 + day % 3)::DOUBLE AS "fan ""a"" (rpm)"
  FROM (VALUES ('c2'), ('c10'), ('it''s')) AS clusters(cluster), range(6, 9) AS nodes(n), range(30) AS days(day)
  WHERE (cluster <> 'it''s' OR day < 4) AND (n <> 8 OR day < 20)`;
const LONG = `UNPIVOT (${FLEET}) ON COLUMNS('^(load|fan)') INTO NAME metric VALUE value`;
const FAN = 'fan "a"';

describe("a small fleet", () => {
  const [csv, file, hive, long] = ["f.csv", "it's [1].parquet", "hive", "long"].map(at);
  beforeAll(async () => {
    await writeParquet(FLEET, file);
    await writeParquet(LONG, long);
    const dated = `SELECT *, year(time) AS year FROM (${FLEET})`;
    await writeParquet(dated, hive, "PARTITION_BY (cluster, year, node)");
    await withDatabase(csv, undefined, (db) => db.rows(`COPY (${FLEET}) TO ${sqlText(csv)}`));
    writeFileSync(at("packed"), gzipSync(readFileSync(file)));
  });

  test.each([
    {},
    { timeZone: "Asia/Tokyo", since: "2020-03-03", until: new Date("2020-03-09T15:00Z") },
    { cluster: "it's", metrics: [FAN], units: { load: "%" } },
  ])("every source reads as text does with %j", async (options) => {
    const expected = contents(await read(csv, options));
    for (const source of [file, hive, long, at("packed"), { sql: `${FLEET};` }, { sql: LONG }]) {
      expect(contents(await read(source, options))).toEqual(expected);
    }
  });

  test("keeps since and leaves out until", async () => {
    const { time } = await read(csv, { since: "2020-03-03", until: "2020-03-05" });
    expect(new Set(time)).toEqual(new Set([Date.UTC(2020, 2, 3), Date.UTC(2020, 2, 4)]));
  });

  test("fetches only what is asked for", async () => {
    let rows;
    const onProgress = ({ rowsRead }: { rowsRead?: number }) => (rows = rowsRead);
    await read(long, { cluster: "c2", metrics: ["load"], since: "2020-03-22", onProgress });
    expect(rows).toBe(2 * (9 + 1));
    const sql = `SELECT *, error('Fetched.' || node)::DOUBLE AS other FROM (${FLEET})`;
    expect((await read({ sql }, { metrics: ["load"] })).metrics).toHaveLength(1);
    await expect(read({ sql }, {})).rejects.toThrow("Fetched.");
  });

  test("offers the nearest names, and says when nothing is selected", async () => {
    for (const source of [csv, hive, long]) {
      await expect(read(source, { cluster: "c2' OR ''='" })).rejects.toThrow(/no cluster.*"c2"/);
      await expect(read(source, { metrics: ["lod"] })).rejects.toThrow(/no metric.*"load"/);
      await expect(read(source, { since: "2021-01-01" })).rejects.toThrow("no measurements of");
    }
    await expect(read(csv, { since: "03/04/2020" })).rejects.toThrow("option since");
  });

  test("yields a history for each cluster", async () => {
    for (const source of [csv, hive]) {
      const found = [];
      for await (const { clusters, length } of readClusters(source)) found.push([clusters, length]);
      expect(found).toEqual([
        [["c2"], 80],
        [["c10"], 80],
        [["it's"], 12],
      ]);
    }
  });

  test.each([["load"], [FAN], ["load --format=json"]])(
    "check gives the output of one history, cluster by cluster: --metric %s",
    async (typed) => {
      const flags = typed.split(/ (?=--)/);
      const check = (source: string) =>
        fleetlens(["check", source, "--fail-on-anomaly", "--metric", ...flags]);
      const whole = await check(csv);
      expect(whole.status).toBe(flags[0] === "load" ? 1 : 0);
      expect(await check(hive)).toEqual(whole);
    },
  );

  test("check takes a query and a period", async () => {
    const { stdout } = await fleetlens([
      "check",
      "--sql",
      FLEET,
      "--metric=load",
      "--until=2020-03-03",
    ]);
    expect(stdout).toContain("18 measurements in 9 series of 3 clusters");
  });
});

describe("bad input", () => {
  test.each([
    ["'n', DATE '2020-03-02', 'inf'::DOUBLE", /bad\.parquet, row 2, column "load".*not a finite/],
    ["NULL, DATE '2020-03-02', 1", /row 2, column "node".*empty/],
    ["'n', NULL, 1", /row 2.*time is missing/],
  ])("names the row of %s, or skips it", async (row, message) => {
    const rows = `FROM (VALUES ('n', DATE '2020-03-01', 1), (${row})) AS t(node, time, load)`;
    const file = await writeParquet(rows, at("bad.parquet"));
    await expect(read(file, {})).rejects.toThrow(message);
    expect((await read(file, { skipBadRows: true })).length).toBe(1);
  });

  test("refuses a file that is cut short", async () => {
    const file = await writeParquet(FLEET, at("cut.parquet"));
    writeFileSync(file, readFileSync(file).subarray(0, 500));
    await expect(read(file, {})).rejects.toThrow(/cut\.parquet: DuckDB cannot read/);
  });

  const rows = (count: number, load: string) => ({
    sql: `SELECT 'n' AS node, to_timestamp(1e9 + i) AS time, ${load} AS load FROM range(${count}) AS t(i)`,
  });

  test("gives no part of a query that fails late, and runs only a SELECT", async () => {
    const late = rows(400_000, "if(i < 399000, i, error('Too late.'))");
    await expect(read(late, {})).rejects.toThrow("Too late.");
    await expect(read({ sql: `COPY (SELECT 1) TO ${sqlText(at("x"))}` }, {})).rejects.toThrow(
      "SELECT",
    );
  });

  test("stops at a signal", async () => {
    const stop = new AbortController();
    const onProgress = () => stop.abort(new Error("Enough."));
    const reading = read(rows(1e8, "i"), { signal: stop.signal, onProgress });
    await expect(reading).rejects.toThrow("Enough.");
  });
});

test.skipIf(!hasShared)(
  "dahu has the same verdicts as Parquet, partitioned and by SQL",
  { tags: "long" },
  async () => {
    const { measurements, ...logs } = dahu;
    const sql = `SELECT * FROM read_csv(${sqlText(measurements)})`;
    const verdicts = async (source: Parameters<typeof read>[0]) =>
      detect(await read(source, logs), { metric: "mean_temperature" })
        .rows()
        .map(({ node, cpu, time, verdict, score }) => [node, cpu, +time, verdict, score].join());
    const expected = await verdicts(measurements);
    expect(expected.some((row) => row.includes("high"))).toBe(true);
    await writeParquet(sql, at("dahu"), "PARTITION_BY (cluster, node)");
    const file = await writeParquet(sql, at("dahu.parquet"));
    for (const source of [file, at("dahu"), at("dahu/**/*.parquet"), { sql }]) {
      expect(await verdicts(source)).toEqual(expected);
    }
  },
);
