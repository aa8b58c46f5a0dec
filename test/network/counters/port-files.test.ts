import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readPortFile } from "../../../kernel-lib/src/network/counters/port-files";
import { examineCounters } from "../../../kernel-lib/src/network/health/examine-counters";
import { countedReads, mutationsOf } from "../../support/mutations";
import { at, ibqueryerrors, perfquery, readingsOf, tinyFabric } from "../../support/port-counters";

const RUN = `Errors for 0xa "leaf"
   GUID 0xa port ALL: [SymbolErrorCounter == 7] [PortXmitData == 90 (360.000B)]
   GUID 0xa port 3: [SymbolErrorCounter == 7] [VL15Dropped == 1] [PortXmitData == 18446744073709551615 (64.000EB)]
       Link info:      1   3[  ] ==( 4X      25.78125 Gbps Active/  LinkUp)==>  0x000000000000000b      2    1[  ] "spine" ( )
Errors for "cn1 mlx5_0"
   GUID 0x11 port 1: [LinkDownedCounter == 255]

## Summary: 4 nodes checked, 2 bad nodes found
##          18 ports checked, 2 ports have errors beyond threshold
## Thresholds: [PortRcvErrors = 10][PortXmitWait = 1000]
## Suppressed: PortRcvSwitchRelayErrors PortXmitDiscards
`;

