import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { readWatchedHistory } from "../../kernel-lib/src/io/fleet/read-history";
import { exporters } from "../../kernel-lib/src/io/prometheus/exporters";
import { prometheus } from "../../kernel-lib/src/io/prometheus/prometheus";
import { Gap } from "../../kernel-lib/src/network/counters/frame";
import { FrameBuilder, toFrames } from "../../kernel-lib/src/network/counters/frame-builder";
import type { CounterSource } from "../../kernel-lib/src/network/counters/source";
import { fleetlens } from "../support/cli";
import { counterIn, star } from "../support/counters";
import { hasPrometheus, startSite, type Site } from "../support/prometheus";

const topology = star("n1", "n2");
const { signal } = new AbortController();
const slowly = { interval: 700 };

function watcher(source: CounterSource) {
  const builder = new FrameBuilder(topology);
  const frame = async () => builder.build(await source.read(signal));
  const nodes = async (name: string) => counterIn(await frame(), name).nodes;
  return { frame, nodes };
}

describe.skipIf(!hasPrometheus)("real Prometheus and node_exporter", () => {
  let site: Site;
  beforeAll(async () => void (site = await startSite(["n1", "n2"])));
  afterAll(() => site?.close());

  describe.each([
    ["prometheus", () => prometheus(site.url), /Stale: "n1:9100".*up is 0/],
    [
      "exporters",
      () => exporters({ n1: site.hosts.n1.address, n2: site.hosts.n2.url }),
      /Stale: "n1".*connection/,
    ],
  ])("%s", (_, open, staleNote) => {
    test("gives rates, with words turned into bytes once", async () => {
      const { nodes } = watcher(open());
      site.hosts.n1.setRate("port_xmit_data", 1e6);
      const millions = async () => Math.round((await nodes("bytes")).values[0] / 1e6);
      await expect.poll(millions, slowly).toBe(4);
      expect((await nodes("bytes")).values[1]).toBe(0);
    });

    test("shows a stuck 32-bit counter as saturated", async () => {
      const { nodes } = watcher(open());
      site.hosts.n2.set("port_xmit_wait", 4294967295);
      await expect.poll(async () => (await nodes("stalls")).gaps?.[1]).toBe(Gap.saturated);
    });

    test("shows a stopped exporter as stale until it is back", async () => {
      const { frame, nodes } = watcher(open());
      await frame();
      await site.hosts.n1.stop();
      await expect.poll(async () => (await nodes("packets")).gaps?.[0]).toBe(Gap.stale);
      expect((await frame()).notes?.[0]).toMatch(staleNote);
      await site.hosts.n1.start();
      await expect.poll(async () => [...(await nodes("packets")).values]).toEqual([0, 0, 0]);
    });
  });

  test("reads a range of more than 11,000 steps, with the outage in it", async () => {
    const end = Date.now();
    const source = prometheus(site.url, { counters: ["bytes"], network: "infiniband" });
    const frames = toFrames(
      topology,
      await source.range({ start: end - 1_105_000, end, step: 0.1 }),
    );
    expect(frames).toHaveLength(11_051);
    expect(frames.at(-1)?.time).toBe(end);
    const seen = frames.flatMap(({ counters }) => counters.map(({ nodes }) => nodes));
    expect(seen.some(({ gaps }) => gaps?.[0] === Gap.stale)).toBe(true);
    expect(seen.some(({ values }) => Math.round(values[0] / 1e6) === 4)).toBe(true);
  });

  test("reads a range as a history, with labels as columns", async () => {
    const until = Date.now();
    const clock = `label_replace(vector(time()), "node", "n9", "", "")`;
    const queries = { speed: "node_infiniband_rate_bytes_per_second", clock };
    const source = { prometheus: site.url, queries, step: 0.1 };
    const period = { since: until - 1_105_000, until };

    const split = await readWatchedHistory(source, { ...period, metrics: ["clock"] });
    expect(split.length).toBe(11_050);
    expect(split.metrics[0].values.map((seconds) => Math.round(seconds * 1000))).toEqual(
      split.time,
    );

    const mapped = { ...period, metrics: ["speed"], columns: { cluster: "job", cpu: "device" } };
    const { series, metrics } = await readWatchedHistory(source, mapped);
    expect(series).toMatchObject(
      ["n1", "n2"].map((node) => ({ cluster: "node", node, cpu: "mlx5_0" })),
    );
    expect(new Set(metrics[0].values)).toEqual(new Set([12.5e9]));
    await expect(
      readWatchedHistory(source, { ...mapped, columns: { cpu: "devise" } }),
    ).rejects.toThrow(/no label.*"device"/);
    await expect(readWatchedHistory(source, {})).rejects.toThrow("--since");

    const flags = ["--query", 'up=up{job="node"}', "--step=1", `--since=${period.since}`];
    const { stdout } = await fleetlens([
      "check",
      "--prometheus",
      site.url,
      "--metric=up",
      ...flags,
    ]);
    expect(stdout).toContain("in 2 series of cluster default");
  });

  test("runs any PromQL, and says when it gives nothing", async () => {
    const queries = { speed: "node_infiniband_rate_bytes_per_second * 8", none: "no_such_metric" };
    const frame = await watcher(prometheus(site.url, { queries })).frame();
    expect([...counterIn(frame, "speed").nodes.values]).toEqual([1e11, 1e11, NaN]);
    expect(frame.notes).toEqual([expect.stringContaining('no series for "none"')]);
  });

  test("keeps users' text as text in its queries", async () => {
    const nodesWith = async (options: object) => {
      const { readings = [] } = await prometheus(site.url, options).read(signal);
      return [...new Set(readings.map(({ node }) => node))];
    };
    expect(await nodesWith({ hosts: "n[2-9]", match: { job: ["node", "a(\\"] } })).toEqual([
      "n2:9100",
    ]);
    expect(await nodesWith({ match: { job: ["n.de"] } })).toEqual([]);
    expect(await nodesWith({ match: { job: 'x"} or up{job="node\n' } })).toEqual([]);
  });

  test("explains bad PromQL, a wrong path and a stopped server", async () => {
    const read = (url: string, query: string) =>
      prometheus(url, { queries: { query } }).read(signal);
    await expect(read(site.url, "rate(")).rejects.toThrow(/bad_data.*parse error/);
    await expect(read(site.url, "1")).rejects.toThrow("gives a scalar");
    await expect(read(`${site.url}/wrong`, "up")).rejects.toThrow("404");
    await site.prometheus.stop();
    await expect(read(site.url, "up")).rejects.toThrow("connection");
    await site.prometheus.start();
    await expect.poll(async () => (await read(site.url, "up")).readings?.length).toBe(2);
  });
});
