import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { readPortCounters } from "../../kernel-lib/src/io/network/read-port-counters";
import { PrometheusClient } from "../../kernel-lib/src/io/prometheus/client";
import { exporters } from "../../kernel-lib/src/io/prometheus/exporters";
import { prometheus } from "../../kernel-lib/src/io/prometheus/prometheus";
import { Gap } from "../../kernel-lib/src/network/counters/frame";
import { FrameBuilder } from "../../kernel-lib/src/network/counters/frame-builder";
import { fabricHealth } from "../../kernel-lib/src/network/health/fabric-health";
import { describeCable } from "../../kernel-lib/src/network/topology/cable-ends";
import { fleetlens } from "../support/cli";
import { counterIn, star } from "../support/counters";
import { TINY_SCAN, tinyFabric } from "../support/port-counters";
import { hasPrometheus, startSite, type Site } from "../support/prometheus";
import { folderOf } from "../support/table-files";

const { signal } = new AbortController();
const slowly = { interval: 700 };

describe.skipIf(!hasPrometheus)("a real Prometheus that scrapes each node_exporter twice", () => {
  let site: Site;
  let timer: NodeJS.Timeout;
  beforeAll(async () => {
    site = await startSite(["cn1", "cn2"], {
      jobs: ["node", "again"],
      flags: ["--query.max-samples=2000"],
    });
    const { cn1, cn2 } = site.hosts;
    cn1.setRate("port_xmit_data", 250e6);
    cn2.set("port_rcv_errors", 65535);
    cn2.setState("1: DOWN");
    const start = Date.now();
    timer = setInterval(() => {
      const seconds = (Date.now() - start) / 1000;
      cn2.offer([
        `node_network_transmit_bytes_total{device="eth0"} ${1e9 * seconds}`,
        "# TYPE energy counter",
        `energy ${5e9 + 1e9 * seconds}`,
        ...[60, 65].map((value, gpu) => `DCGM_FI_DEV_GPU_TEMP{device="nvidia${gpu}"} ${value}`),
        `infiniband_switch_port_symbol_error_total{guid="0x000000000000000a",port="3"} ${Math.round(50 * seconds)}`,
      ]);
    }, 20);
  });
  afterAll(() => (clearInterval(timer), site?.close()));

  describe.each([
    ["prometheus", (options) => prometheus(site.url, options)],
    [
      "exporters",
      (options) => exporters({ cn1: site.hosts.cn1.url, cn2: site.hosts.cn2.url }, options),
    ],
  ])("%s", (_, open) => {
    function watched(name: string, options = {}, topology = star("cn1", "cn2")) {
      const [builder, source] = [new FrameBuilder(topology), open(options)];
      return async () => counterIn(builder.build(await source.read(signal)), name);
    }
    const billions = (counter) => async () =>
      [...(await counter()).nodes.values.subarray(0, 2)].map((value) => Math.round(value / 1e9));

    test("counts traffic once, and on Ethernet where InfiniBand is down", async () => {
      await expect.poll(billions(watched("bytes")), slowly).toEqual([1, 1]);
    });

    test("shows a stuck 16-bit counter as saturated", async () => {
      const errors = watched("errors");
      await expect.poll(async () => (await errors()).nodes.gaps?.[1]).toBe(Gap.saturated);
    });

    test("takes the rate of a counter with no _total, and the hottest GPU", async () => {
      const options = { metrics: { energy: "energy", heat: "DCGM_FI_DEV_GPU_TEMP" } };
      await expect.poll(billions(watched("energy", options)), slowly).toEqual([NaN, 1]);
      const { nodes, links } = await watched("heat", options)();
      expect([nodes.values[1], links]).toEqual([65, undefined]);
    });

    test("puts infiniband_exporter's series on their switch", async () => {
      const symbols = watched("symbol errors", {}, tinyFabric);
      await expect
        .poll(async () => Math.round((await symbols()).nodes.values[0] / 50), slowly)
        .toBe(1);
    });
  });

  test("splits a range that has too many samples", async () => {
    const steps = { start: 1.7e12, step: 1000, count: 5000 };
    const { series } = await new PrometheusClient(site.url).range("vector(time())", steps);
    expect(series[0].points.map(([, seconds]) => seconds - 1.7e9)).toEqual([...Array(5000).keys()]);
  });

  test("finds sick cables in a period", async () => {
    const { cn1 } = site.hosts;
    const since = new Date(Date.now() - 1000);
    const health = async () =>
      fabricHealth(tinyFabric, {
        counters: await readPortCounters({ prometheus: site.url, since, step: 0.2 }),
      });
    const found = async () =>
      (await health()).findings.map(({ kind, ends }) => `${kind} ${describeCable(ends)}`);
    cn1.set("link_downed", 7);
    await expect
      .poll(found, slowly)
      .toEqual(
        expect.arrayContaining(["flapping leaf[1] to cn1 mlx5_0[1]", "errors leaf[3] to spine[1]"]),
      );
    const { findings, notes } = await health();
    expect(findings[0].evidence).toBe("cn1 mlx5_0[1] went down 7 more times.");
    expect(notes.join()).toMatch("PortRcvErrors is stuck at its limit of 65,535 on cn2 mlx5_0[1]");

    // The usual hour is mostly before this server's first scrape.
    const young = async () =>
      fabricHealth(tinyFabric, { counters: await readPortCounters({ prometheus: site.url }) });
    await expect
      .poll(async () => (await young()).findings.map(({ evidence }) => evidence), slowly)
      .toContain("cn1 mlx5_0[1] went down 7 more times.");
    expect((await young()).notes.join()).toMatch("Prometheus has no totals before");

    const empty = { prometheus: site.url, until: "2020-01-01" };
    await expect(readPortCounters(empty)).rejects.toThrow(
      "no totals of InfiniBand ports from 2019-12-31 23:00",
    );
  });

  test("is asked for the time of a job, and for no other", async () => {
    const cwd = folderOf({ fabric: TINY_SCAN });
    const suspects = async (start: Date) => {
      const flags = ["--topology", "fabric", "--prometheus", site.url, "--format", "json"];
      const job = ["job", "--nodes", "cn[1-2]", "--start", start.toISOString()];
      const { stdout } = await fleetlens([...job, ...flags], { cwd });
      return stdout && JSON.parse(stdout).suspects.map(({ ends }) => describeCable(ends));
    };
    const before = new Date(Date.now() - 1000);
    site.hosts.cn2.set("link_downed", 9);
    await expect.poll(() => suspects(before), slowly).toContain("leaf[2] to cn2 mlx5_0[1]");
    await expect.poll(() => suspects(new Date(Date.now() - 1000)), slowly).toEqual([]);
  });
});