describe("ibqueryerrors", () => {
  test("gives each port once, and what the run hid", () => {
    const [{ ports, sweep }] = readingsOf(RUN);
    expect(ports).toEqual([
      {
        node: "0x000000000000000a",
        port: "3",
        description: "leaf",
        totals: { SymbolErrorCounter: 7, PortXmitData: 2n ** 64n - 1n },
      },
      {
        node: "0x0000000000000011",
        port: "1",
        description: "cn1 mlx5_0",
        totals: { LinkDownedCounter: 255 },
        stuck: ["LinkDownedCounter"],
      },
    ]);
    expect(sweep?.thresholds).toEqual({
      PortRcvErrors: 10,
      PortXmitWait: 1000,
      PortXmitDiscards: Infinity,
    });
  });

  test.each([
    ["Fri Mar  1 01:00:00 CET 2024", {}],
    ["=== 2024-03-01T00:00:00+00:00 ===", {}],
    ["# 1709251200", {}],
    ["Thu Feb 29 06:00:00 PM CST 2024", { timeZone: "America/Chicago" }],
  ])("runs are dated by %s", (line, options) => {
    const text = `$ ibqueryerrors\n${ibqueryerrors()}${line}\n${RUN}`;
    expect(readPortFile({ name: "runs", text }, options).map(({ time }) => time)).toEqual([
      undefined,
      Date.UTC(2024, 2, 1),
    ]);
  });

  test.each([
    "ibwarn: [9] mad_rpc: failed",
    "Query SA failed: Connection timed out",
    "src/query_smp.c:195; umad failed",
    "./libibnetdisc/query_smp.c:186; umad failed",
    "/build/rdma-core-44.0/libibnetdisc/query_smp.c:195; umad failed",
  ])("%s in the middle of a line is taken out", (warning) => {
    const [{ ports, notes }] = readingsOf(RUN.replace("== 25", `== 25${warning}\n`));
    expect(ports).toEqual(readingsOf(RUN)[0].ports);
    expect(notes).toEqual([`ibqueryerrors reported "${warning.replace("ibwarn: [9] ", "")}".`]);
  });

  test.each(["[root@sm1 ~]# ", "me@sm1:~$ "])("may be pasted with the prompt %s", (prompt) => {
    expect(readingsOf(`${prompt}ibqueryerrors\n${RUN}${prompt}`)).toEqual(readingsOf(RUN));
  });

  test("a run that is cut anywhere is refused, or has a note", () => {
    for (let end = 1; end < RUN.indexOf("Suppressed:"); end++) {
      const text = ibqueryerrors() + RUN.slice(0, end);
      const readings = countedReads().unlessRefused(() => readingsOf(text));
      if (readings)
        expect(readings.flatMap(({ notes }) => notes).join(), text).toMatch(/cut short/);
    }
  });

  test.each([
    [RUN.split("\n\n")[0], /cut short/],
    [`${RUN.split("\n\n")[0]}\n${RUN}`, /line 9: .*cut short/],
    [`Thu Feb 29 18:00:00 CST 2024\n${RUN}`, /line 1: .*timeZone/],
    ["", /no totals/],
    ["Query SA failed: Connection timed out\n", /The tool failed with "Query SA failed/],
  ])("refuses what it cannot trust", (text, message) =>
    expect(() => readingsOf(text)).toThrow(message),
  );
});

test("perfquery's outputs for one port make one reading, and the next round another", () => {
  const round = (errors) =>
    perfquery(1, 3, { PortXmitWait: 4294967295, PortRcvErrors: errors }) +
    perfquery(1, 3, { PortXmitWait: 5e9 }, "Port extended") +
    perfquery(1, 3, { PortLocalPhysicalErrors: errors }, "PortRcvErrorDetails");
  const [first, second] = readingsOf(at(0, round(1)) + at(9, round(25)).trimEnd());
  expect([first.notes, second.time - first.time]).toEqual([[], 9000]);
  expect(second.ports).toMatchObject([
    {
      totals: { PortXmitWait: 5_000_000_000n, PortRcvErrors: 25n, PortLocalPhysicalErrors: 25n },
      stuck: [],
    },
  ]);
  expect(second.notes).toEqual([expect.stringContaining("may be cut short")]);
});

test.each([RUN, perfquery(1, 3, { PortRcvErrors: 7 })])(
  "colour codes and spaces that do not break change nothing",
  (text) => {
    expect(readingsOf(text.replace(/^.+$/gm, "\x1b[32m$&\x1b[0m"))).toEqual(readingsOf(text));
    expect(readingsOf(text.replaceAll(" ", "\u00a0"))).toEqual(readingsOf(text));
  },
);

describe("exporters", () => {
  const evidence = (...texts) =>
    examineCounters(tinyFabric, readingsOf(...texts)).findings.map((one) => one.evidence);
  const EVIDENCE = ["cn1 mlx5_0[1] counted 50 more symbol errors."];

  test.each([
    'infiniband_hca_port_symbol_error_total{guid="0x0000000000000010",port="1"}',
    'infiniband_hca_port_symbol_error_total{guid="0x0000000000000011",port="1"}',
    'node_uname_info{nodename="cn1"} 1\nnode_infiniband_symbol_error_total{device="mlx5_0",port="1"}',
  ])("pages with %s, in two files or in one", (series) => {
    const pages = [`${series} 7\n`, `${series} 57\n`];
    expect(evidence(...pages)).toEqual(EVIDENCE);
    expect(evidence(at(0, pages[0]) + at(60, pages[1]))).toEqual(EVIDENCE);
  });

  const page = (bytes) =>
    `infiniband_switch_port_symbol_error_total{guid="0x000000000000000a",port="3"} 0
infiniband_switch_port_transmit_data_bytes_total{guid="0x000000000000000a",port="3"} ${bytes}
`;
  const examined = (...totals) =>
    examineCounters(tinyFabric, readingsOf(...totals.map((bytes, n) => at(60 * n, page(bytes)))));

  test("an infiniband_exporter whose totals stand still checks nothing", () => {
    expect(examined(400, 800).checked.errors).toBe(1);
    expect(examined(400, 400).checked).toEqual({});
    expect(examined(400, 800, 800).notes.join()).toMatch('Left out 1 reading of "3.txt"');
  });

  test("an infiniband_exporter that gives words for bytes has a note", () => {
    expect(examined(400, 801).notes.join()).toMatch("Before version 0.10.0");
    expect(examined(400, 800).notes.join()).not.toMatch("version");
  });

  test("a saved answer, in which two jobs have the port at once or in turn", () => {
    const labels = { instance: "cn1:9100", device: "mlx5_0", port: "1" };
    const answer = (...result) =>
      JSON.stringify({ status: "success", data: { resultType: "matrix", result } });
    const series = (job, ...totals) => ({
      metric: { __name__: "node_infiniband_symbol_error_total", job, ...labels },
      values: totals.map((total, minute) => [1.7e9 + 60 * minute, String(total)]),
    });
    expect(evidence(answer(series("a", 9, 58), series("b", 7, 57, 57)))).toEqual(EVIDENCE);
    const renamed = { ...series("b"), values: [[1.7e9 + 600, "57"]] };
    expect(evidence(answer(series("a", 7, 7, 7), renamed))).toEqual(EVIDENCE);
    expect(() => evidence(answer({ metric: labels, values: [[1, "0.5"]] }))).toThrow(
      "such as rate",
    );
  });
});

test("damaged readings are refused, or give findings that make sense", () => {
  const seeds = [
    ibqueryerrors() + RUN,
    [1, 90].map((n) => at(n, perfquery(1, 3, { PortRcvErrors: n }))).join(""),
  ];
  const reads = countedReads();
  const property = fc.property(
    mutationsOf(seeds, ["\n", "#", "[", "]", "9", " ", "-", "x"]),
    (text) => {
      const result = reads.unlessRefused(() => examineCounters(tinyFabric, readingsOf(text)));
      expect(JSON.stringify(result?.findings ?? [])).not.toMatch(/NaN|undefined|null|∞/);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 500 });
  expect(reads.share()).toBeGreaterThan(0.1);
});
