import { describe, expect, test } from "vitest";
import { Gap } from "../../../kernel-lib/src/network/counters/frame";
import { framesFromBytes } from "../../../kernel-lib/src/network/counters/from-bytes";
import { linkAt, nodeFinder } from "../../../kernel-lib/src/network/topology/find";
import { counterIn, star } from "../../support/counters";
import { at, ibqueryerrors, perfquery, tinyFabric } from "../../support/port-counters";

const [leaf, cn1] = ["leaf", "cn1"].map((name) => nodeFinder(tinyFabric)(name)[0]);
const uplink = linkAt(tinyFabric, leaf, "3");

function shown(counter: string, text: string, options = {}, topology = tinyFabric) {
  const file = { name: "cn1.prom", bytes: Buffer.from(text) };
  return counterIn(framesFromBytes(topology, file, options).at(-1), counter);
}

describe.each([
  ["a fabric", tinyFabric, cn1],
  ["a tree of hosts", star("cn1"), 0],
])("a host's GPUs on %s", (_, topology, host) => {
  test.each([
    ["DCGM_FI_DEV_GPU_TEMP", 65],
    ["nvidia_gpu_temperature_celsius", 65],
    ["gputemp", 65],
    ["DCGM_FI_DEV_XID_ERRORS", 65],
    ["DCGM_FI_DEV_PSTATE", 65],
    ["DCGM_FI_DEV_SM_CLOCK", 62],
    ["DCGM_FI_DEV_FAN_SPEED", 62],
    ["DCGM_FI_DEV_PCIE_LINK_WIDTH", 62],
    ["nvidia_gpu_duty_cycle", 62],
    ["gpu_gfx_activity", 62],
    ["DCGM_FI_DEV_GPU_UTIL", 62],
    ["DCGM_FI_PROF_PIPE_TENSOR_ACTIVE", 62],
    ["DCGM_FI_DEV_POWER_USAGE", 248],
    ["DCGM_FI_DEV_FB_USED", 248],
    [{ metric: "DCGM_FI_DEV_SM_CLOCK", combine: "min" }, 60],
  ])("%j is %d, on the node only", (given, expected) => {
    const page = [60, 62, 61, 65].map(
      (value, gpu) => `${given.metric ?? given}{device="nvidia${gpu}"} ${value}\n`,
    );
    const { nodes, links } = shown("x", page.join(""), { metrics: { x: given } }, topology);
    expect([nodes.values[host], links]).toEqual([expected, undefined]);
  });
});

test("a page of other metrics says how to choose them", () => {
  expect(() => shown("x", 'DCGM_FI_DEV_GPU_TEMP{gpu="0"} 60\n')).toThrow("option metrics");
});

test("a table's temperatures do not add up either", () => {
  const table = "node,device,temperature (°C)\ncn1,a,60\ncn1,b,65\n";
  expect(shown("temperature", table).nodes.values[cn1]).toBe(65);
});

test("infiniband_exporter needs no option, and a port that node_exporter has too counts once", () => {
  const page = `infiniband_switch_port_transmit_data_bytes_total{guid="0x000000000000000a",port="1"} 4000
infiniband_switch_port_transmit_data_bytes_total{guid="0x000000000000000a",port="3"} 8000
infiniband_hca_port_transmit_data_bytes_total{guid="0x0000000000000011",port="1"} 500
node_infiniband_port_data_transmitted_bytes_total{device="mlx5_0",port="1"} 500
`;
  const { nodes, links } = shown("bytes", page);
  expect([nodes.values[leaf], links.values[uplink], nodes.values[cn1]]).toEqual([
    12_000, 8000, 500,
  ]);
});

test.each(['guid="0000000000000011"', 'guid="0000:0000:0000:0011"', 'device="0x0000000000000011"'])(
  "an adapter may be named by its port's GUID, as in %s",
  (label) => {
    const page = `infiniband_hca_port_transmit_data_bytes_total{${label},port="1"} 500\n`;
    expect(shown("bytes", page).links.values[linkAt(tinyFabric, cn1, "1")]).toBe(500);
  },
);

test("a switch's temperature is not that of the exporter's host", () => {
  const metric = "infiniband_switch_temperature_celsius";
  const page = `${metric}{guid="0x000000000000000a"} 40\n`;
  const { nodes } = shown("heat", page, { metrics: { heat: metric } });
  expect([nodes.values[leaf], nodes.values[cn1]]).toEqual([40, NaN]);
});

test("a host whose InfiniBand is down shows its Ethernet, but not on that cable", () => {
  const page = `node_infiniband_state_id{device="mlx5_0",port="1"} 1
node_infiniband_port_data_transmitted_bytes_total{device="mlx5_0",port="1"} 0
node_network_transmit_bytes_total{device="eth0"} 900
`;
  const { nodes, links } = shown("bytes", page);
  expect([nodes.values[cn1], links.values[linkAt(tinyFabric, cn1, "1")]]).toEqual([900, 0]);
});

test("perfquery's details stand for their counter, unless that was read too", () => {
  const details = perfquery(
    1,
    3,
    { PortLocalPhysicalErrors: 7, PortMalformedPktErrors: 1 },
    "PortRcvErrorDetails",
  );
  expect(shown("errors", details).links.values[uplink]).toBe(8);
  expect(
    shown("errors", details + perfquery(1, 3, { PortRcvErrors: 9 })).links.values[uplink],
  ).toBe(9);
});

test("a port that ibqueryerrors leaves out has 0, unless the counter was suppressed", () => {
  const options = { suppressed: "PortXmitWait" };
  const runs =
    at(0, ibqueryerrors({}, options)) +
    at(10, ibqueryerrors({ "0x11 1": { PortRcvErrors: 50 } }, options));
  const { unit, nodes } = shown("errors", runs);
  expect([unit, nodes.values[cn1], nodes.values[leaf]]).toEqual(["errors/s", 5, 0]);
  expect(() => shown("stalls", runs)).toThrow("No stalls");
});

test.each([
  ["errors", "port_errors_received", 65535, Gap.saturated],
  ["link downs", "link_downed", 255, Gap.saturated],
  ["errors", "port_errors_received", 255, undefined],
])("%s of %s at %d", (counter, metric, total, gap) => {
  const page = `node_infiniband_${metric}_total{device="mlx5_0",port="1"} ${total}\n`;
  expect(shown(counter, page).nodes.gaps?.[cn1]).toBe(gap);
});

test.each([
  ["node_infiniband_vl15_dropped_total", 65535, Gap.saturated],
  ["infiniband_hca_port_receive_constraint_errors_total", 255, Gap.saturated],
  ["node_network_receive_drop_total", 65535, undefined],
])("%s, chosen by name, at %d", (metric, total, gap) => {
  const page = `${metric}{device="mlx5_0",port="1"} ${total}\n`;
  expect(shown("x", page, { metrics: { x: metric } }).nodes.gaps?.[cn1]).toBe(gap);
});

test.each([
  ["milliseconds", 1700000000000, 1700000010000, ""],
  ["OpenMetrics' seconds", 100, 110, "# EOF\n"],
  ["seconds with a fraction, and no last line", 1700000000.5, 1700000010.5, ""],
])("a counter with no _total has a rate over %s", (_, from, to, end) => {
  const page = `# TYPE sent counter\nsent 100 ${from}\nsent 400 ${to}\n${end}`;
  const { unit, nodes } = shown("sent", page, { metrics: { sent: "sent" } });
  expect([unit, nodes.values[cn1]]).toEqual(["1/s", 30]);
});
