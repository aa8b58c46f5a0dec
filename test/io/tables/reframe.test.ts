import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { readBytes } from "../../../kernel-lib/src/core/table/read-bytes";
import { historyFromTables } from "../../../kernel-lib/src/fleet/history/from-tables";
import type { History } from "../../../kernel-lib/src/fleet/history/history";
import { MeasurementLayout } from "../../../kernel-lib/src/fleet/history/measurement-layout";
import { readHistory, type ReadOptions } from "../../../kernel-lib/src/io/fleet/read-history";
import {
  packHistory,
  unpackHistory,
} from "../../../kernel-lib/src/views/shared/fleet/history-codec";
import { sourceOf } from "../../../kernel-lib/src/views/table/source";
import { countedReads, mutationsOf } from "../../support/mutations";
import { hasShared, shared } from "../../support/shared";

const folder = mkdtempSync(path.join(tmpdir(), "fleetlens-reframe-"));
afterAll(() => rmSync(folder, { recursive: true }));

function read(files: Record<string, string>, options?: ReadOptions) {
  const paths = Object.entries(files).map(([name, text]) => {
    writeFileSync(path.join(folder, name), text);
    return path.join(folder, name);
  });
  return readHistory(paths, options);
}
const keys = ({ series }: History) => series.map((one) => `${one.cluster}|${one.node}|${one.cpu}`);
const figures = ({ metrics }: History) => metrics.map((one) => [one.name, one.unit, ...one.values]);

const version3 =
  "2021-05-01T10:00:00+02:00|reframe 3.5|Fft on elm:big using gnu|jobid=1|rate=1.5|MB/s|ref=0 (l=None, u=None)|a=b\n" +
  "2021-05-02T10:00:00+02:00|reframe 3.11|Fft @elm:big+gnu|jobid=2|num_tasks=4|rate=2.5|ref=3 (l=-0.1, u=null)|MB/s\n";
const HEADER = "job_completion_time|name|system|partition|environ|job_nodelist|jobid";
const older = `${HEADER}|bw_value|bw_unit|bw_ref\n2024-01-01T10:00:00|Copy|elm|big|gnu|n1|1|10.5|GB/s|9\n`;
const newer =
  `${HEADER}|bw_value|bw_unit|lag_value|lag_unit\n` +
  "2024-01-02T10:00:00|Copy|elm|big|gnu|n1|2|None|GB/s|3|us\n" +
  "2024-01-03T10:00:00|Copy|elm|big|gnu|n[1-2]|3|20|GB/s|4|us\n";

test("version 3 is a series per test, partition and environment, wherever the unit is", async () => {
  const history = await read({ "any.txt": version3 });
  expect(keys(history)).toEqual(["elm|Fft|big, gnu"]);
  expect(figures(history)).toEqual([["rate", "MB/s", 1.5, 2.5]]);
  expect([history.jobids, history.time[0]]).toEqual([["1", "2"], Date.UTC(2021, 4, 1, 8)]);
});

test("version 4 joins its older files, and keeps jobs of different sizes apart", async () => {
  const history = await read({ "Copy.log": newer, "Copy.log.h0": older });
  expect(keys(history)).toEqual([
    "elm|n1|Copy, big, gnu",
    "elm|n1|Copy, big, gnu, 2 nodes",
    "elm|n2|Copy, big, gnu, 2 nodes",
  ]);
  expect(figures(history)).toEqual([
    ["bw", "GB/s", 10.5, NaN, 20, 20],
    ["lag", "us", NaN, 3, 4, 4],
  ]);
  expect(await read({ "joined.log": older + newer })).toEqual(history);
  expect(await read({ "a.log": older + newer.replace("n[1-2]", '["n1", "n2"]') })).toEqual(history);
});

test("the report has a log's own lines and columns", async () => {
  const { report } = await read({ "a.log": newer });
  const [{ format, rowsRead, columns }] = report!.files;
  expect([format, rowsRead]).toEqual(["ReFrame 4 log", 2]);
  expect(columns).toContainEqual({ name: "lag_value", use: "metric" });
});

