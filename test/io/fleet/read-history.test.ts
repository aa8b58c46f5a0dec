import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { readHistory } from "../../../kernel-lib/src/io/fleet/read-history";
import { readText } from "../../fleet/history/read-text";
import { dahu, hasShared, shared } from "../../support/shared";

const csv = "node,jobid,time,x\na,1,1,1.5\na,2,2,2.5\n";
const folder = mkdtempSync(path.join(tmpdir(), "fleetlens-read-"));
afterAll(() => rmSync(folder, { recursive: true }));

function save(name: string, content: string | Uint8Array) {
  writeFileSync(path.join(folder, name), content);
  return path.join(folder, name);
}

describe("files", () => {
  test("are read plain, gzipped or by file URL", async () => {
    expect(await readHistory(save("a.gz", gzipSync(csv)))).toEqual(readText(csv));
    expect(await readHistory(pathToFileURL(save("a b.csv", csv)))).toEqual(readText(csv));
  });

  test("give the same in any order, whatever their columns", async () => {
    const files = [save("1.csv", csv), save("2.csv", "y;Host;job;date\n4;a;3;2\n")];
    const history = await readHistory(files);
    expect(history.metrics.map(({ values }) => [...values])).toEqual([
      [1.5, 2.5, NaN],
      [NaN, NaN, 4],
    ]);
    expect(await readHistory(files.reverse())).toEqual(history);
  });

  test("must agree on units, and on which columns are numbers", async () => {
    const watts = save("w.csv", "node,time,p (W)\na,1,1\n");
    const kilowatts = save("kw.csv", "node,time,p (kW)\na,2,1\n");
    await expect(readHistory([watts, kilowatts])).rejects.toThrow('in "W" here, but in "kW"');
    const text = save("t.csv", "node,time,p\na,2,error\n");
    await expect(readHistory([watts, text])).rejects.toThrow(/t.csv, line 2.*"error"/);
  });

  test.each([
    [path.join(folder, "absent.csv"), "absent.csv: There is no such file"],
    [mkdtempSync(path.join(folder, "empty-")), "This folder has no file"],
    [save("cut.gz", gzipSync(csv).subarray(0, -6)), "damaged or cut short"],
    [save("bomb.gz", gzipSync(csv + `${" ".repeat(5000)}\n`.repeat(20_000))), "limit of 200"],
    [csv, "not its content"],
    [undefined, "Give the measurements as a path"],
  ])("are refused with the cause, case %#", async (source, message) => {
    await expect(readHistory(source as string)).rejects.toThrow(message);
  });
});

describe("URLs", () => {
  const server = createServer(({ url = "", headers }, response) => {
    const isKnown = headers.authorization === `Basic ${btoa("me:p@ssSECRET")}`;
    if (!isKnown || !url.endsWith("?token=SECRET")) response.writeHead(401).end();
    else if (url.startsWith("/good")) response.end(gzipSync(csv));
    else if (url.startsWith("/bad")) response.end(`${csv}a,3,3,?\n`);
    else if (url.startsWith("/slow")) response.write(csv);
    else if (url.startsWith("/broken")) response.write(csv, () => response.destroy());
    else response.writeHead(404).end();
  });
  beforeAll(() => once(server.listen(0, "127.0.0.1"), "listening"));
  afterAll(() => server.close().closeAllConnections());
  const urlOf = (name: string) =>
    `http://me:p%40ssSECRET@127.0.0.1:${(server.address() as AddressInfo).port}/${name}?token=SECRET`;

  test("are read with their credentials", async () => {
    expect(await readHistory(new URL(urlOf("good")))).toEqual(readText(csv));
  });

  test.each([
    ["absent", "/absent: The server answered 404"],
    ["bad", '/bad, line 4, column "x"'],
    ["slow", "/slow: There was no whole answer within 0.5 s"],
    ["broken", "The connection broke"],
  ])("that are %s are refused without their secrets", async (name, message) => {
    const options = name === "slow" ? { timeoutSeconds: 0.5 } : {};
    const error = await readHistory(urlOf(name), options).catch((thrown) => thrown);
    expect(error.message).toContain(message);
    expect(error.stack + JSON.stringify(error)).not.toContain("SECRET");
  });
});

describe.skipIf(!hasShared)("the Grid'5000 files", () => {
  test("load with both logs and no warning", async () => {
    const { measurements, ...logs } = dahu;
    const history = await readHistory(measurements, logs);
    expect(history).toMatchObject({ length: 13_540, clusters: ["dahu"], warnings: [] });
    const { series, changes, outliers, metrics } = history;
    expect([series, changes, outliers, metrics].map(({ length }) => length)).toEqual([
      64, 23, 41, 8,
    ]);
  });

  test("load in wide and in long form", async () => {
    const wide = await readHistory(shared("data/grid5000/dgemm_agr_data.csv"));
    expect(wide).toMatchObject({ length: 1548, warnings: [] });
    const long = await readHistory(shared("data/grid5000/dgemm_agr_monitoring.csv"));
    const counts = long.metrics.map(({ name, values }) => [
      name,
      values.filter(Number.isFinite).length,
    ]);
    expect(Object.fromEntries(counts)).toEqual({
      frequency: 1548,
      temperature: 1548,
      power_package: 1548,
      power_dram: 1548,
    });
  });
});
