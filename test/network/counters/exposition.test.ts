import fc from "fast-check";
import { expect, test } from "vitest";
import {
  expositionReader,
  parseExposition,
} from "../../../kernel-lib/src/network/counters/exposition";
import { countedReads, mutationsOf } from "../../support/mutations";

const PAGE = String.raw`# TYPE a_total counter
a_total{path="x\\y\"},#\n",port="1",} 18446744073709551615 1700000000000
b { } +Inf
c -1.5e3
`;

test("reads escapes, times, special values and 64-bit totals", () => {
  expect(parseExposition(PAGE)).toEqual([
    {
      metric: "a_total",
      labels: { path: 'x\\y"},#\n', port: "1" },
      value: 2n ** 64n - 1n,
      time: 1.7e12,
    },
    { metric: "b", labels: {}, value: Infinity },
    { metric: "c", labels: {}, value: -1500 },
  ]);
});

test.each([
  ["<html>", "not a metric"],
  ['a{b="c} 1', "labels do not have the form"],
  ["a 0x10", '"0x10" is not a number'],
  ["a 1 2 3", "Only a time"],
])("refuses %s with its line", (line, cause) => {
  expect(() => parseExposition(`ok 1\n${line}`, "page")).toThrow(
    new RegExp(`^page, line 2: .*${cause}`),
  );
});

test("a damaged page is refused, or gives a value for each of its lines", () => {
  const pieces = ["{", "}", '"', "\\", ",", "=", " ", "\n", "#", "NaN", "9", "é", "\0"];
  const reads = countedReads();
  const property = fc.property(mutationsOf([PAGE], pieces), (text) => {
    const values = reads.unlessRefused(() => parseExposition(text));
    if (values) expect(values).toHaveLength(text.match(/^ *[a-z_:]/gim)?.length ?? 0);
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
  expect(reads.share()).toBeGreaterThan(0.1);
});

test("counts real interfaces, InfiniBand before Ethernet, and the hottest sensor", () => {
  const ethernet = ["lo", "eth0", "eth0.7", "veth1"].map(
    (device) => `node_network_transmit_packets_total{device="${device}"} 1`,
  );
  const sensors = [40, 71, 55].map(
    (value) => `node_hwmon_temp_celsius{sensor="${value}"} ${value}`,
  );
  const fabric = 'node_infiniband_port_packets_transmitted_total{device="mlx5_0",port="1"} 2';
  const read = (lines: string[], options = {}) =>
    expositionReader(options)(lines.join("\n"), "a").map(({ device, value }) => device ?? value);
  expect(read([...ethernet, ...sensors])).toEqual(["eth0", 71]);
  expect(read([...ethernet, fabric])).toEqual(["mlx5_0"]);
  expect(read([...ethernet, fabric], { network: "ethernet", devices: ["lo"] })).toEqual(["lo"]);
});