test("a run is of its test when its nodes are ignored, too many or not given", async () => {
  const ignored = await read({ "a.log": newer }, { ignoreColumns: ["job_nodelist"] });
  expect(keys(ignored)).toEqual(["elm|Copy|big, gnu", "elm|Copy|big, gnu, 2 nodes"]);
  const large = await read({ "a.log": older.replace("n1", "n[1-500]") });
  expect(keys(large)).toEqual(["elm|Copy|big, gnu, 500 nodes"]);
  const bare = "job_completion_time|job_nodelist|x_value\n2024-01-01T10:00:00|None|1\n";
  expect(keys(await read({ "Bare.log.h3": bare }))).toEqual(["default|Bare|0"]);
});

test("a bad line is refused by its number, and a cut one is left out", async () => {
  await expect(read({ "a.log": `${newer}oops\n` })).rejects.toThrow(/line 4: .*11 cells/);
  for (const cut of [3, 30]) {
    const { length, warnings } = await read({ "a.log": version3.slice(0, -cut) });
    expect([length, warnings]).toEqual([1, [expect.stringMatching(/line 2.*cut short/)]]);
  }
});

test("a damaged log gives a sound history or our own error", () => {
  const pieces = ["|", "\n", "=", '"', "ref=", "None", "[", "[0-999999999]", "_value", "1e999"];
  const reads = countedReads();
  const property = fc.property(mutationsOf([version3, older + newer], pieces), (text) => {
    const history = reads.unlessRefused(() => {
      const file = { name: "a.log", bytes: Buffer.from(text) };
      const measurements = readBytes(file, new MeasurementLayout({}), {});
      return historyFromTables({ measurements, changelog: [], outliers: [] }, {});
    });
    if (!history) return;
    expect(history.time.every(Number.isFinite)).toBe(true);
    expect(history.metrics.some(({ values }) => values.includes(Infinity))).toBe(false);
  });
  fc.assert(property, { seed: 6, numRuns: 500 });
  expect(reads.share()).toBeGreaterThan(0.1);
});

test.skipIf(!hasShared)("real logs load", async () => {
  const files = ["Gromacs_61k_8.log", "Osu_bw.log"].map((name) => shared("data/reframe", name));
  const { series, metrics, warnings } = await readHistory(files);
  expect([series.length, metrics.length, warnings]).toEqual([2, 6, []]);
  expect(metrics.every(({ unit }) => unit !== "")).toBe(true);
});

const judged =
  `result|${HEADER}|bw_value|bw_unit|lag_value|lag_unit\n` +
  "fail|2024-01-03T10:00:00|Copy|elm|big|gnu|n2|4|None|GB/s|None|us\n" +
  "pass|2024-01-02T10:00:00|Copy|elm|big|gnu|n2|2|10|GB/s|3|us\n" +
  "fail|2024-01-04T10:00:00|Copy|elm|big|gnu|n1|5|4|GB/s|3|us\n" +
  "xfail|2024-01-05T10:00:00|Copy|elm|big|gnu|n1|6|5|GB/s|3|us\n";
const flags = ({ failed }: History) => failed && [...failed];

test("a run that ReFrame calls failed is flagged, with or without values", async () => {
  const files = { "Copy.log": judged, "Copy.log.h0": older };
  const history = await read(files);
  expect(figures(history)[0]).toEqual(["bw", "GB/s", 10.5, 4, 5, 10, NaN]);
  expect(flags(history)).toEqual([0, 1, 0, 0, 1]);
  expect(flags(await read(files, { metric: "lag", since: "2024-01-03" }))).toEqual([1, 0, 1]);
  expect(await read(files, { until: "2024-01-03" })).not.toHaveProperty("failed");

  const withBadRow = { "a.log": judged.replace("2024-01-02T10:00:00", "soon") };
  expect(flags(await read(withBadRow, { skipBadRows: true }))).toEqual([1, 0, 1]);
  expect(flags(await read({ "a.log": version3.replace("a=b", "fail") }))).toEqual([1, 0]);
});

test("failed runs stay with a history that is stored in a view, or made a data frame", async () => {
  const history = await read({ "a.log": judged });
  const stored = (from: History) =>
    unpackHistory(packHistory(from, from.series.slice(1), from.metrics));
  expect(flags(stored(history))).toEqual([0, 1]);
  expect(stored({ ...history, failed: undefined })).not.toHaveProperty("failed");
  const { name, at } = sourceOf(history)!.columns.at(-1)!;
  expect([name, [0, 1, 2, 3].map(at)]).toEqual(["failed", [true, false, false, true]]);
});
